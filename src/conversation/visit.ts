import type { AuditRecord } from '../access/audit-record.js';
import type { Identified } from '../access/people.js';
import { isAmong } from '../access/person.js';
import type { Keepsakes } from '../agent/context.js';
import type { State } from '../agent/state.js';
import { randomId } from '../digest.js';
import type { Language } from '../language.js';
import { ourFault, Problem, type ProblemCode } from '../problem.js';
import type { Desk } from './desk.js';
import type { ChatPlace, Letter, SendLetter } from './letter.js';
import type { Memory } from './memory.js';
import type { Progress } from './progress.js';
import type { Action, NoticeTopic, Reply } from './reply.js';
import type { Turn } from './turn.js';

export interface Running {
  readonly signal: AbortSignal;
  readonly progress: Progress;
}

/** A turn, with who it is for and where its answer belongs. */
export interface Visit extends Identified, Running {
  readonly desk: Desk;
  readonly turn: Turn;
  readonly place: ChatPlace;
  readonly language: Language;
}

/** All that a turn leaves behind. It is stored at once, before anything is sent. */
export interface Ending {
  readonly letters: readonly Letter[];
  readonly state?: State;
  readonly memory?: Memory;
  readonly kept?: Partial<Keepsakes>;
  readonly audit?: AuditRecord;
}

export const silence: Ending = { letters: [] };

export function replyOf(
  { turn, language }: Pick<Visit, 'turn' | 'language'>,
  content: Reply['content'],
  actions: readonly Action[] = [],
): Reply {
  return { id: `${turn.id}.${randomId().slice(0, 8)}`, traceId: turn.id, language, content, actions };
}

/** The turn's one message, where it was asked. */
export function mainLetter({ turn, place }: Pick<Visit, 'turn' | 'place'>, reply: Reply): SendLetter {
  return { kind: 'send', bot: turn.bot, about: turn.id, place, reply, main: true };
}

/** The reply goes to the asker alone, and where they asked gets a note with no data in it. */
export function privateLetters(visit: Visit, reply: Reply): Letter[] {
  const { bot, id, event } = visit.turn;
  const note = (topic: NoticeTopic): Reply => replyOf(visit, { kind: 'notice', topic });
  const letter: SendLetter = {
    kind: 'send',
    bot,
    about: id,
    place: { kind: 'person', personId: event.senderId },
    reply,
  };
  return [
    {
      kind: 'aside',
      private: letter,
      note: mainLetter(visit, note('sent_privately')),
      ifUnreached: note('unreachable_privately'),
    },
  ];
}

/** Ends a turn with one message that holds no data. */
export function say(
  visit: Visit,
  content: Reply['content'],
  audit: Partial<AuditRecord> & { action: string },
  actions?: readonly Action[],
): Ending {
  const outcome = content.kind === 'failure' ? content.code : content.kind === 'notice' ? content.topic : content.kind;
  return {
    letters: [mainLetter(visit, replyOf(visit, content, actions))],
    audit: auditOf(visit, { outcome, ...audit }),
  };
}

export function auditOf(
  { turn, identity, place }: Visit,
  record: Partial<AuditRecord> & Pick<AuditRecord, 'action' | 'outcome'>,
): AuditRecord {
  return {
    traceId: turn.id,
    person: turn.event.senderId,
    email: identity.email,
    apiKey: turn.event.kind === 'call' ? turn.event.apiKey : undefined,
    bot: turn.bot,
    chatId: place.chatId,
    ...record,
  };
}

export function nameOf({ identity, turn }: Visit): string {
  return identity.name ?? identity.email ?? turn.event.senderId;
}

export function isAdmin({ identity, desk }: Visit): boolean {
  return isAmong(identity, desk.workspace.config().admins);
}

export function requireAdmin(visit: Visit): void {
  if (!isAdmin(visit)) throw new Problem('not_admin', 'Only an admin can do that.');
}

/** Ends a turn with a failure that was met before any data was touched. */
export function refuse(visit: Visit, error: unknown, actions?: readonly Action[]): Ending {
  const { code, message } = error instanceof Problem ? error : ourFault();
  const { event } = visit.turn;
  const question = 'text' in event ? event.text : undefined;
  return say(
    visit,
    { kind: 'failure', code, message, contacts: contactsFor(visit, code) },
    { action: 'ask', question },
    actions,
  );
}

const mendedByAdmins: readonly ProblemCode[] = [
  'unbound',
  'no_grant',
  'forbidden',
  'metrics_only',
  'masked_column',
  'blocked_topic',
  'token_budget',
  'not_admin',
  'parent_hidden',
];

/** Whom to ask. A platform id means nothing to a reader, so only addresses and group names are given. */
export function contactsFor({ desk }: Visit, code: ProblemCode): string[] | undefined {
  return mendedByAdmins.includes(code)
    ? desk.workspace
        .config()
        .admins.filter((admin) => !admin.includes(':'))
        .slice(0, 3)
    : undefined;
}
