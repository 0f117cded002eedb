import { uploadedKnowledgeIn } from '../knowledge/knowledge.js';
import { cancelSchedule, schedulesIn } from '../schedules/schedule.js';
import type { Records } from '../store/records.js';
import type { Store } from '../store/store.js';
import { verifiedIn } from './examples.js';
import { preferencesIn } from './preferences.js';
import { reviewsIn } from './reviews.js';

/** Removes what is kept under an agent's name, so that none of it passes to another agent of that name. */
export async function forgetAgent(store: Store, name: string): Promise<void> {
  for (const [id, { agent }] of await schedulesIn(store).all()) if (agent === name) await cancelSchedule(store, id);
  await removeAll(verifiedIn(store), ({ agent }) => agent === name);
  await removeAll(reviewsIn(store), ({ agent }) => agent === name);
  await removeAll(preferencesIn(store, name));
  await removeAll(uploadedKnowledgeIn(store, name));
}

async function removeAll<T>(records: Records<T>, matches: (value: T) => boolean = () => true): Promise<void> {
  for (const [key, value] of await records.all()) if (matches(value)) await records.remove(key);
}
