import type { Reader } from '../access/access.js';
import { Problem, type ProblemCode } from '../problem.js';
import type { Result } from '../results/result.js';
import type { Case } from './cases.js';
import { asksForOrder, sortingOf } from './order.js';

/** One result that would be right. */
export interface Expected {
  readonly result: Result;
  readonly sql?: string;
  readonly ordered: boolean;
  /** It shows nothing but masks, which any other rows would show too. */
  readonly masked?: boolean;
  /** The same with its ties broken in other ways. */
  untied(): Promise<Result[]>;
}

/** Faults that say nothing about the question, the answer or the expected SQL. */
export const outages: readonly ProblemCode[] = [
  'database_unreachable',
  'database_login',
  'database_missing',
  'model_unreachable',
  'model_busy',
  'model_rejected',
  'model_context',
  'model_timeout',
  'token_budget',
  'overloaded',
  'stopped',
  'internal',
];

/**
 * None for a question that should be declined. Statements run as the asker, so both sides have the same rows and masks.
 * Throws the first one's `Problem` if none of them runs. `said` is all that the dialogue has asked so far.
 */
export async function expectedOf(each: Case, said: string, reader: Reader): Promise<Expected[]> {
  const { sql, rows, alternatives = [], ordered } = each;
  const found: Expected[] = [];
  if (rows) {
    const columns = (rows[0] ?? []).map((_, at) => ({ name: String(at + 1), type: 'text' as const }));
    const result = { columns, rows, truncated: false };
    found.push({ result, ordered: ordered ?? asksForOrder(said), untied: async () => [] });
  }
  let fault: Problem | undefined;
  for (const statement of sql ? [sql, ...alternatives] : alternatives) {
    try {
      const result = await reader.read(statement);
      const sorting = sortingOf(statement, reader);
      found.push({
        result,
        sql: statement,
        masked: isMasked(statement, result, reader),
        ordered: ordered ?? (sorting !== undefined && (sorting.limited || asksForOrder(said))),
        untied: async () => sorting?.untied(result.columns.length) ?? [],
      });
    } catch (error) {
      if (!(error instanceof Problem) || outages.includes(error.code)) throw error;
      fault ??= error;
    }
  }
  if (fault && found.length === 0) throw fault;
  return found;
}

function isMasked(sql: string, { rows }: Result, reader: Reader): boolean {
  const starred = rows.every((row) => row.every((cell) => cell === null || cell === '***'));
  return starred && reader.guard(sql, 'defined').masked.length > 0;
}
