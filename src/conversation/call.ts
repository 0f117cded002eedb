import type { Directory } from '../access/directory.js';
import { hasLeft } from '../access/leavers.js';
import type { Identified } from '../access/people.js';
import { digest, randomId } from '../digest.js';
import { Problem } from '../problem.js';
import { LeaseLost } from '../store/turns.js';
import type { Channel } from './channel.js';
import { commandIn } from './command.js';
import { channelOf, type Desk } from './desk.js';
import { leaseMs } from './leases.js';
import type { Reply } from './reply.js';
import type { CallEvent } from './turn.js';
import type { Worker } from './worker.js';

/** A request whose caller waits for the reply. */
export interface Call extends Pick<CallEvent, 'text' | 'sql' | 'query' | 'errand' | 'resume' | 'apiKey'> {
  /** `api` is the server, MCP over HTTP included; `mcp` is MCP over standard input and output. */
  readonly via: 'cli' | 'api' | 'mcp';
  readonly agent: string;
  /** The only agents whose waiting turns it may resume; left out, any. */
  readonly agents?: readonly string[];
  /** An email address; left out, a plain member of `everyone`. */
  readonly as?: string;
  readonly thread?: string;
  readonly now?: number;
  readonly onProgress?: (reply: Reply) => void;
  /** Stops the turn. */
  readonly signal?: AbortSignal;
}

/** Callers as they are known by their address alone. */
const callers: Directory = {
  person: async (id) => ({ id, email: id.includes('@') ? id : undefined, memberOf: [], outsider: false }),
  chat: () => Promise.reject(new Error('A caller is in no chat.')),
  peopleIn: async () => [],
};

/** Takes a call through the same turn as a chat message, at once and in this process. */
export async function call(desk: Desk, worker: Worker, request: Call): Promise<Reply> {
  const { via, text, sql, query, resume, onProgress, signal } = request;
  if (via !== 'cli' && /bind$/.test(commandIn(text) ?? ''))
    throw new Problem('bad_request', 'A call is in no chat that could be bound; name its agent instead.');
  const waiting = resume ? await waitingFor(desk, request, resume) : undefined;
  const chatId = waiting?.chatId ?? chatOf(request);
  let last: Reply | undefined;
  const hear = async (reply: Reply): Promise<undefined> => {
    if (reply.content.kind === 'progress') onProgress?.(reply);
    else last = reply;
  };
  const channel: Channel = {
    directory: directoryFor(desk, via),
    defaultAgent: () => agentIn(chatId),
    send: hear,
    update: hear,
    download: () => Promise.reject(new Error('A call has no files.')),
  };

  const event: CallEvent = {
    kind: 'call',
    key: randomId(),
    chatId,
    senderId: senderOf(request),
    at: request.now ?? desk.now(),
    text,
    sql,
    query,
    // The reply to a clarification must not turn a request for SQL into one that runs it.
    errand: request.errand ?? waiting?.errand,
    resume,
    apiKey: request.apiKey,
  };
  const turn = await desk.store.turns.add({ bot: via, thread: digest(chatId), rootId: chatId, event }, leaseMs);
  if (!turn) throw new Error('A call was not stored.');
  const stop = (): void =>
    void worker
      .stop(turn.thread, event.senderId, turn.id)
      .catch((error: unknown) => desk.log.warn({ err: error, traceId: turn.id }, 'A call could not be stopped'));
  signal?.addEventListener('abort', stop);
  await worker
    .run(
      { ...turn, stopped: signal?.aborted ?? false },
      { ...desk, channels: new Map([...desk.channels, [via, channel]]) },
    )
    .catch((error: unknown) => {
      throw error instanceof LeaseLost ? new Problem('overloaded', 'The server is shutting down.') : error;
    })
    .finally(() => signal?.removeEventListener('abort', stop));
  if (!last) throw new Error('A call ended with no reply.');
  return last;
}

export function identifyCaller(desk: Desk, request: Pick<Call, 'via' | 'as'>): Promise<Identified> {
  return desk.people.identify({ bot: request.via, directory: directoryFor(desk, request.via) }, senderOf(request));
}

export function senderOf({ as }: Pick<Call, 'as'>): string {
  return as?.toLowerCase() ?? 'anonymous';
}

/** It begins with the agent, which a resumed turn thereby keeps. Only on the command line do people share a thread. */
export function chatOf(request: Call): string {
  const { via, agent, thread } = request;
  return `${agent}:${thread === undefined ? randomId() : digest(thread, via !== 'cli' && senderOf(request))}`;
}

function agentIn(chatId: string): string {
  return chatId.slice(0, chatId.lastIndexOf(':'));
}

async function waitingFor({ store }: Desk, request: Call, id: string): Promise<CallEvent | undefined> {
  const { bot, event } = (await store.turns.get(id)) ?? {};
  // Any other id is refused by the turn itself, which leaves a record of the attempt.
  if (bot !== request.via || event?.kind !== 'call' || event.senderId !== senderOf(request)) return undefined;
  if (request.agents && !request.agents.includes(agentIn(event.chatId)))
    throw new Problem('expired', 'Nothing with that id is waiting for you.');
  return event;
}

/**
 * On the server, a caller is also who the bots' directories know under that address. A platform is asked only if
 * grants or approvals depend on it, and then it has to answer: with too few groups, totals would be silently short.
 */
function directoryFor(desk: Desk, via: Call['via']): Directory {
  const { workspace, people } = desk;
  const person: Directory['person'] = async (email) => {
    if (await hasLeft(desk, email)) return { id: email, email, memberOf: [], outsider: true };
    if (via === 'mcp') return callers.person(email);
    const { bots, groups, agents } = workspace.config();
    const rules = Object.values(agents).map(({ access, approval }) => [access, approval.approvers]);
    const named = JSON.stringify([rules, await people.expand(Object.keys(groups))]);
    const asked = Object.entries(bots).filter(
      ([, { platform }]) => named.includes(`"${platform}:`) || /:user\.(id|name)/.test(named),
    );
    const found = await Promise.all(
      asked.map(async ([bot]) => {
        const { directory } = channelOf(desk, bot);
        return Promise.all((await directory.peopleIn(email)).map((id) => directory.person(id)));
      }),
    );
    const accounts = found.flat().filter(({ outsider }) => !outsider);
    const memberOf = accounts.flatMap((account) => [account.id, ...account.memberOf]);
    return { id: email, ...accounts[0], email, memberOf, outsider: false };
  };
  return via === 'cli' ? callers : { ...callers, person };
}
