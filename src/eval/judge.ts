import { keyOf } from '../agent/statement.js';
import type { ProblemCode } from '../problem.js';
import { isEmpty } from '../results/checks/explain-empty.js';
import { sameRows } from '../results/checks/same-rows.js';
import type { Result } from '../results/result.js';
import { type Expected, outages } from './expected.js';
import { placesIn, withPlaces } from './order.js';

/** The first four make up the score. */
export const verdicts = ['right', 'wrong', 'declined', 'failed', 'unproven', 'bad_gold'] as const;
export type Verdict = (typeof verdicts)[number];

export interface Judgement {
  readonly verdict: Verdict;
  readonly why?: string;
}

/** What is judged of a reply; these are the names of `ask --json`. */
export interface Given extends Result {
  readonly status: string;
  readonly route: string | null;
  readonly text: string;
  readonly sql: string | null;
  readonly error: { readonly code: ProblemCode; readonly message: string } | null;
}

/** With nothing expected, the question should have been declined. */
export async function judge(given: Given, expected: readonly Expected[]): Promise<Judgement> {
  const { status, error, text } = given;
  const why = error ? `${error.code}: ${error.message}` : `${status}: ${text}`;
  if (error && outages.includes(error.code)) return { verdict: 'failed', why };
  const answered = given.columns.length > 0;
  if (expected.length === 0) {
    if (answered) return { verdict: 'wrong', why: 'It should have been declined.' };
    // Words may decline or may answer, and a breakdown is no decision.
    return status === 'refused' || status === 'clarify' ? { verdict: 'right' } : { verdict: 'unproven', why };
  }
  if (!answered) return { verdict: 'declined', why };

  const judgements: Judgement[] = [];
  for (const each of expected) {
    const judgement = await against(each, given);
    if (judgement.verdict === 'right') return judgement;
    judgements.push(judgement);
  }
  return judgements.find(({ verdict }) => verdict === 'unproven') ?? (judgements[0] as Judgement);
}

async function against({ result, sql, ordered, masked, untied }: Expected, given: Given): Promise<Judgement> {
  const wrong = (why: string): Judgement => ({ verdict: 'wrong', why });
  const unproven = (why: string): Judgement => ({ verdict: 'unproven', why });
  if (sql && given.sql && statementKey(sql) === statementKey(given.sql)) return { verdict: 'right' };
  // `sameRows` lets either side have more columns; only the answer may.
  if (given.columns.length < result.columns.length)
    return wrong(`Columns: ${given.columns.length}, expected ${result.columns.length}.`);
  if (result.truncated && given.truncated) return unproven('Both results were cut off at maxRows.');
  const sizeOf = ({ rows, truncated }: Result): string => `${truncated ? 'over ' : ''}${rows.length}`;
  if (sizeOf(given) !== sizeOf(result)) return wrong(`Rows: ${sizeOf(given)}, expected ${sizeOf(result)}.`);

  const fits = (rows: Result, others: readonly Result[]): boolean => {
    const places = ordered ? placesIn(rows, others) : [];
    return sameRows(withPlaces(rows, places), withPlaces(given, places));
  };
  if (masked && sameRows(result, given)) return unproven('Both results are masked. Ask --as someone who may see them.');
  if (fits(result, []))
    return isEmpty(result) ? unproven('Both results are empty, which a wrong query gives too.') : { verdict: 'right' };
  const all = [result, ...(await untied())];
  if (all.length > 1 && all.some((rows) => fits(rows, all))) return { verdict: 'right' };
  return wrong(all.some((rows) => sameRows(rows, given)) ? 'The rows are in another order.' : 'The values differ.');
}

function statementKey(sql: string): string {
  return keyOf({ kind: 'sql', sql, author: 'person' });
}
