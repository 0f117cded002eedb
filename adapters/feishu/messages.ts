import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import { type Destination, UndeliverableError } from '../../src/conversation/destination.js';
import type { MessageRef } from '../../src/store/payloads.js';
import type { PlatformRateLimit } from '../shared/delivery/rate-limiter.js';
import { parsePlatformId } from '../shared/directory-reference.js';
import { hasPlatformCode } from '../shared/platform-error.js';
import { type FeishuApi, feishuEndpointLimits } from './api.js';

export interface FeishuMessageContent {
  readonly msg_type: 'interactive' | 'text' | 'file';
  readonly content: string;
}

/** Low-level message calls, each paired with the rate limits that apply to it. */
interface FeishuMessageApi {
  post(content: FeishuMessageContent, destination: Destination, key: string): Promise<MessageRef>;
  postLimits(destination: Destination): PlatformRateLimit[];
  patch(content: string, message: MessageRef): Promise<void>;
  patchLimits(message: MessageRef): PlatformRateLimit[];
}

const noThreadsInChatCode = '230071';
const noThreadOnMessageCode = '230072';
/** The message is hidden from the bot, or is set to delete itself. */
const cannotReplyCodes = ['230050', '230111'];

const postResponseSchema = z.object({ data: z.object({ message_id: z.string(), chat_id: z.string() }) });

export function createFeishuMessageApi({ client, runMetered }: FeishuApi): FeishuMessageApi {
  const { message: api } = client.im.v1;
  const chatsWithoutThreads = new LRUCache<string, true>({ max: 5_000 });

  async function post(
    content: FeishuMessageContent,
    destination: Destination,
    uuid: string,
    threaded: boolean = true,
  ): Promise<unknown> {
    if (destination.kind === 'person') {
      const openId = parsePlatformId(destination.personId, 'feishu', 'user');
      if (!openId) throw new UndeliverableError(`${destination.personId} is not a Feishu user`);
      return api.create({ params: { receive_id_type: 'open_id' }, data: { ...content, uuid, receive_id: openId } });
    }
    const repliedTo = replyTargetId(destination);
    if (!repliedTo) {
      return api.create({
        params: { receive_id_type: 'chat_id' },
        data: { ...content, uuid, receive_id: destination.chatId },
      });
    }
    const inThread = threaded && !destination.direct && !chatsWithoutThreads.has(destination.chatId);
    try {
      return await api.reply({
        path: { message_id: repliedTo },
        data: { ...content, uuid, reply_in_thread: inThread },
      });
    } catch (error) {
      if (hasPlatformCode(error, ...cannotReplyCodes))
        return post(content, { ...destination, replyTo: undefined }, uuid);
      if (!inThread || !hasPlatformCode(error, noThreadsInChatCode, noThreadOnMessageCode)) throw error;
      if (hasPlatformCode(error, noThreadsInChatCode)) chatsWithoutThreads.set(destination.chatId, true);
      return post(content, destination, uuid, false);
    }
  }

  return {
    async post(content, destination, key) {
      const { data } = postResponseSchema.parse(await runMetered(() => post(content, destination, key)));
      return { chatId: data.chat_id, messageId: data.message_id };
    },
    postLimits: (destination) => [
      {
        key: `chat:${destination.kind === 'chat' ? destination.chatId : destination.personId}`,
        calls: 5,
        perMs: 1_000,
      },
      ...feishuEndpointLimits(replyTargetId(destination) ? 'reply' : 'create'),
    ],
    async patch(content, { messageId }) {
      await runMetered(() => api.patch({ path: { message_id: messageId }, data: { content } }));
    },
    patchLimits: ({ messageId }) => [
      { key: `message:${messageId}`, calls: 5, perMs: 1_000 },
      ...feishuEndpointLimits('patch'),
    ],
  };
}

/** In a direct chat, reply in a thread only if the person started one. */
function replyTargetId(destination: Destination): string | undefined {
  return destination.kind === 'chat' && (!destination.direct || destination.replyTo?.rootId)
    ? destination.replyTo?.messageId
    : undefined;
}
