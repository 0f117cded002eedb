import type { Directory } from '../../access/people/directory.js';
import type { IdentityLookup, PeopleService } from '../../access/people/people.js';
import { digest, randomId } from '../../base/digest.js';
import { Problem } from '../../base/problem.js';
import { parseChatCommand } from '../../matcher/commands.js';
import { LeaseLostError } from '../../store/turns.js';
import type { BotChannel, BotChannels } from '../bot-channel.js';
import { requireChannel } from '../bot-channel.js';
import type { ConversationConfig } from '../conversation-config.js';
import type { ConversationStore } from '../conversation-store.js';
import type { Reply } from '../reply.js';
import type { Services } from '../services.js';
import type { CallEvent } from '../turn.js';
import { leaseMs } from '../worker/leases.js';
import type { TurnWorker } from '../worker/worker.js';

/** A request whose caller waits for the reply. */
export interface CallRequest extends Pick<CallEvent, 'text' | 'sql' | 'query' | 'intent' | 'resume' | 'apiKey'> {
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

/** A directory that knows only a caller's email address. */
const emailOnlyDirectory: Directory = {
  person: async (id) => ({ id, email: id.includes('@') ? id : undefined, memberOf: [], outsider: false }),
  chat: () => Promise.reject(new Error('A caller is in no chat.')),
  resolveReference: async () => [],
};

interface CallerServices {
  readonly getConfig: () => ConversationConfig;
  readonly people: PeopleService;
  readonly channels: BotChannels;
  readonly hasLeftCompany: (email: string) => Promise<boolean>;
}

/** Takes a call through the same turn as a chat message, at once and in this process. */
export async function runCall(services: Services, worker: TurnWorker, request: CallRequest): Promise<Reply> {
  const { via, text, sql, query, resume, onProgress, signal } = request;
  if (via !== 'cli' && /bind$/.test(parseChatCommand(text) ?? '')) throw new Problem('call_cannot_bind');
  const waiting = resume ? await findPendingCall(services.store, request, resume) : undefined;
  const chatId = waiting?.chatId ?? callChatId(request);
  let last: Reply | undefined;
  const receiveReply = async (reply: Reply): Promise<undefined> => {
    if (reply.content.kind === 'progress') onProgress?.(reply);
    else last = reply;
  };
  const channel: BotChannel = {
    directory: callerDirectory(services, via),
    defaultAgent: () => agentFromChatId(chatId),
    send: receiveReply,
    update: receiveReply,
    download: () => Promise.reject(new Error('A call has no files.')),
  };

  const event: CallEvent = {
    kind: 'call',
    key: randomId(),
    chatId,
    senderId: callerId(request),
    at: request.now ?? services.now(),
    text,
    sql,
    query,
    // The reply to a clarification must not turn a request for SQL into one that runs it.
    intent: request.intent ?? waiting?.intent,
    resume,
    apiKey: request.apiKey,
  };
  const turn = await services.store.turns.add({ bot: via, thread: digest(chatId), rootId: chatId, event }, leaseMs);
  if (!turn) throw new Error('A call was not stored.');
  const stop = (): void =>
    void worker
      .stop(turn.thread, event.senderId, turn.id)
      .catch((error: unknown) => services.log.warn({ err: error, traceId: turn.id }, 'A call could not be stopped'));
  signal?.addEventListener('abort', stop);
  await worker
    .run(
      { ...turn, stopped: signal?.aborted ?? false },
      { ...services, channels: new Map([...services.channels, [via, channel]]) },
    )
    .catch((error: unknown) => {
      throw error instanceof LeaseLostError ? new Problem('shutting_down') : error;
    })
    .finally(() => signal?.removeEventListener('abort', stop));
  if (!last) throw new Error('A call ended with no reply.');
  return last;
}

export function identifyCaller(
  services: CallerServices,
  request: Pick<CallRequest, 'via' | 'as'>,
): Promise<IdentityLookup> {
  return services.people.identify(
    { bot: request.via, directory: callerDirectory(services, request.via) },
    callerId(request),
  );
}

export function callerId({ as }: Pick<CallRequest, 'as'>): string {
  return as?.toLowerCase() ?? 'anonymous';
}

/**
 * The id starts with the agent's name, so a resumed turn keeps its agent. People share a thread only on the command
 * line.
 */
export function callChatId(request: CallRequest): string {
  const { via, agent, thread } = request;
  return `${agent}:${thread === undefined ? randomId() : digest(thread, via !== 'cli' && callerId(request))}`;
}

function agentFromChatId(chatId: string): string {
  return chatId.slice(0, chatId.lastIndexOf(':'));
}

async function findPendingCall(
  store: ConversationStore,
  request: CallRequest,
  id: string,
): Promise<CallEvent | undefined> {
  const { bot, event } = (await store.turns.get(id)) ?? {};
  // Any other id is refused by the turn itself, which leaves a record of the attempt.
  if (bot !== request.via || event?.kind !== 'call' || event.senderId !== callerId(request)) return undefined;
  if (request.agents && !request.agents.includes(agentFromChatId(event.chatId))) throw new Problem('nothing_waiting');
  return event;
}

/**
 * On the server, a caller also gets the groups of the chat accounts with the same email address. A platform is asked
 * only if grants or approvals depend on it. Then the look-up must succeed, because missing groups would make totals too
 * low without any warning.
 */
function callerDirectory(services: CallerServices, via: CallRequest['via']): Directory {
  const { getConfig, people } = services;
  const person: Directory['person'] = async (email) => {
    if (await services.hasLeftCompany(email)) return { id: email, email, memberOf: [], outsider: true };
    if (via === 'mcp') return emailOnlyDirectory.person(email);
    const { bots, groups, agents } = getConfig();
    const rules = Object.values(agents).map(({ access, approval }) => [access, approval.approvers]);
    const named = JSON.stringify([rules, await people.expandGroups(Object.keys(groups))]);
    const asked = Object.entries(bots).filter(
      ([, { platform }]) => named.includes(`"${platform}:`) || /:user\.(id|name)/.test(named),
    );
    const found = await Promise.all(
      asked.map(async ([bot]) => {
        const { directory } = requireChannel(services.channels, bot);
        return Promise.all((await directory.resolveReference(email)).map((id) => directory.person(id)));
      }),
    );
    const accounts = found.flat().filter(({ outsider }) => !outsider);
    const memberOf = accounts.flatMap((account) => [account.id, ...account.memberOf]);
    return { id: email, ...accounts[0], email, memberOf, outsider: false };
  };
  return via === 'cli' ? emailOnlyDirectory : { ...emailOnlyDirectory, person };
}
