import type { webApi } from '@slack/bolt';
import { LRUCache } from 'lru-cache';
import { upToEntries } from '../../src/base/cache-limit.js';
import { type Destination, UndeliverableError } from '../../src/conversation/destination.js';
import type { MessageRef } from '../../src/store/payloads.js';
import { parsePlatformId } from '../shared/directory-reference.js';
import { hasPlatformCode } from '../shared/platform-error.js';
import type { SlackApi } from './api.js';

export interface SlackTarget {
  readonly channel: string;
  readonly thread_ts?: string;
}

type SlackHistoryMessage = NonNullable<
  (webApi.ConversationsHistoryResponse | webApi.ConversationsRepliesResponse)['messages']
>[number];

type SlackHistoryPage = webApi.WebAPICallResult & { readonly messages?: SlackHistoryMessage[] };

interface SlackTargetLookup {
  /** Returns the target with a real channel id, opening the direct chat if necessary. */
  resolve(destination: Destination): Promise<SlackTarget>;
  /** Finds a message that the bot has already posted. */
  findBotMessage(
    destination: Destination,
    matches: (message: SlackHistoryMessage) => boolean,
  ): Promise<MessageRef | undefined>;
}

/** How far back to search a chat for a message that is not a reply. */
const lookBackSeconds = 24 * 3_600;

export function createSlackTargetLookup({ client, call, fetchPages, botIdentity }: SlackApi): SlackTargetLookup {
  const directChats = new LRUCache<string, string>({ ...upToEntries(10_000), fetchMethod: openDirectChat });

  async function openDirectChat(users: string): Promise<string | undefined> {
    try {
      return (await call('conversations.open', () => client.conversations.open({ users }))).channel?.id;
    } catch (error) {
      throw hasPlatformCode(error, 'user_not_found') ? new UndeliverableError('Slack knows no such person') : error;
    }
  }

  async function resolve(destination: Destination): Promise<SlackTarget> {
    const target = toSlackTarget(destination);
    return destination.kind === 'chat' ? target : { channel: await directChats.forceFetch(target.channel) };
  }

  async function findBotMessage(
    destination: Destination,
    matches: (message: SlackHistoryMessage) => boolean,
  ): Promise<MessageRef | undefined> {
    const [{ channel, thread_ts: ts }, { userId }] = await Promise.all([resolve(destination), botIdentity()]);
    const repliedToId = destination.kind === 'chat' ? destination.replyTo?.messageId : undefined;
    const oldest = repliedToId ?? String(Math.floor(Date.now() / 1_000) - lookBackSeconds);
    const query = { channel, oldest, include_all_metadata: true, limit: 200 };
    const isMatch = (message: SlackHistoryMessage): boolean => message.user === userId && matches(message);
    const hasMatch = (page: SlackHistoryPage): boolean => page.messages?.some(isMatch) ?? false;
    const fetchedPages = ts
      ? await fetchPages(
          'conversations.replies',
          (cursor) => client.conversations.replies({ ...query, ts, cursor }),
          hasMatch,
        )
      : await fetchPages(
          'conversations.history',
          (cursor) => client.conversations.history({ ...query, cursor }),
          hasMatch,
        );
    const messageId = fetchedPages.at(-1)?.messages?.find(isMatch)?.ts;
    return messageId ? { chatId: channel, messageId } : undefined;
  }

  return { resolve, findBotMessage };
}

/** For posting, Slack accepts a user id in place of the direct chat's id, which saves a call. */
export function toSlackTarget(destination: Destination): SlackTarget {
  if (destination.kind === 'chat') {
    // In a direct chat, reply in a thread only if the person started one.
    const thread_ts = destination.replyTo?.rootId ?? (destination.direct ? undefined : destination.replyTo?.messageId);
    return { channel: destination.chatId, thread_ts };
  }
  const userId = parsePlatformId(destination.personId, 'slack', 'user');
  if (!userId) throw new UndeliverableError(`${destination.personId} is not a Slack user`);
  return { channel: userId };
}
