import type { PeopleService } from '../../access/people/people.js';
import { randomId } from '../../base/digest.js';
import type { Log } from '../../base/log.js';
import { recordDecision } from '../../conversation/approvals/on-decision.js';
import type { BotChannels } from '../../conversation/bot-channel.js';
import type { ConversationStore } from '../../conversation/conversation-store.js';
import { startProgress } from '../../conversation/delivery/progress.js';
import type { Turn } from '../../conversation/turn.js';
import type { Config } from '../config/config.js';
import type { ConsoleRole } from './console-role.js';
import { formError } from './form-error.js';

export interface DecideApprovalServices {
  readonly getConfig: () => Config;
  readonly store: ConversationStore;
  readonly people: PeopleService;
  readonly channels: BotChannels;
  readonly wake: (thread: string) => void;
  readonly now: () => number;
  readonly log: Log;
}

/**
 * Decides an approval request like a click on its card: the same rules apply and the same follow-up turns are queued.
 */
export async function decideApproval(
  services: DecideApprovalServices,
  { identity }: ConsoleRole,
  id: string,
  verdict: 'approved' | 'rejected' | 'changes',
  comment?: string,
): Promise<void> {
  const [turnId, at] = [randomId(), services.now()];
  const turn: Turn = {
    id: turnId,
    bot: 'console',
    thread: turnId,
    event: { kind: 'click', key: turnId, chatId: '', senderId: identity.id, at, messageId: '', value: verdict },
    seq: 0,
    status: 'done',
    lease: '',
    attempts: 1,
    stopped: false,
    createdAt: at,
  };
  const running = { signal: new AbortController().signal, progress: startProgress(services, turn) };
  const destination = { kind: 'chat', chatId: '', direct: true } as const;
  const context = {
    turn,
    identity,
    uncertain: false,
    place: destination,
    language: services.getConfig().locale,
    ...running,
  };
  const { outboxItems, audit } = await recordDecision(services, context, id, verdict, comment);

  const next = outboxItems.flatMap((item) => (item.kind === 'enqueue' ? [item.turn] : []));
  await services.store.transaction(async (store) => {
    for (const each of next) await store.turns.add(each);
    await store.audit.append(audit);
  });
  for (const { thread } of next) services.wake(thread);
  if (audit.outcome !== verdict) throw formError(audit.outcome === 'not_approver' ? 'not_yours' : 'too_late');
}
