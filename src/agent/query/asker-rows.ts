import { memoize } from '../../base/memoize.js';
import type { AskerRows } from '../../semantic/model.js';
import type { MetricFilter } from '../../semantic/queries/metric-query.js';
import { findByName } from '../../semantic/queries/query-fields.js';
import { scopeOf } from '../../semantic/queries/semantic-query.js';
import type { AgentState } from '../state.js';
import type { StepContext } from '../step-context.js';

type AskerContext = Pick<StepContext, 'agent' | 'identity' | 'reader' | 'calendar' | 'signal'>;

/** What "me" means in this turn, by dimension. A stored query only says "me", so each turn finds its own person. */
export const turnAskerRows = memoize((_: AskerContext) => new Map<string, AskerRows>());

/** Looks the person up for each `me` filter of the turn's queries, and of the last one, which a follow-up builds on. */
export async function loadAskerRows(
  { interpretation, thread, result }: AgentState,
  context: AskerContext,
): Promise<void> {
  const { agent, identity, reader, calendar, signal } = context;
  const { parts } = interpretation;
  const queries = [
    interpretation.query,
    ...(parts?.kind === 'questions' ? parts.questions.map(({ query }) => query) : []),
    thread.history.recent.findLast(({ query }) => query)?.query,
  ];
  const filters: MetricFilter[] = [
    ...queries.flatMap((query) => (query && query.kind !== 'sql' ? (scopeOf(query).filters ?? []) : [])),
    ...(parts && parts.kind !== 'questions' ? (parts.query.filters ?? []) : []),
    ...(interpretation.plan ?? []).flatMap(({ do: task }) => ('filters' in task ? (task.filters ?? []) : [])),
  ];
  const found = turnAskerRows(context);
  for (const { field } of filters.filter(({ op }) => op === 'me')) {
    const dimension = findByName(field, reader.model.dimensions);
    if (dimension?.person && !found.has(dimension.name))
      found.set(
        dimension.name,
        await agent.findAskerRows(identity, dimension, calendar, { signal, fresh: result.fresh }),
      );
  }
}
