import { ignoreProblem, type Problem } from '../base/problem.js';
import type { ProblemCategory } from '../base/problems/category.js';
import { missingColumnHints } from '../checks/missing-column-hints.js';
import { budget } from './budget.js';
import { queryDigest } from './query/prepare-query.js';
import type { AgentState } from './state.js';
import type { StepContext } from './step-context.js';
import { suggestDirectQuestions } from './suggestions.js';

/** Errors in the model's output that it can repair when it is given the exact message. */
const repairableProblems: ReadonlySet<ProblemCategory> = new Set([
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

/** The model cannot be used, but direct answers still work. */
export const modelUnavailableProblems: ReadonlySet<ProblemCategory> = new Set([
  'model_unreachable',
  'model_busy',
  'model_rejected',
  'model_context',
  'model_timeout',
  'token_budget',
]);

/** What to do about a `Problem`: send it back to the model, or end the turn with it. */
export async function recoverFromProblem(
  { code, message, detail }: Problem,
  state: AgentState,
  context: StepContext,
): Promise<Partial<AgentState>> {
  const repair =
    state.drafted &&
    (state.query || state.step === 'vet') &&
    repairableProblems.has(code) &&
    requestRepair(state, [message, ...repairHints(code, state, context)].join('\n'));
  if (repair)
    return { ...repair, problem: { code, message, detail }, failed: [...state.failed, queryDigest(state.query)] };
  const suggestions = modelUnavailableProblems.has(code) ? await suggestDirectQuestions(state, context) : undefined;
  return { outcome: { kind: 'failure', code, message, detail, suggestions } };
}

/** Adds the last reply and its error to what the model sees next, unless the repairs are used up. */
export function requestRepair(
  state: AgentState,
  error: string,
): Pick<AgentState, 'attempts' | 'query' | 'plan' | 'findings'> | undefined {
  if (state.attempts.length >= budget.repairs) return undefined;
  return {
    attempts: [...state.attempts, { reply: state.lastReply ?? '', error }],
    query: undefined,
    plan: undefined,
    findings: [],
  };
}

export function isRepairable({ code }: Problem): boolean {
  return repairableProblems.has(code);
}

function repairHints(code: ProblemCategory, { query }: AgentState, { reader }: StepContext): string[] {
  if (code === 'metric_invalid') return reader.allowsFreeSql ? ['If the metrics cannot say it, write SQL.'] : [];
  if (query?.kind !== 'sql' || (code !== 'query_failed' && code !== 'sql_invalid')) return [];
  return ignoreProblem(() => missingColumnHints(query.sql, reader)) ?? [];
}
