import { memoize } from '../../base/memoize.js';
import { diagnoseEmptyResult, type EmptyResultCause, isEmptyResult } from '../../checks/diagnose-empty-result.js';
import type { Result } from '../../sql/result.js';
import type { StepContext } from '../step-context.js';
import type { AgentQuery } from './agent-query.js';
import { turnAskerRows } from './asker-rows.js';

type QueryCause = EmptyResultCause<AgentQuery> | undefined;

/** Two steps ask, and the probes run once. */
const diagnoseOnce = memoize((context: StepContext) => memoize((query: AgentQuery) => diagnose(query, context)));

/** Finds why a result is empty. SQL that a person typed is not checked. */
export async function findEmptyCause(query: AgentQuery, result: Result, context: StepContext): Promise<QueryCause> {
  return isEmptyResult(result) ? diagnoseOnce(context)(query) : undefined;
}

async function diagnose(query: AgentQuery, context: StepContext): Promise<QueryCause> {
  const probeContext = {
    ...context,
    dataTimezone: context.agent.datasource.timezone,
    askerRows: turnAskerRows(context),
  };
  if (query.kind === 'metric') {
    const cause = await diagnoseEmptyResult(query.query, probeContext);
    return cause && { ...cause, widened: { ...query, query: cause.widened } };
  }
  if (query.kind !== 'sql' || query.author === 'person') return undefined;
  const cause = await diagnoseEmptyResult(query.sql, probeContext);
  return cause && { ...cause, widened: { kind: 'sql', sql: cause.widened, author: 'model' } };
}
