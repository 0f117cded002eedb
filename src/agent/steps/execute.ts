import type { Context, Move } from '../context.js';
import { dataEndOf } from '../data-end.js';
import type { State } from '../state.js';
import { prepare, rowsKey } from '../statement.js';

/** An export may be far longer than what a card is made from. */
const exportRows = 100_000;

/** Gets the rows: those of an earlier turn if this person's guarded SQL is the same, or else from the datasource. */
export async function execute(state: State, context: Context): Promise<Move<'rows'>> {
  const { agent, signal } = context;
  const { guarded } = prepare(state, context);
  const exporting = state.errand.kind === 'export';
  const kept = state.reuse ? await context.kept('result', state.reuse) : undefined;
  const key = rowsKey(guarded, context);
  if (kept?.key === key && !(exporting && kept.result.truncated)) {
    return { edge: 'rows', fetched: { ...kept, cached: true } };
  }
  context.progress('querying');
  const running = agent.datasource.run(guarded, {
    signal,
    fresh: state.fresh,
    version: agent.model.version,
    ...(exporting && { maxRows: exportRows }),
  });
  // Once the query is on its way. `present` waits for this, and meets its failure.
  const looking = setImmediate(() => dataEndOf(state, context).catch(() => {}));
  const fetched = await running.finally(() => clearImmediate(looking));
  return { edge: 'rows', fetched: { ...fetched, key } };
}
