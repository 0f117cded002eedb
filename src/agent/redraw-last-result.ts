import type { ChartKind } from '../semantic/queries/chart-kind.js';
import { historyReplySources } from './history.js';
import { mergeProvenance, provenanceOf } from './provenance/provenance.js';
import type { AgentState } from './state.js';
import type { StepResult } from './step-context.js';

/** The thread's last result as another chart; nothing if there is no such result. */
export function redrawLastResult(
  { thread, interpretation }: AgentState,
  chart: ChartKind,
): StepResult<'query'> | undefined {
  const last = thread.history.recent.findLast(({ query }) => query);
  if (!last) return undefined;
  const provenance = mergeProvenance(provenanceOf(interpretation), historyReplySources(last));
  return {
    edge: 'query',
    interpretation: { ...last.shown, query: last.query, provenance, followUp: true, chart },
    generation: { modelWritten: false },
    result: { reuseTurnId: last.turnId },
  };
}
