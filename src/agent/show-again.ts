import type { ChartKind } from '../charts/chart-kind.js';
import type { Move } from './context.js';
import type { State } from './state.js';

/** The thread's last result as another chart; nothing if there is no such result. */
export function showAgain({ history }: State, chart: ChartKind): Move<'query'> | undefined {
  const last = history.recent.findLast(({ query }) => query);
  if (!last) return undefined;
  return {
    edge: 'query',
    ...last.shown,
    query: last.query,
    sources: [...(last.sources ?? [])],
    reuse: last.turnId,
    followUp: true,
    drafted: false,
    chart,
  };
}
