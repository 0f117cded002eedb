import { type Problem, type ProblemCode, unlessRefused } from '../problem.js';
import { misplacedIn } from '../results/checks/misplaced.js';
import { budget } from './budget.js';
import type { Context } from './context.js';
import type { State } from './state.js';
import { keyOf } from './statement.js';
import { suggestionsFor } from './suggestions.js';

/** Faults in what a model wrote, which it can mend when told the exact error. */
const repairable: ReadonlySet<ProblemCode> = new Set([
  'sql_invalid',
  'sql_not_allowed',
  'sql_too_large',
  'unknown_table',
  'masked_column',
  'group_too_small',
  'metrics_only',
  'metric_invalid',
  'query_failed',
  'query_timeout',
  'result_too_large',
  'python_failed',
]);

/** With these the model is out of reach, but direct answers still work. */
const withoutModel: ReadonlySet<ProblemCode> = new Set([
  'model_unreachable',
  'model_busy',
  'model_rejected',
  'model_context',
  'model_timeout',
  'token_budget',
]);

/** What to do about a `Problem`: send it back to the model, or end the turn with it. */
export async function recover({ code, message }: Problem, state: State, context: Context): Promise<Partial<State>> {
  const repair =
    state.drafted &&
    (state.query || state.step === 'vet') &&
    repairable.has(code) &&
    sendBack(state, [message, ...hintsFor(code, state, context)].join('\n'));
  if (repair) return { ...repair, problem: { code, message }, failed: [...state.failed, keyOf(state.query)] };
  const suggestions = withoutModel.has(code) ? await suggestionsFor(state, context) : undefined;
  return { outcome: { kind: 'failure', code, message, suggestions } };
}

/** Adds the last reply and its error to what the model sees next, unless the repairs are used up. */
export function sendBack(
  state: State,
  error: string,
): Pick<State, 'attempts' | 'query' | 'plan' | 'findings'> | undefined {
  if (state.attempts.length >= budget.repairs) return undefined;
  return {
    attempts: [...state.attempts, { reply: state.lastReply ?? '', error }],
    query: undefined,
    plan: undefined,
    findings: [],
  };
}

export function isRepairable({ code }: Problem): boolean {
  return repairable.has(code);
}

/** What helps beyond the error itself. */
function hintsFor(code: ProblemCode, { query }: State, { reader }: Context): string[] {
  if (code === 'metric_invalid') return reader.modelSql ? ['If the metrics cannot say it, write SQL.'] : [];
  if (query?.kind !== 'sql' || (code !== 'query_failed' && code !== 'sql_invalid')) return [];
  return unlessRefused(() => misplacedIn(query.sql, reader)) ?? [];
}
