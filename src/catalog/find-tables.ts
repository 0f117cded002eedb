import type { Reader } from '../access/access.js';
import type { Table } from '../datasources/schema.js';
import { unlessRefused } from '../problem.js';
import { tableNamed } from '../semantic/lookup.js';
import type { Example } from '../semantic/model.js';
import type { Candidate } from './fit-prompt.js';
import { chooseTables, type Evidence, evidenceOf, scoreTables } from './rank.js';
import { type Clue, cluesIn, type TermIndex } from './term-index.js';
import type { View } from './view.js';

/** What is known of a question besides its words. Tables are given by name, and need not be in the view. */
interface Leads {
  /** For each stored value that it mentions, the tables that hold it. */
  readonly values: readonly (readonly string[])[];
  readonly similarities?: ReadonlyMap<string, number>;
  readonly examples: readonly Example[];
  readonly keepTables: readonly string[];
}

/** How many of the tables nearest in meaning get a say. */
const mostSimilar = 20;

/** The tables for a question, best first. */
export function findTables(
  question: string,
  leads: Leads,
  index: TermIndex,
  view: View,
  reader: Reader,
  limit: number,
): Candidate[] {
  const numbersOf = (names: readonly string[]): number[] => names.flatMap((name) => view.numbers.get(name) ?? []);
  const pointingAt = (names: readonly string[], weight: number): Evidence => ({
    weight,
    forEachTable(visit): void {
      for (const table of numbersOf(names)) visit(table, 1);
    },
  });
  const keepTables = leads.keepTables.flatMap(
    (name) => unlessRefused(() => tableNamed(reader.schema, name).name) ?? [],
  );
  const clues = cluesIn(question, index);
  const scores = scoreTables(
    [
      ...clues.map((clue) => evidenceOf(clue, view)),
      ...leads.values.map((tables) => pointingAt(tables, 0.7)),
      ...leads.examples.map(({ sql }) =>
        pointingAt(unlessRefused(() => reader.guard(sql, 'defined').tables) ?? [], 0.7),
      ),
      // A follow-up is likely to need what joins the last query's tables.
      pointingAt(keepTables, 1),
      ...(leads.similarities ? [nearestInMeaning(leads.similarities, view, clues.length)] : []),
    ],
    view,
  );
  const kept = numbersOf(keepTables);
  const chosen = chooseTables(scores, view, kept, limit);
  const fits = columnFits(clues, chosen, view);
  return chosen.map((number) => ({
    table: view.tables[number] as Table,
    fits: fits.get(number) ?? new Map(),
    kept: kept.includes(number),
  }));
}

/** Cosines differ in scale from one model to the next, so only a table's lead over the rest counts. */
function nearestInMeaning(similarities: ReadonlyMap<string, number>, { tables }: View, clues: number): Evidence {
  const cosines = Float32Array.from(tables, ({ name }) => similarities.get(name) ?? 0);
  const sorted = cosines.toSorted();
  const [best = 0, floor = 0] = [sorted.at(-1), sorted.at(-Math.min(mostSimilar + 1, sorted.length))];
  return {
    // It stands for the whole question, so it weighs as much as a few rare words.
    weight: Math.min(3, 1 + clues / 4),
    rarity: Math.log(1 + tables.length),
    forEachTable(visit): void {
      cosines.forEach((cosine, table) => {
        if (cosine > floor) visit(table, (cosine - floor) / (best - floor));
      });
    },
  };
}

function columnFits(clues: readonly Clue[], chosen: readonly number[], view: View): Map<number, Map<string, number>> {
  const fits = new Map(chosen.map((number) => [number, new Map<string, number>()]));
  const isChosen = new Uint8Array(view.tables.length);
  for (const number of chosen) isChosen[number] = 1;
  for (const { weight, forEachFit } of clues) {
    forEachFit((entry, strength) => {
      const number = view.tableOfEntry[entry] ?? -1;
      const shelf = number >= 0 && isChosen[number] ? view.shelves[number] : undefined;
      if (shelf === undefined || entry === shelf.first) return;
      const { table, named, first } = shelf;
      const column = table.columns[entry - first - 1];
      const reads = named[entry - first - 1 - table.columns.length]?.reads.filter((ref) => ref.table === table.name);
      const known = fits.get(number);
      for (const name of column ? [column.name] : (reads ?? []).map((ref) => ref.column)) {
        known?.set(name, (known.get(name) ?? 0) + weight * strength);
      }
    });
  }
  return fits;
}
