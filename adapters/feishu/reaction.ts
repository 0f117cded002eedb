import type { Log } from '../../src/base/log.js';
import type { ChatAdapter } from '../shared/chat-adapter.js';
import { hasPlatformCode } from '../shared/platform-error.js';
import type { FeishuApi } from './api.js';
import { missingScopeCode } from './errors.js';

/** How long to stop trying after Feishu reports that the optional reaction scope is missing. */
const retryAfterMs = 3_600_000;

/** Adds a "got it" reaction. It is never removed, because that would cost another call from the quota. */
export function createFeishuAcknowledger(
  { client, call }: FeishuApi,
  log: Log,
): NonNullable<ChatAdapter['acknowledge']> {
  let refusedUntil = 0;
  return async ({ replyTo }) => {
    if (!replyTo || performance.now() < refusedUntil) return undefined;
    const request = { path: { message_id: replyTo.messageId }, data: { reaction_type: { emoji_type: 'Get' } } };
    try {
      await call('reactions', () => client.im.v1.messageReaction.create(request));
      return { end: async () => {} };
    } catch (error) {
      if (!hasPlatformCode(error, missingScopeCode)) throw error;
      refusedUntil = performance.now() + retryAfterMs;
      log.info('Questions get no reaction: the app lacks the scope im:message.reactions:write_only');
      return undefined;
    }
  };
}
