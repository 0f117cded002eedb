import stringWidth from 'string-width';
import { type EvalVerdict, evalVerdicts } from './judge-answer.js';
import type { EvalCaseResult } from './run-file.js';
import type { EvalComparison, EvalSummary, VerdictCounts } from './summary.js';

const verdictLabels: Readonly<Record<EvalVerdict, string>> = {
  right: 'Right',
  wrong: 'Wrong',
  declined: 'Declined',
  failed: 'Failed',
  unproven: 'Unproven',
  bad_gold: 'Bad gold',
};
const maxListedCases = 10;

export function formatEvalProgress(
  { id, verdict, question, usage }: EvalCaseResult,
  done: number,
  all: number,
): string {
  const time = usage ? formatSeconds(usage.ms) : '';
  return `${`${done}/${all}`.padStart(2 * String(all).length + 1)}  ${verdictLabels[verdict].padEnd(8)}  ${time.padStart(8)}  ${oneLine(id, 40)}  ${oneLine(question, 70)}`;
}

/** The totals come last, so that they stay visible in a terminal. */
export function formatEvalReport(results: readonly EvalCaseResult[], summary: EvalSummary): string {
  const { dialogues, asked, ms, routes, categories, judged, right } = summary;
  const formatUsage = (count: number): string =>
    `${count.toLocaleString('en')} (${formatAverage(count, asked)} a question)`;
  const cost = [
    ['Model calls', formatUsage(summary.modelCalls)],
    ['Tokens in', formatUsage(summary.promptTokens)],
    ['Tokens out', formatUsage(summary.completionTokens)],
    [
      'Time',
      `${formatSeconds(ms.total)} (median ${formatSeconds(ms.median)}, 95th percentile ${formatSeconds(ms.p95)})`,
    ],
  ];
  const excludedCount = summary.questions - judged;
  return joinParagraphs([
    ...evalVerdicts.slice(1).map((verdict) => formatCaseList(verdict, results)),
    formatTallyTable('Route', routes),
    formatTallyTable('Category', categories),
    routes.example ? 'The route "example" reuses a verified example\'s own SQL, which does not test the model.' : '',
    formatTable([...evalVerdicts.map((verdict) => [verdictLabels[verdict], String(summary[verdict])]), ...cost]),
    [
      judged > 0
        ? `Score: ${formatScore(summary)}, ${right} right of ${judged}.`
        : 'No score: nothing could be judged.',
      excludedCount > 0 ? ` Left out of it: ${excludedCount} unproven or with bad gold.` : '',
      dialogues.judged > 0 ? ` Dialogues right in every turn: ${dialogues.right} of ${dialogues.judged}.` : '',
    ].join(''),
  ]);
}

export function formatEvalComparison({ before, after, fixed, broken }: EvalComparison, earlier: string): string {
  if (after.questions === 0) return `No question is in both this run and ${earlier}.`;
  const row = (name: string, of: (run: EvalSummary) => string | number): string[] => [
    name,
    `${of(before)}`,
    `${of(after)}`,
  ];
  const ids = (name: string, all: readonly string[]): string =>
    all.length > 0 ? `${name} (${all.length}): ${all.map((id) => oneLine(id, 40)).join(', ')}` : '';
  return joinParagraphs([
    `Compared with ${earlier}. Questions in both: ${after.questions}.`,
    formatTable([
      ['', 'Before', 'Now'],
      row('Score', formatScore),
      ...evalVerdicts.map((verdict) => row(verdictLabels[verdict], (run) => run[verdict])),
      row('Model calls a question', (run) => formatAverage(run.modelCalls, run.asked)),
      row('Tokens a question', (run) => formatAverage(run.promptTokens + run.completionTokens, run.asked)),
      row('Median time', (run) => formatSeconds(run.ms.median)),
    ]),
    ids('Fixed', fixed),
    ids('Broken', broken),
  ]);
}

function formatCaseList(verdict: EvalVerdict, results: readonly EvalCaseResult[]): string {
  const all = results.filter((result) => result.verdict === verdict);
  const lines = all.slice(0, maxListedCases).flatMap(({ id, question, why = '', sql, rows, expectedRows }) => {
    const sides = [
      sql && `SQL:      ${sql}`,
      `Gave:     ${JSON.stringify(rows)}`,
      expectedRows && `Expected: ${JSON.stringify(expectedRows)}`,
    ];
    const details = [why, ...(rows ? sides : [])].flatMap((text) => (text ? `    ${oneLine(text, 200)}` : []));
    return [`  ${oneLine(id, 40)}  ${oneLine(question, 150)}`, ...details];
  });
  if (all.length > maxListedCases) lines.push(`  and ${all.length - maxListedCases} more in the run's file`);
  return all.length > 0 ? [verdictLabels[verdict], ...lines].join('\n') : '';
}

function formatTallyTable(heading: string, tallies: Readonly<Record<string, VerdictCounts>>): string {
  const shown = ['right', 'wrong', 'declined'] as const;
  const rows = Object.entries(tallies).map(([name, tally]) => [
    oneLine(name, 40),
    ...shown.map((verdict) => String(tally[verdict])),
    formatScore(tally),
  ]);
  return rows.length > 0
    ? formatTable([[heading, ...shown.map((verdict) => verdictLabels[verdict]), 'Score'], ...rows])
    : '';
}

function formatTable(rows: readonly (readonly string[])[]): string {
  const widths = (rows[0] ?? []).map((_, at) =>
    rows.reduce((maxLength, row) => Math.max(maxLength, stringWidth(row[at] ?? '')), 0),
  );
  const padded = (cell: string, at: number): string => cell + ' '.repeat((widths[at] ?? 0) - stringWidth(cell));
  return rows.map((row) => row.map(padded).join('  ').trimEnd()).join('\n');
}

/** Removes control characters, because questions, cells and replies are untrusted and could control the terminal. */
function oneLine(text: string, maxLength: number): string {
  const plain = text.slice(0, 10 * maxLength).replace(/\s*\p{Cc}[\s\p{Cc}]*/gu, ' ');
  return plain.length > maxLength ? `${plain.slice(0, maxLength - 1)}…` : plain;
}

const joinParagraphs = (texts: readonly string[]): string => texts.filter(Boolean).join('\n\n');
/** Rounded down, so that a score under a threshold never prints as reaching it. */
const formatScore = ({ right, judged }: VerdictCounts): string =>
  judged > 0 ? `${(Math.floor((1000 * right) / judged) / 10).toFixed(1)}%` : '-';
const formatSeconds = (ms: number): string => `${(ms / 1000).toFixed(2)} s`;
const formatAverage = (count: number, questionCount: number): string =>
  (count / (questionCount || 1)).toLocaleString('en', { maximumFractionDigits: count > 100 * questionCount ? 0 : 2 });
