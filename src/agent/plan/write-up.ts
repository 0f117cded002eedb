import type { Analysis, Sentence, StepRun } from '../../analysis/analysis.js';
import { factsOf } from '../../results/facts.js';
import { checkFigures, type Evidence } from '../../results/figures.js';
import type { Result } from '../../results/result.js';

const rowsShown = 15;

/** What a writer is told of a step. */
export function briefOf({ id, title, error, insight, tables }: StepRun): object {
  const shown = ({ columns, rows }: Result): object => ({
    columns: columns.map(({ name }) => name),
    rows: rows.slice(0, rowsShown).map((row) => row.slice(0, 12).map((cell) => cell?.slice(0, 60) ?? null)),
    count: rows.length,
  });
  return {
    id,
    title,
    error,
    tables: tables.map(({ name, result }) => ({ name, ...shown(result) })),
    facts: factsIn({ insight, tables }),
  };
}

/** The lines of a report whose figures the steps bear out, each linked to the steps that do. `given` may be quoted too. */
export function sentencesIn(
  text: string,
  steps: readonly StepRun[],
  given: readonly string[],
): Pick<Analysis, 'findings' | 'recommendations'> {
  const done = steps.filter(({ state }) => state === 'done');
  const holds = (sentence: string, some: readonly StepRun[]): boolean =>
    checkFigures(sentence, evidenceOf(some, given)).dropped.length === 0;
  const sentences = { F: [] as Sentence[], R: [] as Sentence[] };
  for (const [, mark, line = ''] of text.matchAll(/^[\s*-]*([FR])\s*[:：]\s*(.+)$/gm)) {
    const cited = done.filter(({ id }) => new RegExp(`\\[(?:\\w+, ?)*${id}(?:, ?\\w+)*\\]`).test(line));
    const sentence = line
      .replace(/\s*\[\w+(?:, ?\w+)*\]/g, '')
      .trim()
      .slice(0, 600);
    const candidates = [
      ...(cited.length > 0 || holds(sentence, []) ? [cited] : []),
      ...done.map((step) => [step]),
      done,
    ];
    const support = candidates.find((some) => holds(sentence, some));
    if (sentence && support) sentences[mark as 'F' | 'R'].push({ text: sentence, steps: support.map(({ id }) => id) });
  }
  return { findings: sentences.F.slice(0, 8), recommendations: sentences.R.slice(0, 5) };
}

const factsByTable = new WeakMap<Result, string[]>();

function factsIn({ insight, tables }: Pick<StepRun, 'insight' | 'tables'>): string[] {
  return [
    ...(insight?.facts ?? []),
    ...tables.flatMap(({ result, coverage }) => {
      if (!factsByTable.has(result)) factsByTable.set(result, factsOf(result, coverage));
      return factsByTable.get(result) ?? [];
    }),
  ];
}

/** Only the rows that the writer saw count: among fifty thousand cells, almost any number would be found. */
function evidenceOf(steps: readonly StepRun[], given: readonly string[]): Evidence {
  const results = steps.flatMap(({ tables }) =>
    tables.map(({ result }) => ({ ...result, rows: result.rows.slice(0, rowsShown) })),
  );
  return { results, texts: [...given, ...steps.flatMap(factsIn)] };
}
