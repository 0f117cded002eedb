import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import { type Place, type Sent, Undeliverable } from '../../src/conversation/place.js';
import type { Limit } from '../pacer.js';
import { hasCode } from '../platform-error.js';
import { idIn } from '../references.js';
import { endpointLimits, type FeishuApi } from './api.js';

export interface Content {
  readonly msg_type: 'interactive' | 'text' | 'file';
  readonly content: string;
}

/** Single calls, each with the limits it counts against. */
interface Messages {
  post(content: Content, place: Place, key: string): Promise<Sent>;
  postLimits(place: Place): Limit[];
  patch(content: string, message: Sent): Promise<void>;
  patchLimits(message: Sent): Limit[];
}

const noThreadsInChat = '230071';
const noThreadOnMessage = '230072';
/** The message is hidden from the bot, or is set to delete itself. */
const unquotable = ['230050', '230111'];

const posted = z.object({ data: z.object({ message_id: z.string(), chat_id: z.string() }) });

export function feishuMessages({ client, metered }: FeishuApi): Messages {
  const { message: api } = client.im.v1;
  const threadless = new LRUCache<string, true>({ max: 5_000 });

  async function post(content: Content, place: Place, uuid: string, threaded: boolean = true): Promise<unknown> {
    if (place.kind === 'person') {
      const openId = idIn(place.personId, 'feishu', 'user');
      if (!openId) throw new Undeliverable(`${place.personId} is not a Feishu user`);
      return api.create({ params: { receive_id_type: 'open_id' }, data: { ...content, uuid, receive_id: openId } });
    }
    const repliedTo = repliedToIn(place);
    if (!repliedTo) {
      return api.create({
        params: { receive_id_type: 'chat_id' },
        data: { ...content, uuid, receive_id: place.chatId },
      });
    }
    const inThread = threaded && !place.direct && !threadless.has(place.chatId);
    try {
      return await api.reply({
        path: { message_id: repliedTo },
        data: { ...content, uuid, reply_in_thread: inThread },
      });
    } catch (error) {
      if (hasCode(error, ...unquotable)) return post(content, { ...place, replyTo: undefined }, uuid);
      if (!inThread || !hasCode(error, noThreadsInChat, noThreadOnMessage)) throw error;
      if (hasCode(error, noThreadsInChat)) threadless.set(place.chatId, true);
      return post(content, place, uuid, false);
    }
  }

  return {
    async post(content, place, key) {
      const { data } = posted.parse(await metered(() => post(content, place, key)));
      return { chatId: data.chat_id, messageId: data.message_id };
    },
    postLimits: (place) => [
      { key: `chat:${place.kind === 'chat' ? place.chatId : place.personId}`, calls: 5, perMs: 1_000 },
      ...endpointLimits(repliedToIn(place) ? 'reply' : 'create'),
    ],
    async patch(content, { messageId }) {
      await metered(() => api.patch({ path: { message_id: messageId }, data: { content } }));
    },
    patchLimits: ({ messageId }) => [
      { key: `message:${messageId}`, calls: 5, perMs: 1_000 },
      ...endpointLimits('patch'),
    ],
  };
}

/** A one-to-one chat reads best without threads, unless the person started one. */
function repliedToIn(place: Place): string | undefined {
  return place.kind === 'chat' && (!place.direct || place.replyTo?.rootId) ? place.replyTo?.messageId : undefined;
}
