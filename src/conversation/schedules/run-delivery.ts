import type { AuditRecord } from '../../access/audit-record.js';
import { dayMs } from '../../text/periods/wall-clock-time.js';
import type { ConversationStore } from '../conversation-store.js';
import type { ScheduledRun } from '../delivery/outbox-item.js';
import { createPostTurn } from '../delivery/post-turn.js';
import type { TurnResult } from '../turn-context.js';
import { type Schedule, scheduleRecords } from './schedule.js';

/** Moves a run's audit record to its card, so that it is written only once it is known whether the card arrived. */
export function auditAfterDelivery(result: TurnResult, { id }: Schedule): TurnResult {
  const { audit, outboxItems } = result;
  const [first, ...others] = outboxItems;
  if (!audit || (first?.kind !== 'send' && first?.kind !== 'private_reply')) return result;
  return {
    ...result,
    outboxItems: [{ ...first, scheduledRun: { scheduleId: id, audit } }, ...others],
    isAuditedLater: true,
  };
}

/** Audits a run. If its card did not arrive, marks the schedule and tells its owner, at most once a day. */
export async function recordRunDelivery(
  store: ConversationStore,
  { scheduleId, audit }: ScheduledRun,
  delivered: boolean,
  now: number,
): Promise<void> {
  const record: AuditRecord = delivered ? audit : { ...audit, outcome: 'undelivered' };
  await store.audit.append(record);
  const stored = await scheduleRecords(store).getVersioned(scheduleId);
  if (!stored) return;
  const { value: schedule, revision } = stored;
  if ((schedule.undelivered ?? false) === delivered)
    await scheduleRecords(store).replace(scheduleId, { ...schedule, undelivered: !delivered }, revision);
  if (delivered) return;

  const key = `undelivered ${scheduleId} ${Math.floor(now / dayMs)}`;
  const reply = {
    content: { kind: 'notice', topic: 'undelivered', schedule },
    language: schedule.language,
    actions: [{ kind: 'unschedule', id: scheduleId }],
  } as const;
  await store.turns.add(createPostTurn({ key, at: now, bot: schedule.bot, personId: schedule.owner.id, reply }));
}
