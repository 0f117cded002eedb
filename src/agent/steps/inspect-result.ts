import { Problem } from '../../base/problem.js';
import { findResultDoubt } from '../../checks/result-doubts.js';
import { scopeOf } from '../../semantic/queries/semantic-query.js';
import { rowSources } from '../provenance/list-sources.js';
import type { AgentQuery } from '../query/agent-query.js';
import { findEmptyCause } from '../query/empty-cause.js';
import { prepareQuery, queryDigest } from '../query/prepare-query.js';
import type { StoredResult } from '../query/stored-result.js';
import { requestRepair } from '../recover.js';
import type { AgentState } from '../state.js';
import { applyStateChange, type StateChange } from '../state-change.js';
import type { StepContext, StepResult } from '../step-context.js';
import { generateQuery } from './generate-query.js';

/**
 * Sends a result that looks wrong back to the model, once. Unless the model then writes another query or asks to look,
 * the result is shown, even if the call fails.
 */
export async function inspectResult(
  state: AgentState,
  context: StepContext,
): Promise<StepResult<'keep' | 'query' | 'look'>> {
  const asking = await requestRepairOfDoubt(state, context);
  if (!asking) return { edge: 'keep' };
  const step = await generateQuery(applyStateChange(state, asking), context).catch((error: unknown) =>
    error instanceof Problem && !context.signal.aborted ? undefined : Promise.reject(error),
  );
  const isRewritten =
    step?.edge === 'query' && queryDigest(step.interpretation?.query) !== queryDigest(state.interpretation.query);
  if (!step || !(isRewritten || step.edge === 'look')) return { edge: 'keep' };
  return { ...applyStateChange(asking, step), result: { fetched: undefined }, edge: isRewritten ? 'query' : 'look' };
}

async function requestRepairOfDoubt(state: AgentState, context: StepContext): Promise<StateChange | undefined> {
  const { modelWritten, attempts, repairRequested } = state.generation;
  const query = state.interpretation.query as AgentQuery;
  // An approved query is shown as it is: another one would send the approver a second request.
  if (!modelWritten || state.approval.granted || attempts.some(({ isDoubt }) => isDoubt)) return undefined;
  // The model has already been told what is wrong with this query, and kept it.
  if (repairRequested.includes(queryDigest(query))) return undefined;
  // Code wrote all of a compiled query but its filters.
  if (query.kind !== 'sql' && !scopeOf(query).filters?.length) return undefined;
  const prepared = prepareQuery(state.interpretation, context);
  const { result } = state.result.fetched as StoredResult;
  const doubt = findResultDoubt(result, prepared.guarded.columns);
  // If there are rows and none reaches a threshold, that is the answer.
  if (!doubt || (await findEmptyCause(query, result, context))?.isThreshold) return undefined;
  return requestRepair(state, doubt, rowSources(prepared, context.reader), {}, { isDoubt: true });
}
