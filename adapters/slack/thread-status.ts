import type { Log } from '../../src/base/log.js';
import type { ChatAdapter } from '../shared/chat-adapter.js';
import { PlatformError } from '../shared/platform-error.js';
import { type SlackApi, slackMethodLimit } from './api.js';
import { rethrowSlackError } from './errors.js';
import { toSlackTarget } from './target.js';

const method = 'agents.sessions.setStatus';
const retryAfterMs = 3_600_000;

/**
 * Shows a status in the thread. Only apps declared as agents may do this, and no API tells whether an app is one, so we
 * try it.
 */
export function createSlackAcknowledger(
  { client, call, rateLimiter }: SlackApi,
  log: Log,
): NonNullable<ChatAdapter['acknowledge']> {
  let refusedUntil = 0;
  let hasSucceeded = false;
  return async (destination) => {
    const { channel: channel_id, thread_ts } = toSlackTarget(destination);
    if (!thread_ts || performance.now() < refusedUntil) return undefined;
    const setStatus = (status: string): Promise<unknown> =>
      client.agents.sessions.setStatus({ channel_id, thread_ts, status });
    try {
      // Set a status only while half of the rate limit is free, so that every status can also be cleared.
      if (
        !(await rateLimiter.runIfCapacity([slackMethodLimit(method)], () =>
          setStatus('processing').catch(rethrowSlackError),
        ))
      )
        return undefined;
    } catch (error) {
      if (hasSucceeded || !(error instanceof PlatformError)) throw error;
      refusedUntil = performance.now() + retryAfterMs;
      log.info({ code: error.code }, 'Threads show no status: Slack allows it only to apps with the Agents feature');
      return undefined;
    }
    hasSucceeded = true;
    return { end: async () => void (await call(method, () => setStatus('active'))) };
  };
}
