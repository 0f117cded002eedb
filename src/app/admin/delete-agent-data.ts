import { openApiKeys } from '../../access/api-keys.js';
import { budget } from '../../agent/budget.js';
import { preferenceRecords } from '../../conversation/feedback/preferences.js';
import { reviewRecords } from '../../conversation/feedback/reviews.js';
import { verifiedExampleRecords } from '../../conversation/feedback/verified-examples.js';
import { cancelSchedule, scheduleRecords } from '../../conversation/schedules/schedule.js';
import { knowledgeRuleRecords, uploadedKnowledgeRecords } from '../../knowledge/knowledge.js';
import type { RecordStore } from '../../store/records.js';
import type { Store } from '../../store/store.js';

export type AgentDataKind =
  | 'knowledge'
  | 'knowledgeRules'
  | 'examples'
  | 'reviews'
  | 'schedules'
  | 'preferences'
  | 'approvals'
  | 'bindings'
  | 'keys';

type RemoveRecord = () => Promise<unknown>;

/** Removes what is kept under an agent's name, so that none of it passes to another agent of that name. */
export async function deleteAgentData(store: Store, name: string): Promise<void> {
  for (const remove of Object.values(await listAgentDataRemovers(store, name)).flat()) await remove();
  const webChats = store.webChats();
  for (const id of await webChats.listIdsForAgent(name)) await webChats.remove(id);
}

/** How many records of each kind are stored under an agent's name. Kinds with none are left out. */
export async function countAgentData(store: Store, name: string): Promise<[AgentDataKind, number][]> {
  return Object.entries(await listAgentDataRemovers(store, name)).flatMap(([kind, { length }]) =>
    length > 0 ? [[kind as AgentDataKind, length]] : [],
  );
}

/** One delete function for each record that is stored under an agent's name. */
async function listAgentDataRemovers(store: Store, name: string): Promise<Record<AgentDataKind, RemoveRecord[]>> {
  const isOwn = ({ agent }: { readonly agent: string }): boolean => agent === name;
  const schedules = [...(await scheduleRecords(store).all()).values()].filter(isOwn);
  const bindings = (await store.bindings.all()).filter(isOwn);
  const apiKeys = openApiKeys(store);
  const keys = (await apiKeys.list()).filter(({ agents }) => agents?.includes(name));
  const approvals = await store.approvals.unused(name, budget.approvalMs);
  return {
    knowledge: await listRecordRemovers(uploadedKnowledgeRecords(store, name)),
    knowledgeRules: await listRecordRemovers(knowledgeRuleRecords(store, name)),
    examples: await listRecordRemovers(verifiedExampleRecords(store), isOwn),
    reviews: await listRecordRemovers(reviewRecords(store), isOwn),
    schedules: schedules.map((schedule) => () => cancelSchedule(store, schedule.id)),
    preferences: await listRecordRemovers(preferenceRecords(store, name)),
    approvals: approvals.map((approval) => () => store.approvals.remove(approval.id)),
    bindings: bindings.map((binding) => () => store.bindings.remove(binding, name)),
    keys: keys.map((key) => () => apiKeys.removeAgent(key.id, name)),
  };
}

async function listRecordRemovers<T>(
  records: RecordStore<T>,
  matches: (value: T) => boolean = () => true,
): Promise<RemoveRecord[]> {
  return [...(await records.all())].flatMap(([key, value]) => (matches(value) ? () => records.remove(key) : []));
}
