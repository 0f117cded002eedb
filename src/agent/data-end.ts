import { memoize } from '../memoize.js';
import { dataEnds } from '../results/checks/data-ends.js';
import type { Finding } from '../results/checks/finding.js';
import type { Context } from './context.js';
import type { Query } from './outcome.js';
import type { State } from './state.js';
import { workOf } from './statement.js';

const lookedAt = memoize((_: Context) => new WeakMap<Query, Promise<Finding | undefined>>());

/** Whether the data stops before the query's period does. It is looked at once, so that can be while the query runs. */
export function dataEndOf(state: State, context: Context): Promise<Finding | undefined> {
  const query = state.query as Query;
  const look = async (): Promise<Finding | undefined> => {
    const [period] = workOf(state, context).periods;
    const probing = { ...context, dataTimezone: context.agent.datasource.timezone };
    return period && dataEnds(query.kind === 'sql' ? query.sql : query.query, period, probing);
  };
  const found = lookedAt(context).get(query) ?? look();
  lookedAt(context).set(query, found);
  return found;
}
