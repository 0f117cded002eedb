import { uploadedKnowledgeIn } from '../knowledge/knowledge.js';
import { cancelSchedule, schedulesIn } from '../schedules/schedule.js';
import type { Records } from '../store/records.js';
import type { Store } from '../store/store.js';
import { verifiedIn } from './examples.js';
import { preferencesIn } from './preferences.js';
import { reviewsIn } from './reviews.js';

type Remove = () => Promise<unknown>;

/** Removes what is kept under an agent's name, so that none of it passes to another agent of that name. */
export async function forgetAgent(store: Store, name: string): Promise<void> {
  for (const remove of await keptUnder(store, name)) await remove();
}

/** Each thing that is kept under an agent's name, as the way to remove it. */
export async function keptUnder(store: Store, name: string): Promise<Remove[]> {
  const isOwn = ({ agent }: { readonly agent: string }): boolean => agent === name;
  const schedules = [...(await schedulesIn(store).all()).values()].filter(isOwn);
  const bindings = (await store.bindings.all()).filter(isOwn);
  return [
    ...schedules.map((schedule) => () => cancelSchedule(store, schedule.id)),
    ...bindings.map((binding) => () => store.bindings.set(binding, undefined)),
    ...(await keptIn(verifiedIn(store), isOwn)),
    ...(await keptIn(reviewsIn(store), isOwn)),
    ...(await keptIn(preferencesIn(store, name))),
    ...(await keptIn(uploadedKnowledgeIn(store, name))),
  ];
}

async function keptIn<T>(records: Records<T>, matches: (value: T) => boolean = () => true): Promise<Remove[]> {
  return [...(await records.all())].flatMap(([key, value]) => (matches(value) ? () => records.remove(key) : []));
}
