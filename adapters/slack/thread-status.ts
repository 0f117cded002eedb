import type { Log } from '../../src/log.js';
import { PlatformError } from '../platform-error.js';
import type { Surface } from '../surface.js';
import { methodLimit, type SlackApi } from './api.js';
import { rethrow } from './errors.js';
import { targetOf } from './target.js';

const method = 'agents.sessions.setStatus';
const retryAfterMs = 3_600_000;

/** Only an app that is declared as an agent may set a status. No call says whether it is one, so it is tried. */
export function slackThreadStatus({ client, call, pacer }: SlackApi, log: Log): NonNullable<Surface['acknowledge']> {
  let refusedUntil = 0;
  let worked = false;
  return async (place) => {
    const { channel: channel_id, thread_ts } = targetOf(place);
    if (!thread_ts || performance.now() < refusedUntil) return undefined;
    const set = (status: string): Promise<unknown> =>
      client.agents.sessions.setStatus({ channel_id, thread_ts, status });
    try {
      // Only while half of the limit is free, which leaves room to clear each status that is set.
      if (!(await pacer.runIfRoom([methodLimit(method)], () => set('processing').catch(rethrow)))) return undefined;
    } catch (error) {
      if (worked || !(error instanceof PlatformError)) throw error;
      refusedUntil = performance.now() + retryAfterMs;
      log.info({ code: error.code }, 'Threads show no status: Slack allows it only to apps with the Agents feature');
      return undefined;
    }
    worked = true;
    return { end: async () => void (await call(method, () => set('active'))) };
  };
}
