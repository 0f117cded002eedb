import { memoize } from '../../base/memoize.js';
import type { CheckFinding } from '../../checks/check-finding.js';
import { checkDataEnd } from '../../checks/time/check-data-end.js';
import type { AgentState } from '../state.js';
import type { StepContext } from '../step-context.js';
import type { AgentQuery } from './agent-query.js';
import { buildQueryRun } from './prepare-query.js';

const freshnessCache = memoize((_: StepContext) => new WeakMap<AgentQuery, Promise<CheckFinding | undefined>>());

/**
 * Checks whether the data ends before the query's period does. The result is cached, so the check can start while the
 * query runs.
 */
export function checkQueryFreshness(state: AgentState, context: StepContext): Promise<CheckFinding | undefined> {
  const query = state.interpretation.query as AgentQuery;
  const runCheck = async (): Promise<CheckFinding | undefined> => {
    const [period] = buildQueryRun(state, context).periods;
    const probeContext = { ...context, dataTimezone: context.agent.datasource.timezone };
    return period && checkDataEnd(query.kind === 'sql' ? query.sql : query.query, period, probeContext);
  };
  const found = freshnessCache(context).get(query) ?? runCheck();
  freshnessCache(context).set(query, found);
  return found;
}
