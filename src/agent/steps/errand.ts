import { Problem } from '../../problem.js';
import { watchOf } from '../../schedules/watching.js';
import type { Context, Move } from '../context.js';
import { forAsker } from '../listed-values.js';
import type { State } from '../state.js';
import { workOf } from '../statement.js';

/** Fits the query to what is wanted of it: only its SQL, or the value that an alert is to watch. */
export async function errand(state: State, context: Context): Promise<Move<'run' | 'done'>> {
  const { errand: wanted, query } = state;
  if (wanted.kind === 'sql')
    return {
      edge: 'done',
      outcome: {
        kind: 'sql',
        work: workOf(state, context),
        route: state.route,
        findings: forAsker(state.findings, context),
      },
    };
  if (wanted.kind !== 'schedule') return { edge: 'run' };
  if (context.agent.files)
    throw new Problem('bad_request', 'An uploaded file does not change, so there is nothing to repeat.');
  if (!wanted.wish.threshold) return { edge: 'run' };
  if (query?.kind !== 'metric') throw new Problem('bad_request', 'An alert watches a defined metric.');
  const { recurrence, ...watched } = watchOf(query.query, context.calendar);
  return {
    edge: 'run',
    query: { kind: 'metric', query: watched.query },
    phrase: watched.phrase,
    errand: { ...wanted, wish: { ...wanted.wish, recurrence } },
  };
}
