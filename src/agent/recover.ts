import type { Problem, ProblemCode } from '../problem.js';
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
  'model_timeout',
  'token_budget',
]);

/** What to do about a `Problem`: send it back to the model, or end the turn with it. */
export async function recover({ code, message }: Problem, state: State, context: Context): Promise<Partial<State>> {
  const repair =
    state.drafted &&
    (state.query || state.step === 'vet') &&
    repairable.has(code) &&
    sendBack(
      state,
      message +
        (code === 'metric_invalid' && context.reader.modelSql
          ? '\nIf the metrics cannot say it, write SQL.'
          : whereabouts(message, context)),
    );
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

/** An engine says only that a column is unknown. Most often it is in a table that the query has not joined. */
function whereabouts(message: string, { reader }: Context): string {
  const written = /(?:no such column:|unknown column|column) ["'`]?(?:[^\s."'`]+\.)*([^\s."'`]+)/i.exec(message)?.[1];
  if (!written || !/no such|unknown|not exist|not found/i.test(message)) return '';
  const holders = reader.schema.tables.filter(({ columns }) =>
    columns.some(({ name }) => name.toLowerCase() === written.toLowerCase()),
  );
  const names = holders.slice(0, 5).map(({ name }) => name);
  return names.length > 0 ? `\nThe column ${written} is in ${names.join(', ')}.` : '';
}
