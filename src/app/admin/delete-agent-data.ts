import { openApiKeys } from '../../access/api-keys.js';
import { budget } from '../../agent/budget.js';
import { preferenceRecords } from '../../conversation/feedback/preferences.js';
import { reviewRecords } from '../../conversation/feedback/reviews.js';
import { verifiedExampleRecords } from '../../conversation/feedback/verified-examples.js';
import { cancelSchedule, scheduleRecords } from '../../conversation/schedules/schedule.js';
import { knowledgeRuleRecords, uploadedKnowledgeRecords } from '../../knowledge/knowledge.js';
import type { RecordStore } from '../../store/records.js';
import type { Store } from '../../store/store.js';

type RemoveRecord = () => Promise<unknown>;

/** Removes what is kept under an agent's name, so that none of it passes to another agent of that name. */
export async function deleteAgentData(store: Store, name: string): Promise<void> {
  for (const remove of await listAgentDataRemovers(store, name)) await remove();
}

/** One delete function for each record that is stored under an agent's name. */
export async function listAgentDataRemovers(store: Store, name: string): Promise<RemoveRecord[]> {
  const isOwn = ({ agent }: { readonly agent: string }): boolean => agent === name;
  const schedules = [...(await scheduleRecords(store).all()).values()].filter(isOwn);
  const bindings = (await store.bindings.all()).filter(isOwn);
  const apiKeys = openApiKeys(store);
  const keys = (await apiKeys.list()).filter(({ agents }) => agents?.includes(name));
  const approvals = await store.approvals.unused(name, budget.approvalMs);
  return [
    ...keys.map((key) => () => apiKeys.removeAgent(key.id, name)),
    ...approvals.map((approval) => () => store.approvals.remove(approval.id)),
    ...schedules.map((schedule) => () => cancelSchedule(store, schedule.id)),
    ...bindings.map((binding) => () => store.bindings.remove(binding, name)),
    ...(await listRecordRemovers(verifiedExampleRecords(store), isOwn)),
    ...(await listRecordRemovers(reviewRecords(store), isOwn)),
    ...(await listRecordRemovers(preferenceRecords(store, name))),
    ...(await listRecordRemovers(knowledgeRuleRecords(store, name))),
    ...(await listRecordRemovers(uploadedKnowledgeRecords(store, name))),
  ];
}

async function listRecordRemovers<T>(
  records: RecordStore<T>,
  matches: (value: T) => boolean = () => true,
): Promise<RemoveRecord[]> {
  return [...(await records.all())].flatMap(([key, value]) => (matches(value) ? () => records.remove(key) : []));
}
