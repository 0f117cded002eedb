import { ignoreProblem, type Problem } from '../base/problem.js';
import type { ProblemCategory } from '../base/problems/category.js';
import { missingColumnHints } from '../checks/missing-column-hints.js';
import { budget } from './budget.js';
import type { FailureOutcome } from './outcome.js';
import { rowSources, viewSources } from './provenance/list-sources.js';
import { mergeProvenance, type Provenance, provenanceOf } from './provenance/provenance.js';
import { prepareQuery, queryDigest } from './query/prepare-query.js';
import type { AgentState } from './state.js';
import type { StateChange } from './state-change.js';
import type { StepContext } from './step-context.js';
import { suggestDirectQuestions } from './suggestions.js';

/** More than the longest statement that the guard takes. A longer reply could overflow the prompt of its own repair. */
const maxQuotedReplyLength = 24_000;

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
): Promise<StateChange & { outcome?: FailureOutcome }> {
  const repair =
    state.generation.modelWritten &&
    (state.interpretation.query || state.interpretation.parts || state.step === 'validate_plan') &&
    repairableProblems.has(code) &&
    requestRepairOfProblem({ code, message, detail }, state, context);
  if (repair) return repair;
  if (code === 'model_context' && state.step === 'generate' && !state.generation.shortPrompt)
    return { generation: { shortPrompt: true } };
  const suggestions = modelUnavailableProblems.has(code)
    ? await suggestDirectQuestions(state.request, context)
    : undefined;
  return { outcome: { kind: 'failure', code, message, detail, suggestions } };
}

function requestRepairOfProblem(
  problem: Pick<Problem, 'code' | 'message' | 'detail'>,
  state: AgentState,
  context: StepContext,
): StateChange | undefined {
  const { query } = state.interpretation;
  const hints = repairHints(problem.code, state, context);
  const prepared = hints.length === 0 && query && ignoreProblem(() => prepareQuery({ query }, context));
  // The database's error can quote what the query reads. A refusal or a hint can name anything that the asker has.
  const provenance =
    prepared && problem.code === 'query_failed' ? rowSources(prepared, context.reader) : viewSources(context.reader);
  return requestRepair(state, [problem.message, ...hints].join('\n'), provenance, {
    problem,
    failed: [...state.generation.failed, queryDigest(query)],
  });
}

/** Adds the last reply and its error to what the model sees next, unless the repairs are used up. */
export function requestRepair(
  state: AgentState,
  error: string,
  errorProvenance: Provenance,
  generation: StateChange['generation'] = {},
  attempt: { readonly isDoubt?: boolean } = {},
): StateChange | undefined {
  if (state.generation.attempts.length >= budget.repairs) return undefined;
  return {
    generation: {
      ...generation,
      attempts: [
        ...state.generation.attempts,
        { reply: (state.generation.lastReply ?? '').slice(0, maxQuotedReplyLength), error, ...attempt },
      ],
    },
    interpretation: {
      query: undefined,
      plan: undefined,
      parts: undefined,
      findings: [],
      provenance: mergeProvenance(provenanceOf(state.interpretation), errorProvenance),
    },
  };
}

export function isRepairable({ code }: Problem): boolean {
  return repairableProblems.has(code);
}

function repairHints(
  code: ProblemCategory,
  { interpretation: { query } }: AgentState,
  { reader }: StepContext,
): string[] {
  if (code === 'metric_invalid') return reader.allowsFreeSql ? ['If the metrics cannot say it, write SQL.'] : [];
  if (query?.kind !== 'sql' || (code !== 'query_failed' && code !== 'sql_invalid')) return [];
  return ignoreProblem(() => missingColumnHints(query.sql, reader)) ?? [];
}
