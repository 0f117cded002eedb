import type { webApi } from '@slack/bolt';
import { LRUCache } from 'lru-cache';
import { type Place, type Sent, Undeliverable } from '../../src/conversation/place.js';
import { hasCode } from '../platform-error.js';
import { idIn } from '../references.js';
import type { SlackApi } from './api.js';

export interface Target {
  readonly channel: string;
  readonly thread_ts?: string;
}

type Message = NonNullable<
  (webApi.ConversationsHistoryResponse | webApi.ConversationsRepliesResponse)['messages']
>[number];

type Page = webApi.WebAPICallResult & { readonly messages?: Message[] };

interface Targets {
  /** With a true channel id. */
  exact(place: Place): Promise<Target>;
  /** A message of the bot's own that is already there. */
  find(place: Place, matches: (message: Message) => boolean): Promise<Sent | undefined>;
}

/** How far back a chat is read for a message that answers nothing. */
const lookBackSeconds = 24 * 3_600;

export function slackTargets({ client, call, pages, self }: SlackApi): Targets {
  const directChats = new LRUCache<string, string>({ max: 10_000, fetchMethod: openDirectChat });

  async function openDirectChat(users: string): Promise<string | undefined> {
    try {
      return (await call('conversations.open', () => client.conversations.open({ users }))).channel?.id;
    } catch (error) {
      throw hasCode(error, 'user_not_found') ? new Undeliverable('Slack knows no such person') : error;
    }
  }

  async function exact(place: Place): Promise<Target> {
    const target = targetOf(place);
    return place.kind === 'chat' ? target : { channel: await directChats.forceFetch(target.channel) };
  }

  async function find(place: Place, matches: (message: Message) => boolean): Promise<Sent | undefined> {
    const [{ channel, thread_ts: ts }, { userId }] = await Promise.all([exact(place), self()]);
    const answered = place.kind === 'chat' ? place.replyTo?.messageId : undefined;
    const oldest = answered ?? String(Math.floor(Date.now() / 1_000) - lookBackSeconds);
    const query = { channel, oldest, include_all_metadata: true, limit: 200 };
    const wanted = (message: Message): boolean => message.user === userId && matches(message);
    const has = (page: Page): boolean => page.messages?.some(wanted) ?? false;
    const read = ts
      ? await pages('conversations.replies', (cursor) => client.conversations.replies({ ...query, ts, cursor }), has)
      : await pages('conversations.history', (cursor) => client.conversations.history({ ...query, cursor }), has);
    const messageId = read.at(-1)?.messages?.find(wanted)?.ts;
    return messageId ? { chatId: channel, messageId } : undefined;
  }

  return { exact, find };
}

/** Enough to post to: a user's id stands for the direct chat with them, which saves a call. */
export function targetOf(place: Place): Target {
  if (place.kind === 'chat') {
    // A one-to-one chat reads best without threads, unless the person started one.
    const thread_ts = place.replyTo?.rootId ?? (place.direct ? undefined : place.replyTo?.messageId);
    return { channel: place.chatId, thread_ts };
  }
  const userId = idIn(place.personId, 'slack', 'user');
  if (!userId) throw new Undeliverable(`${place.personId} is not a Slack user`);
  return { channel: userId };
}
