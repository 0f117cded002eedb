import type { Analysis, AnalysisStepRun, CitedSentence } from '../../analysis/analysis.js';
import { memoize } from '../../base/memoize.js';
import {
  dropUnsupportedSentences,
  type NumberEvidence,
} from '../../results/number-check/drop-unsupported-sentences.js';
import { withoutProposedFigures } from '../../results/number-check/proposed-figures.js';
import { computeResultFacts } from '../../results/result-facts.js';
import type { Result } from '../../sql/result.js';

const maxPromptRows = 40;
const minPromptRows = 5;
const maxPromptCells = 400;

/** Whole rows, because any column may hold the answer. The wider they are, the fewer. */
function rowsForPrompt({ columns, rows }: Result): Result['rows'] {
  return rows.slice(0, Math.min(maxPromptRows, Math.max(minPromptRows, Math.floor(maxPromptCells / columns.length))));
}

/** What the model that writes the report sees of a step. */
export function summarizeStepForPrompt({ id, title, error, insight, tables }: AnalysisStepRun): object {
  const shown = (result: Result): object => ({
    columns: result.columns.map(({ name }) => name),
    rows: rowsForPrompt(result).map((row) => row.map((cell) => cell?.slice(0, 60) ?? null)),
    count: result.rows.length,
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
): Pick<Analysis, 'findings' | 'recommendations' | 'tableStep'> {
  const done = steps.filter(({ state }) => state === 'done');
  const isSupported = (sentence: string, sourceSteps: readonly AnalysisStepRun[]): boolean =>
    dropUnsupportedSentences(sentence, stepEvidence(sourceSteps, allowedTexts)).dropped.length === 0;
  // Square brackets are always a citation. Other brackets are one only if they hold nothing but ids.
  const idList = (id: string): string => `(?:steps? |步骤 ?)?${id}(?:\\s*[,，、]\\s*${id})*`;
  const knownId = `(?:${steps.map(({ id }) => id).join('|')})`;
  const citationPattern = new RegExp(
    `\\s*(?:[[【]${idList('\\w+')}[\\]】]|[(（]${idList(`(?!\\d)${knownId}`)}[)）])`,
    'g',
  );
  const sentences = { F: [] as CitedSentence[], R: [] as CitedSentence[] };
  for (const [, mark, line = ''] of text.matchAll(/^[\s*-]*([FR])\s*[:：]\s*(.+)$/gm)) {
    const ids = [...line.matchAll(citationPattern)].flatMap(([citation]) => citation.match(/\w+/g) ?? []);
    const cited = done.filter(({ id }) => ids.includes(id));
    const sentence = line.replace(citationPattern, '').trim().slice(0, 600);
    const findSupport = (claim: string): readonly AnalysisStepRun[] | undefined =>
      [...(cited.length > 0 || isSupported(claim, []) ? [cited] : []), ...done.map((step) => [step]), done].find(
        (sourceSteps) => isSupported(claim, sourceSteps),
      );
    const measured = findSupport(sentence);
    const support = measured ?? (mark === 'R' ? findSupport(withoutProposedFigures(sentence)) : undefined);
    if (sentence && support)
      sentences[mark as 'F' | 'R'].push({
        text: sentence,
        steps: support.map(({ id }) => id),
        ...(!measured && { proposes: true }),
      });
  }
  const named = /^[\s*-]*T\s*[:：]\s*\[?(\w+)/m.exec(text)?.[1];
  const tableStep = done.find(({ id }) => id === named)?.id;
  return {
    findings: sentences.F.slice(0, 8),
    recommendations: sentences.R.slice(0, 5),
    ...(tableStep && { tableStep }),
  };
}

const tableFacts = memoize(({ result, coverage }: AnalysisStepRun['tables'][number]) =>
  computeResultFacts(result, coverage),
);

function stepFacts({ insight, tables }: Pick<AnalysisStepRun, 'insight' | 'tables'>): string[] {
  return [...(insight?.facts ?? []), ...tables.flatMap(tableFacts)];
}

/** Only the rows that the writer saw count: among fifty thousand cells, almost any number would be found. */
function stepEvidence(steps: readonly AnalysisStepRun[], allowedTexts: readonly string[]): NumberEvidence {
  const results = steps.flatMap(({ tables }) =>
    tables.map(({ result }) => ({ ...result, rows: rowsForPrompt(result) })),
  );
  return { results, texts: [...allowedTexts, ...steps.flatMap(stepFacts)] };
}
