import { setTimeout as sleep } from 'node:timers/promises';
import { halfJitterGenerator } from 'cockatiel';
import type { Log } from '../../../src/base/log.js';
import type { ChatAdapter } from '../chat-adapter.js';
import { isPlatformFailure } from '../platform-error.js';

/**
 * Opens a connection and resolves once events can arrive. Calls `onLost` when the connection drops, and closes it when
 * `closed` aborts.
 */
export type OpenConnection = (closed: AbortSignal, onLost: () => void) => Promise<void>;

const maxStartAttempts = 3;
const reconnectBackoff = { generator: halfJitterGenerator, initialDelay: 100, exponent: 2, maxDelay: 15_000 };
/** A connection that lasted this long counts as healthy, so the next one is opened without delay. */
const stableConnectionMs = 5_000;

/**
 * Keeps one connection open while the bot runs. The SDKs' own reconnection is not used: Feishu's waits up to two
 * minutes and gives up on "system busy", and Slack's causes an unhandled rejection when offline.
 */
export function keepConnected(
  connect: OpenConnection,
  timeoutMs: number,
  log: Log,
): Pick<ChatAdapter, 'start' | 'stop' | 'connected' | 'connectionError'> {
  let running: AbortController | undefined;
  let connection: AbortController | undefined;
  let isConnected = false;
  let lastError: unknown;

  async function start(): Promise<void> {
    close();
    running = new AbortController();
    const { signal } = running;
    for (let tries = 1; ; tries++) {
      try {
        return await open(signal, 0);
      } catch (error) {
        if (tries === maxStartAttempts || signal.aborted || isPlatformFailure(error, 'credentials')) throw error;
        await sleep(reconnectDelayMs(tries), undefined, { signal });
      }
    }
  }

  function close(): void {
    isConnected = false;
    running?.abort();
    connection?.abort();
  }

  async function open(stopped: AbortSignal, failures: number): Promise<void> {
    const attempt = new AbortController();
    connection = attempt;
    const ended = new Promise<never>((_resolve, reject) => {
      attempt.signal.addEventListener('abort', () => reject(new Error('The connection closed before it was ready')));
    });
    // Allow for three calls in sequence: authentication, fetching the socket URL, and the handshake.
    const timer = setTimeout(() => attempt.abort(), 3 * timeoutMs);
    try {
      await Promise.race([connect(attempt.signal, () => queueMicrotask(() => attempt.abort())), ended]);
    } catch (error) {
      lastError = error;
      attempt.abort();
      throw error;
    } finally {
      clearTimeout(timer);
    }
    lastError = undefined;
    isConnected = !attempt.signal.aborted;
    const openedAt = performance.now();
    ended.catch(() => {
      if (stopped.aborted) return;
      isConnected = false;
      log.warn('Connection lost; reconnecting');
      return reopen(stopped, performance.now() - openedAt > stableConnectionMs ? 0 : failures + 1);
    });
  }

  async function reopen(stopped: AbortSignal, earlierFailures: number): Promise<void> {
    for (let failures = earlierFailures; !stopped.aborted; failures++) {
      try {
        await sleep(reconnectDelayMs(failures), undefined, { signal: stopped });
        await open(stopped, failures);
        return log.info('Reconnected');
      } catch (err) {
        if (!stopped.aborted) log.warn({ err }, 'Could not reconnect');
      }
    }
  }

  return { start, stop: async () => close(), connected: () => isConnected, connectionError: () => lastError };
}

/** cockatiel's own retry is not used here: stopping the bot could not end its pause. */
function reconnectDelayMs(failures: number): number {
  return failures === 0 ? 0 : halfJitterGenerator(failures, reconnectBackoff)[0];
}
