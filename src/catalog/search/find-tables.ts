import type { DataReader } from '../../access/access.js';
import { ignoreProblem } from '../../base/problem.js';
import type { ModelExample } from '../../semantic/model.js';
import { requireTable } from '../../semantic/schema-lookup.js';
import type { Table } from '../../sql/schema.js';
import type { TableCandidate } from '../recall/fit-prompt.js';
import type { CatalogView } from './catalog-view.js';
import { chooseTables, scoreTables, type TableEvidence, termEvidence } from './rank-tables.js';
import { matchQuestionTerms, type QuestionTerm, type TermIndex } from './term-index.js';

/** Evidence about a question other than its words. Tables are given by name, and may be outside the view. */
interface TableSearchHints {
  /** For each stored value that it mentions, the tables that hold it. */
  readonly values: readonly (readonly string[])[];
  readonly similarities?: ReadonlyMap<string, number>;
  readonly examples: readonly ModelExample[];
  readonly keepTables: readonly string[];
}

/** Only this many of the most similar tables affect the ranking. */
const maxSimilarTables = 20;

/** The tables for a question, best first. */
export function findTables(
  question: string,
  hints: TableSearchHints,
  index: TermIndex,
  view: CatalogView,
  reader: DataReader,
  limit: number,
): TableCandidate[] {
  const toTableNumbers = (names: readonly string[]): number[] =>
    names.flatMap((name) => view.tableNumbers.get(name) ?? []);
  const evidenceForTables = (names: readonly string[], weight: number): TableEvidence => ({
    weight,
    forEachTable(callback): void {
      for (const table of toTableNumbers(names)) callback(table, 1);
    },
  });
  const keepTables = hints.keepTables.flatMap(
    (name) => ignoreProblem(() => requireTable(reader.schema, name).name) ?? [],
  );
  const questionTerms = matchQuestionTerms(question, index);
  const scores = scoreTables(
    [
      ...questionTerms.map((questionTerm) => termEvidence(questionTerm, view)),
      ...hints.values.map((tables) => evidenceForTables(tables, 0.7)),
      ...hints.examples.map(({ sql }) =>
        evidenceForTables(ignoreProblem(() => reader.guard(sql, 'defined').tables) ?? [], 0.7),
      ),
      // A follow-up is likely to need what joins the last query's tables.
      evidenceForTables(keepTables, 1),
      ...(hints.similarities ? [embeddingEvidence(hints.similarities, view, questionTerms.length)] : []),
    ],
    view,
  );
  const kept = toTableNumbers(keepTables);
  const chosen = chooseTables(scores, view, kept, limit);
  const fits = scoreColumns(questionTerms, chosen, view);
  return chosen.map((number) => ({
    table: view.tables[number] as Table,
    columnScores: fits.get(number) ?? new Map(),
    pinned: kept.includes(number),
  }));
}

/** The range of cosines depends on the embedding model, so a table is scored by how far it is above the others. */
function embeddingEvidence(
  similarities: ReadonlyMap<string, number>,
  { tables }: CatalogView,
  questionTerms: number,
): TableEvidence {
  const cosines = Float32Array.from(tables, ({ name }) => similarities.get(name) ?? 0);
  const sorted = cosines.toSorted();
  const [best = 0, floor = 0] = [sorted.at(-1), sorted.at(-Math.min(maxSimilarTables + 1, sorted.length))];
  return {
    // The embedding represents the whole question, so it has the weight of a few rare words.
    weight: Math.min(3, 1 + questionTerms / 4),
    rarity: Math.log(1 + tables.length),
    forEachTable(callback): void {
      cosines.forEach((cosine, table) => {
        if (cosine > floor) callback(table, (cosine - floor) / (best - floor));
      });
    },
  };
}

function scoreColumns(
  questionTerms: readonly QuestionTerm[],
  chosen: readonly number[],
  view: CatalogView,
): Map<number, Map<string, number>> {
  const fits = new Map(chosen.map((number) => [number, new Map<string, number>()]));
  const isChosen = new Uint8Array(view.tables.length);
  for (const number of chosen) isChosen[number] = 1;
  for (const { weight, forEachMatch } of questionTerms) {
    forEachMatch((entry, strength) => {
      const number = view.tableOfEntry[entry] ?? -1;
      const indexedTable = number >= 0 && isChosen[number] ? view.indexedTables[number] : undefined;
      if (indexedTable === undefined || entry === indexedTable.firstEntry) return;
      const { table, fields, firstEntry } = indexedTable;
      const column = table.columns[entry - firstEntry - 1];
      const reads = fields[entry - firstEntry - 1 - table.columns.length]?.reads.filter(
        (ref) => ref.table === table.name,
      );
      const known = fits.get(number);
      for (const name of column ? [column.name] : (reads ?? []).map((ref) => ref.column)) {
        known?.set(name, (known.get(name) ?? 0) + weight * strength);
      }
    });
  }
  return fits;
}
