import { queryDigest } from '../../agent/query/prepare-query.js';
import type { ProblemCategory } from '../../base/problems/category.js';
import { resultsAreEquivalent } from '../../checks/compare-results.js';
import { isEmptyResult } from '../../checks/diagnose-empty-result.js';
import { multiplyColumns, undoScales } from '../../semantic/shown-values.js';
import type { Result, ResultColumn } from '../../sql/result.js';
import { type ExpectedResult, outageCodes } from './expected-results.js';
import { computeRowRanks, withRankColumn } from './row-order.js';

/** The first four make up the score. */
export const evalVerdicts = ['right', 'wrong', 'declined', 'failed', 'unproven', 'bad_gold'] as const;
export type EvalVerdict = (typeof evalVerdicts)[number];

export interface EvalJudgement {
  readonly verdict: EvalVerdict;
  readonly why?: string;
}

/** The parts of a reply that are judged. The field names are those of `ask --json`. */
export interface ActualAnswer extends Pick<Result, 'columns' | 'rows' | 'truncated'> {
  readonly columnDetails?: readonly Pick<ResultColumn, 'format' | 'scale'>[];
  readonly status: string;
  readonly route: string | null;
  readonly text: string;
  readonly sql: string | null;
  readonly error: { readonly code: ProblemCategory; readonly message: string } | null;
}

/** With nothing expected, the question should have been declined. */
export async function judgeAnswer(actual: ActualAnswer, expected: readonly ExpectedResult[]): Promise<EvalJudgement> {
  const { status, error, text } = actual;
  const why = error ? `${error.code}: ${error.message}` : `${status}: ${text}`;
  if (error && outageCodes.includes(error.code)) return { verdict: 'failed', why };
  const answered = actual.columns.length > 0;
  if (expected.length === 0) {
    if (answered) return { verdict: 'wrong', why: 'It should have been declined.' };
    // A text reply may be a refusal or an answer, and an error is not a decision to decline, so both are unproven.
    return status === 'refused' || status === 'clarify' ? { verdict: 'right' } : { verdict: 'unproven', why };
  }
  if (!answered) return { verdict: 'declined', why };

  const judgements: EvalJudgement[] = [];
  for (const rows of inEachUnit(actual))
    for (const each of expected) {
      const judgement = await compareWithExpected(each, { ...actual, rows });
      if (judgement.verdict === 'right') return judgement;
      judgements.push(judgement);
    }
  return judgements.find(({ verdict }) => verdict === 'unproven') ?? (judgements[0] as EvalJudgement);
}

/** The rows as shown, as the engine gave them, and with shares in percent. Expected SQL may give any of these. */
function inEachUnit({ columns, columnDetails = [], rows, truncated }: ActualAnswer): Set<Result['rows']> {
  const result = {
    rows,
    truncated,
    columns: columns.map((column, at) => ({
      ...column,
      format: columnDetails[at]?.format,
      scale: columnDetails[at]?.scale,
    })),
  };
  return new Set([
    rows,
    undoScales(result).rows,
    multiplyColumns(result, ({ format }) => (format === 'percent' ? 100 : 1)).rows,
  ]);
}

async function compareWithExpected(
  { result, sql, ordered, masked, tieBreakVariants }: ExpectedResult,
  actual: ActualAnswer,
): Promise<EvalJudgement> {
  const wrong = (why: string): EvalJudgement => ({ verdict: 'wrong', why });
  const unproven = (why: string): EvalJudgement => ({ verdict: 'unproven', why });
  if (sql && actual.sql && statementKey(sql) === statementKey(actual.sql)) return { verdict: 'right' };
  // `sameRows` lets either side have more columns; only the answer may.
  if (actual.columns.length < result.columns.length)
    return wrong(`Columns: ${actual.columns.length}, expected ${result.columns.length}.`);
  if (result.truncated && actual.truncated) return unproven('Both results were cut off at maxRows.');
  const sizeOf = ({ rows, truncated }: Result): string => `${truncated ? 'over ' : ''}${rows.length}`;
  if (sizeOf(actual) !== sizeOf(result)) return wrong(`Rows: ${sizeOf(actual)}, expected ${sizeOf(result)}.`);

  const matches = (rows: Result, others: readonly Result[]): boolean => {
    const ranks = ordered ? computeRowRanks(rows, others) : [];
    return resultsAreEquivalent(withRankColumn(rows, ranks), withRankColumn(actual, ranks));
  };
  if (masked && resultsAreEquivalent(result, actual))
    return unproven('Both results are masked. Ask --as someone who may see them.');
  if (matches(result, []))
    return isEmptyResult(result)
      ? unproven('Both results are empty, which a wrong query gives too.')
      : { verdict: 'right' };
  const all = [result, ...(await tieBreakVariants())];
  if (all.length > 1 && all.some((rows) => matches(rows, all))) return { verdict: 'right' };
  return wrong(
    all.some((rows) => resultsAreEquivalent(rows, actual)) ? 'The rows are in another order.' : 'The values differ.',
  );
}

function statementKey(sql: string): string {
  return queryDigest({ kind: 'sql', sql, author: 'person' });
}
