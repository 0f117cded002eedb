import type { DataReader } from '../../access/access.js';
import { modelUnavailableProblems } from '../../agent/recover.js';
import { Problem } from '../../base/problem.js';
import type { ProblemCategory } from '../../base/problems/category.js';
import { finishSqlResult } from '../../results/free-sql/finish-sql-result.js';
import type { Result } from '../../sql/result.js';
import type { EvalCase } from './cases.js';
import { asksForOrder, findOuterOrderBy } from './row-order.js';

/** One result that would be right. */
export interface ExpectedResult {
  readonly result: Result;
  readonly sql?: string;
  readonly ordered: boolean;
  /** Every value is masked, so any other rows would look the same. */
  readonly masked?: boolean;
  /** The same result with its ties ordered in other ways. */
  tieBreakVariants(): Promise<Result[]>;
}

/** Infrastructure errors, which say nothing about the question, the answer or the expected SQL. */
export const outageCodes: readonly ProblemCategory[] = [
  'database_unreachable',
  'database_login',
  'database_missing',
  ...modelUnavailableProblems,
  'overloaded',
  'stopped',
  'internal',
];

/**
 * Returns an empty list for a question that should be declined. The SQL runs as the asker, so the expected and actual
 * results have the same row filters and masks. If every statement fails, throws the first `Problem`.
 */
export async function loadExpectedResults(
  evalCase: EvalCase,
  questionsSoFar: string,
  reader: DataReader,
): Promise<ExpectedResult[]> {
  const { sql, rows, alternatives = [], ordered } = evalCase;
  const found: ExpectedResult[] = [];
  if (rows) {
    const columns = (rows[0] ?? []).map((_, at) => ({ name: String(at + 1), type: 'text' as const }));
    const result = { columns, rows, truncated: false };
    found.push({ result, ordered: ordered ?? asksForOrder(questionsSoFar), tieBreakVariants: async () => [] });
  }
  let firstError: Problem | undefined;
  for (const statement of sql ? [sql, ...alternatives] : alternatives) {
    try {
      const result = await reader.read(statement);
      const sorting = findOuterOrderBy(statement, reader);
      const expected: ExpectedResult = {
        result,
        sql: statement,
        masked: isMasked(statement, result, reader),
        ordered: ordered ?? (sorting !== undefined && (sorting.limited || asksForOrder(questionsSoFar))),
        tieBreakVariants: async () => sorting?.tieBreakVariants(result.columns.length) ?? [],
      };
      // SQL that gives fen also expects the same amounts in yuan.
      const asShown = (rows: Result): Result => finishSqlResult(rows, { sql: statement }, reader);
      const shown = asShown(result);
      found.push(expected);
      if (shown.columns.some(({ scale }) => scale))
        found.push({
          ...expected,
          result: shown,
          tieBreakVariants: async () => (await expected.tieBreakVariants()).map(asShown),
        });
    } catch (error) {
      if (!(error instanceof Problem) || outageCodes.includes(error.code)) throw error;
      firstError ??= error;
    }
  }
  if (firstError && found.length === 0) throw firstError;
  return found;
}

function isMasked(sql: string, { rows }: Result, reader: DataReader): boolean {
  const starred = rows.every((row) => row.every((cell) => cell === null || cell === '***'));
  return starred && reader.guard(sql, 'defined').masked.length > 0;
}
