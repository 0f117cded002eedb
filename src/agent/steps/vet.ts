import { digest } from '../../digest.js';
import type { Context, Move } from '../context.js';
import type { Plan } from '../plan/plan.js';
import { vetPlan } from '../plan/vet-plan.js';
import { sendBack } from '../recover.js';
import type { State } from '../state.js';

/** What `check` is to one query: no step of a plan runs until all of them could. */
export async function vet(state: State, context: Context): Promise<Move<'sound' | 'fault'>> {
  if (!state.drafted) return { edge: 'sound' };
  const { plan, findings } = await vetPlan(state.plan as Plan, context);
  const faults = findings.filter(({ certain }) => certain).map(({ repair }) => repair);
  const repair = faults.length > 0 && !state.sentBack.includes(digest(plan)) && sendBack(state, faults.join(' '));
  return repair
    ? { edge: 'fault', ...repair, sentBack: [...state.sentBack, digest(plan)] }
    : { edge: 'sound', plan, findings };
}
