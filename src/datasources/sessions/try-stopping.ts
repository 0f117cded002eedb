import { setTimeout as sleep } from 'node:timers/promises';
import { Problem } from '../../base/problem.js';
import type { StoppingMethod, StoppingOutcome } from '../driver.js';
import type { DatabaseEngine } from './engine.js';
import { noResultLimits } from './result-collector.js';
import { interruptAndClose } from './session-pool.js';

/** `timeoutMs` is for the server's own timer. After `waitMs`, the statement is cancelled. */
const trials = { timer: { timeoutMs: 1000, waitMs: 5000 }, cancel: { timeoutMs: 10_000, waitMs: 500 } };

/** Runs a slow statement on a session of its own, since the pool answers its caller before the server has stopped. */
export async function tryStopping(engine: DatabaseEngine, text: string, by: StoppingMethod): Promise<StoppingOutcome> {
  const { timeoutMs, waitMs } = trials[by];
  const session = await engine.connect();
  const running = session.run({ text, timeoutMs, limits: noResultLimits, settleEarly: () => {} });
  const ended = running.then(
    () => 'finished' as const,
    (error: Error) => error,
  );
  const early = await Promise.race([ended, sleep(waitMs, undefined, { ref: false })]);
  if (!early) {
    const hasEnded = await interruptAndClose(session, running);
    if (by === 'timer' || !hasEnded) return 'ran_on';
    // A statement can finish while the request to cancel is on its way, which says nothing about the server.
    return (await ended) === 'finished' ? 'finished' : 'stopped';
  }
  session.close();
  if (early === 'finished') return early;
  const problem = early instanceof Problem ? early : engine.toProblem(early, text);
  if (by === 'timer' && problem.code === 'query_timeout') return 'stopped';
  throw problem;
}
