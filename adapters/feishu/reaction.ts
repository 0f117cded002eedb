import type { Log } from '../../src/log.js';
import { hasCode } from '../platform-error.js';
import type { Surface } from '../surface.js';
import type { FeishuApi } from './api.js';

/** After a refusal for want of the scope, which is optional. */
const retryAfterMs = 3_600_000;

/** The reaction says "got it", which stays true. Taking it off again would cost another metered call. */
export function feishuReaction({ client, call }: FeishuApi, log: Log): NonNullable<Surface['acknowledge']> {
  let refusedUntil = 0;
  return async ({ replyTo }) => {
    if (!replyTo || performance.now() < refusedUntil) return undefined;
    const request = { path: { message_id: replyTo.messageId }, data: { reaction_type: { emoji_type: 'Get' } } };
    try {
      await call('reactions', () => client.im.v1.messageReaction.create(request));
      return { end: async () => {} };
    } catch (error) {
      if (!hasCode(error, '99991672')) throw error;
      refusedUntil = performance.now() + retryAfterMs;
      log.info('Questions get no reaction: the app lacks the scope im:message.reactions:write_only');
      return undefined;
    }
  };
}
