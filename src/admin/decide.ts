import type { Desk } from '../conversation/desk.js';
import { startProgress } from '../conversation/progress.js';
import { onVerdict } from '../conversation/resume.js';
import type { Turn } from '../conversation/turn.js';
import { randomId } from '../digest.js';
import { refusal } from './refusal.js';
import type { Standing } from './standing.js';

/** Decides a request exactly as a click on its card would: by the same rules, and with the same letters after it. */
export async function decide(
  desk: Desk,
  { identity }: Standing,
  id: string,
  verdict: 'approved' | 'rejected' | 'changes',
  comment?: string,
): Promise<void> {
  const [turnId, at] = [randomId(), desk.now()];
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
  const running = { signal: new AbortController().signal, progress: startProgress(desk, turn) };
  const place = { kind: 'chat', chatId: '', direct: true } as const;
  const visit = { desk, turn, identity, uncertain: false, place, language: desk.workspace.config().locale, ...running };
  const { letters, audit } = await onVerdict(visit, id, verdict, comment);

  const next = letters.flatMap((letter) => (letter.kind === 'enqueue' ? [letter.turn] : []));
  await desk.store.together(async (store) => {
    for (const each of next) await store.turns.add(each);
    if (audit) await store.audit.append(audit);
  });
  for (const { thread } of next) desk.wake(thread);
  if (audit?.outcome !== verdict) throw refusal(audit?.outcome === 'not_approver' ? 'not_yours' : 'too_late');
}
