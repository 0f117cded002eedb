import type { Directory } from '../access/directory.js';
import { digest, randomId } from '../digest.js';
import type { Channel } from './channel.js';
import type { Desk } from './desk.js';
import type { Reply } from './reply.js';
import type { CallEvent } from './turn.js';
import { leaseMs, type Worker } from './worker.js';

/** A request whose caller waits for the reply. */
export interface Call extends Pick<CallEvent, 'text' | 'sql' | 'resume'> {
  readonly via: 'cli' | 'api';
  readonly agent: string;
  /** An email address; left out, a plain member of `everyone`. */
  readonly as?: string;
  readonly thread?: string;
  readonly now?: number;
  readonly onProgress?: (reply: Reply) => void;
}

/** Callers are known by their address alone. */
export const callers: Directory = {
  person: async (id) => ({ id, email: id.includes('@') ? id : undefined, memberOf: [], outsider: false }),
  chat: () => Promise.reject(new Error('A caller is in no chat.')),
  peopleIn: async () => [],
};

export const anonymous = 'anonymous';

/** Takes a call through the same turn as a chat message, at once and in this process. */
export async function call(desk: Desk, worker: Worker, request: Call): Promise<Reply> {
  const { via, agent, text, sql, resume, as, onProgress } = request;
  const waiting = resume ? await desk.store.turns.get(resume) : undefined;
  let last: Reply | undefined;
  const hear = async (reply: Reply): Promise<undefined> => {
    if (reply.content.kind === 'progress') onProgress?.(reply);
    else last = reply;
  };
  const channel: Channel = {
    directory: callers,
    defaultAgent: () => waiting?.memory?.agent ?? agent,
    send: hear,
    update: hear,
  };

  const chatId = waiting?.event.chatId ?? chatOf(request);
  const event: CallEvent = {
    kind: 'call',
    key: randomId(),
    chatId,
    senderId: as?.toLowerCase() ?? anonymous,
    at: request.now ?? desk.now(),
    text,
    sql,
    resume,
  };
  const turn = await desk.store.turns.add({ bot: via, thread: chatId, rootId: chatId, event }, leaseMs);
  if (turn) await worker.run(turn, { ...desk, channels: new Map([...desk.channels, [via, channel]]) });
  if (!last) throw new Error('A call ended with no reply.');
  return last;
}

export function chatOf({ agent, thread }: Call): string {
  return thread === undefined ? randomId() : digest(agent, thread);
}
