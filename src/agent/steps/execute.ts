import type { Context, Move } from '../context.js';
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
  const fetched = await agent.datasource.run(guarded, {
    signal,
    fresh: state.fresh,
    version: agent.model.version,
    ...(exporting && { maxRows: exportRows }),
  });
  return { edge: 'rows', fetched: { ...fetched, key } };
}
