import { setTimeout as sleep } from 'node:timers/promises';
import type { Log } from '../src/log.js';
import { failedWith } from './platform-error.js';
import type { Surface } from './surface.js';

/** Opens a link and resolves once events can arrive. It calls `lost` when the link dies, and closes it when `closed` aborts. */
export type Connect = (closed: AbortSignal, lost: () => void) => Promise<void>;

const triesAtStart = 3;
const longestPauseMs = 15_000;
/** A link that lasted this long was healthy, so its successor is opened with no pause. */
const steadyMs = 5_000;

/**
 * Keeps one link open for as long as the bot runs. Neither SDK's own reconnecting is used: Feishu's waits
 * up to two minutes and gives up on "system busy", and Slack's ends in an unhandled rejection when offline.
 */
export function keepConnected(
  connect: Connect,
  timeoutMs: number,
  log: Log,
): Pick<Surface, 'start' | 'stop' | 'connected'> {
  let running: AbortController | undefined;
  let link: AbortController | undefined;
  let up = false;

  async function start(): Promise<void> {
    close();
    running = new AbortController();
    const { signal } = running;
    for (let tries = 1; ; tries++) {
      try {
        return await open(signal, 0);
      } catch (error) {
        if (tries === triesAtStart || signal.aborted || failedWith(error, 'credentials')) throw error;
        await sleep(pauseMs(tries), undefined, { signal });
      }
    }
  }

  function close(): void {
    up = false;
    running?.abort();
    link?.abort();
  }

  async function open(stopped: AbortSignal, failures: number): Promise<void> {
    const attempt = new AbortController();
    link = attempt;
    const ended = new Promise<never>((_resolve, reject) => {
      attempt.signal.addEventListener('abort', () => reject(new Error('The connection closed before it was ready')));
    });
    // Signing in, asking for an address and the handshake come one after another.
    const timer = setTimeout(() => attempt.abort(), 3 * timeoutMs);
    try {
      await Promise.race([connect(attempt.signal, () => queueMicrotask(() => attempt.abort())), ended]);
    } catch (error) {
      attempt.abort();
      throw error;
    } finally {
      clearTimeout(timer);
    }
    up = !attempt.signal.aborted;
    const openedAt = performance.now();
    ended.catch(() => {
      if (stopped.aborted) return;
      up = false;
      log.warn('Connection lost; reconnecting');
      return reopen(stopped, performance.now() - openedAt > steadyMs ? 0 : failures + 1);
    });
  }

  async function reopen(stopped: AbortSignal, earlierFailures: number): Promise<void> {
    for (let failures = earlierFailures; !stopped.aborted; failures++) {
      try {
        await sleep(pauseMs(failures), undefined, { signal: stopped });
        await open(stopped, failures);
        return log.info('Reconnected');
      } catch (err) {
        if (!stopped.aborted) log.warn({ err }, 'Could not reconnect');
      }
    }
  }

  return { start, stop: async () => close(), connected: () => up };
}

function pauseMs(failures: number): number {
  return Math.min(longestPauseMs, 100 * (2 ** failures - 1)) * (0.75 + Math.random() / 4);
}
