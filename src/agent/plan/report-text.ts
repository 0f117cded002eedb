import type { Analysis, AnalysisStepRun, CitedSentence } from '../../analysis/analysis.js';
import {
  dropUnsupportedSentences,
  type NumberEvidence,
} from '../../results/number-check/drop-unsupported-sentences.js';
import { computeResultFacts } from '../../results/result-facts.js';
import type { Result } from '../../sql/result.js';

const maxPromptRows = 15;

/** What the model that writes the report sees of a step. */
export function summarizeStepForPrompt({ id, title, error, insight, tables }: AnalysisStepRun): object {
  const shown = ({ columns, rows }: Result): object => ({
    columns: columns.map(({ name }) => name),
    rows: rows.slice(0, maxPromptRows).map((row) => row.slice(0, 12).map((cell) => cell?.slice(0, 60) ?? null)),
    count: rows.length,
  });
  return {
    id,
    title,
    error,
    tables: tables.map(({ name, result }) => ({ name, ...shown(result) })),
    facts: stepFacts({ insight, tables }),
  };
}

/**
 * The report lines whose numbers are supported by step results, each linked to those steps. Numbers in `allowedTexts`
 * are also accepted.
 */
export function parseReportSentences(
  text: string,
  steps: readonly AnalysisStepRun[],
  allowedTexts: readonly string[],
): Pick<Analysis, 'findings' | 'recommendations'> {
  const done = steps.filter(({ state }) => state === 'done');
  const isSupported = (sentence: string, sourceSteps: readonly AnalysisStepRun[]): boolean =>
    dropUnsupportedSentences(sentence, stepEvidence(sourceSteps, allowedTexts)).dropped.length === 0;
  const sentences = { F: [] as CitedSentence[], R: [] as CitedSentence[] };
  for (const [, mark, line = ''] of text.matchAll(/^[\s*-]*([FR])\s*[:：]\s*(.+)$/gm)) {
    const cited = done.filter(({ id }) => new RegExp(`\\[(?:\\w+, ?)*${id}(?:, ?\\w+)*\\]`).test(line));
    const sentence = line
      .replace(/\s*\[\w+(?:, ?\w+)*\]/g, '')
      .trim()
      .slice(0, 600);
    const candidates = [
      ...(cited.length > 0 || isSupported(sentence, []) ? [cited] : []),
      ...done.map((step) => [step]),
      done,
    ];
    const support = candidates.find((sourceSteps) => isSupported(sentence, sourceSteps));
    if (sentence && support) sentences[mark as 'F' | 'R'].push({ text: sentence, steps: support.map(({ id }) => id) });
  }
  return { findings: sentences.F.slice(0, 8), recommendations: sentences.R.slice(0, 5) };
}

const factsByTable = new WeakMap<Result, string[]>();

function stepFacts({ insight, tables }: Pick<AnalysisStepRun, 'insight' | 'tables'>): string[] {
  return [
    ...(insight?.facts ?? []),
    ...tables.flatMap(({ result, coverage }) => {
      if (!factsByTable.has(result)) factsByTable.set(result, computeResultFacts(result, coverage));
      return factsByTable.get(result) ?? [];
    }),
  ];
}

/** Only the rows that the writer saw count: among fifty thousand cells, almost any number would be found. */
function stepEvidence(steps: readonly AnalysisStepRun[], allowedTexts: readonly string[]): NumberEvidence {
  const results = steps.flatMap(({ tables }) =>
    tables.map(({ result }) => ({ ...result, rows: result.rows.slice(0, maxPromptRows) })),
  );
  return { results, texts: [...allowedTexts, ...steps.flatMap(stepFacts)] };
}
