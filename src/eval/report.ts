import stringWidth from 'string-width';
import { type Verdict, verdicts } from './judge.js';
import type { Mark } from './run-file.js';
import type { Comparison, Summary, Tally } from './summary.js';

const names: Readonly<Record<Verdict, string>> = {
  right: 'Right',
  wrong: 'Wrong',
  declined: 'Declined',
  failed: 'Failed',
  unproven: 'Unproven',
  bad_gold: 'Bad gold',
};
const mostShown = 10;

export function progressLine({ id, verdict, question, usage }: Mark, done: number, all: number): string {
  const time = usage ? seconds(usage.ms) : '';
  return `${`${done}/${all}`.padStart(2 * String(all).length + 1)}  ${names[verdict].padEnd(8)}  ${time.padStart(8)}  ${oneLine(id, 40)}  ${oneLine(question, 70)}`;
}

/** The figures come last, where a terminal leaves them in view. */
export function reportText(marks: readonly Mark[], summary: Summary): string {
  const { dialogues, asked, ms, routes, categories, judged, right } = summary;
  const spent = (count: number): string => `${count.toLocaleString('en')} (${each(count, asked)} a question)`;
  const cost = [
    ['Model calls', spent(summary.modelCalls)],
    ['Tokens in', spent(summary.promptTokens)],
    ['Tokens out', spent(summary.completionTokens)],
    ['Time', `${seconds(ms.total)} (median ${seconds(ms.median)}, 95th percentile ${seconds(ms.p95)})`],
  ];
  const apart = summary.questions - judged;
  return paragraphs([
    ...verdicts.slice(1).map((verdict) => listing(verdict, marks)),
    tallyTable('Route', routes),
    tallyTable('Category', categories),
    routes.example ? 'The route "example" reuses a verified example\'s own SQL, which does not test the model.' : '',
    table([...verdicts.map((verdict) => [names[verdict], String(summary[verdict])]), ...cost]),
    [
      judged > 0 ? `Score: ${percent(summary)}, ${right} right of ${judged}.` : 'No score: nothing could be judged.',
      apart > 0 ? ` Left out of it: ${apart} unproven or with bad gold.` : '',
      dialogues.judged > 0 ? ` Dialogues right in every turn: ${dialogues.right} of ${dialogues.judged}.` : '',
    ].join(''),
  ]);
}

export function comparisonText({ before, after, fixed, broken }: Comparison, earlier: string): string {
  if (after.questions === 0) return `No question is in both this run and ${earlier}.`;
  const row = (name: string, of: (run: Summary) => string | number): string[] => [
    name,
    `${of(before)}`,
    `${of(after)}`,
  ];
  const ids = (name: string, all: readonly string[]): string =>
    all.length > 0 ? `${name} (${all.length}): ${all.map((id) => oneLine(id, 40)).join(', ')}` : '';
  return paragraphs([
    `Compared with ${earlier}. Questions in both: ${after.questions}.`,
    table([
      ['', 'Before', 'Now'],
      row('Score', percent),
      ...verdicts.map((verdict) => row(names[verdict], (run) => run[verdict])),
      row('Model calls a question', (run) => each(run.modelCalls, run.asked)),
      row('Tokens a question', (run) => each(run.promptTokens + run.completionTokens, run.asked)),
      row('Median time', (run) => seconds(run.ms.median)),
    ]),
    ids('Fixed', fixed),
    ids('Broken', broken),
  ]);
}

function listing(verdict: Verdict, marks: readonly Mark[]): string {
  const all = marks.filter((mark) => mark.verdict === verdict);
  const lines = all.slice(0, mostShown).flatMap(({ id, question, why = '', sql, rows, expectedRows }) => {
    const sides = [
      sql && `SQL:      ${sql}`,
      `Gave:     ${JSON.stringify(rows)}`,
      expectedRows && `Expected: ${JSON.stringify(expectedRows)}`,
    ];
    const details = [why, ...(rows ? sides : [])].flatMap((text) => (text ? `    ${oneLine(text, 200)}` : []));
    return [`  ${oneLine(id, 40)}  ${oneLine(question, 150)}`, ...details];
  });
  if (all.length > mostShown) lines.push(`  and ${all.length - mostShown} more in the run's file`);
  return all.length > 0 ? [names[verdict], ...lines].join('\n') : '';
}

function tallyTable(heading: string, tallies: Readonly<Record<string, Tally>>): string {
  const shown = ['right', 'wrong', 'declined'] as const;
  const rows = Object.entries(tallies).map(([name, tally]) => [
    oneLine(name, 40),
    ...shown.map((verdict) => String(tally[verdict])),
    percent(tally),
  ]);
  return rows.length > 0 ? table([[heading, ...shown.map((verdict) => names[verdict]), 'Score'], ...rows]) : '';
}

function table(rows: readonly (readonly string[])[]): string {
  const widths = (rows[0] ?? []).map((_, at) =>
    rows.reduce((most, row) => Math.max(most, stringWidth(row[at] ?? '')), 0),
  );
  const padded = (cell: string, at: number): string => cell + ' '.repeat((widths[at] ?? 0) - stringWidth(cell));
  return rows.map((row) => row.map(padded).join('  ').trimEnd()).join('\n');
}

/** Questions, cells and replies come from outside, and must not drive the terminal. */
function oneLine(text: string, most: number): string {
  const plain = text.slice(0, 10 * most).replace(/\s*\p{Cc}[\s\p{Cc}]*/gu, ' ');
  return plain.length > most ? `${plain.slice(0, most - 1)}…` : plain;
}

const paragraphs = (texts: readonly string[]): string => texts.filter(Boolean).join('\n\n');
/** Rounded down, so that a score under a threshold never prints as reaching it. */
const percent = ({ right, judged }: Tally): string =>
  judged > 0 ? `${(Math.floor((1000 * right) / judged) / 10).toFixed(1)}%` : '-';
const seconds = (ms: number): string => `${(ms / 1000).toFixed(2)} s`;
const each = (count: number, among: number): string =>
  (count / (among || 1)).toLocaleString('en', { maximumFractionDigits: count > 100 * among ? 0 : 2 });
