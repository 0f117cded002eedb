import { sameRows } from '../../results/checks/same-rows.js';
import type { Context, Move } from '../context.js';
import type { Answer } from '../outcome.js';
import type { State } from '../state.js';
import { keyOf } from '../statement.js';

/** Double-check: has the query written a second way, and then sets the two results side by side. */
export async function compare(state: State, _context: Context): Promise<Move<'rewrite' | 'done'>> {
  const answer = state.outcome as Answer;
  const first = state.errand.kind === 'double_check' ? state.errand.first : undefined;
  if (first)
    return {
      edge: 'done',
      outcome: { kind: 'double_check', agrees: sameRows(first.result, answer.result), first, second: answer },
    };
  return {
    edge: 'rewrite',
    errand: { kind: 'double_check', first: answer },
    failed: [keyOf({ kind: 'sql', sql: answer.sql, author: 'model' }), keyOf(answer.query)],
    query: undefined,
    reuse: undefined,
    fetched: undefined,
    outcome: undefined,
  };
}
