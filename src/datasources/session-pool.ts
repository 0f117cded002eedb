import { setTimeout as sleep } from 'node:timers/promises';
import pLimit, { type LimitFunction } from 'p-limit';
import { Problem } from '../problem.js';
import type { Result } from '../results/result.js';
import type { Engine, Session } from './engine.js';
import { timedOut } from './failures.js';
import type { ResultLimits } from './result-collector.js';

interface Request {
  readonly text: string;
  /** The statement as its author wrote it: all that an error message may quote. */
  readonly source: string;
  readonly limits: ResultLimits;
  readonly timeoutMs: number;
  readonly signal?: AbortSignal | undefined;
}

type Settle = (outcome: Result | Error) => void;

/** The engine's timer comes second: MySQL lets some interrupted statements return as if they had finished. */
const backstopMs = 1000;
/** A statement cut off at the row cap usually ends at once by its own LIMIT, and then its session is kept. */
const drainMs = 50;
const interruptEveryMs = 100;
const interruptTries = 30;
/** Most statements end sooner than a new session opens, above all a SQLite process. */
const patienceMs = 100;
const idleMs = 5 * 60_000;

/** Runs statements on a bounded set of sessions, and ends in the engine any that nobody waits for. */
export class SessionPool {
  private readonly limit: LimitFunction;
  private readonly idle = new Map<Session, NodeJS.Timeout>();
  private readonly work = new Map<AbortController, Promise<void>>();
  private readonly waiting = new Set<(session?: Session) => void>();
  private closed = false;

  constructor(
    private readonly engine: Engine,
    concurrency: number,
  ) {
    this.limit = pLimit(concurrency);
  }

  /** Settles as soon as the outcome is known; the place in the pool is held until the engine has let go. */
  run(request: Request): Promise<Result> {
    return new Promise((resolve, reject) => {
      if (this.closed) throw closedProblem();
      request.signal?.throwIfAborted();
      const stop = new AbortController();
      const abort = (): void => stop.abort(request.signal?.reason);
      request.signal?.addEventListener('abort', abort);
      stop.signal.addEventListener('abort', () => reject(stop.signal.reason));
      const settle: Settle = (outcome) => (outcome instanceof Error ? reject(outcome) : resolve(outcome));
      const done = this.limit(() => this.serve(request, stop, settle))
        .catch((error: Error) => reject(this.problemOf(error, request)))
        .finally(() => {
          request.signal?.removeEventListener('abort', abort);
          this.work.delete(stop);
        });
      this.work.set(stop, done);
    });
  }

  async close(): Promise<void> {
    this.closed = true;
    for (const stop of this.work.keys()) stop.abort(closedProblem());
    await Promise.all(this.work.values());
    for (const session of this.idle.keys()) this.discard(session);
    await this.engine.close?.();
  }

  private async serve(request: Request, stop: AbortController, settle: Settle): Promise<void> {
    if (stop.signal.aborted) return;
    const kept = this.takeIdle() ?? (await this.awaitIdle());
    if (kept) {
      try {
        return await this.execute(kept, request, stop, settle);
      } catch (error) {
        // A connection may have been dropped while it was idle, and a read is safe to repeat.
        if (this.problemOf(error as Error, request).code !== 'database_unreachable') throw error;
      }
    }
    await this.execute(await this.engine.connect(), request, stop, settle);
  }

  private async execute(session: Session, request: Request, stop: AbortController, settle: Settle): Promise<void> {
    if (stop.signal.aborted) return this.release(session);
    let timer = setTimeout(() => stop.abort(timedOut(request.timeoutMs)), request.timeoutMs);
    const stopped = new Promise<void>((resolve) => stop.signal.addEventListener('abort', () => resolve()));
    const running = session.run({
      text: request.text,
      limits: request.limits,
      timeoutMs: request.timeoutMs + backstopMs,
      settleEarly: (outcome: Result | Problem): void => {
        settle(outcome);
        clearTimeout(timer);
        timer = setTimeout(() => stop.abort(), drainMs);
      },
    });
    try {
      await Promise.race([running.then(settle), stopped]);
    } finally {
      clearTimeout(timer);
      if (stop.signal.aborted) await end(session, running);
      else this.release(session);
    }
  }

  private takeIdle(): Session | undefined {
    for (const [session, timer] of [...this.idle].reverse()) {
      clearTimeout(timer);
      this.idle.delete(session);
      if (session.usable) return session;
      session.close();
    }
    return undefined;
  }

  private async awaitIdle(): Promise<Session | undefined> {
    if (this.limit.activeCount <= 1) return undefined;
    return new Promise((resolve) => {
      const timer = setTimeout(() => hand(), patienceMs);
      const hand = (session?: Session): void => {
        clearTimeout(timer);
        this.waiting.delete(hand);
        resolve(session);
      };
      this.waiting.add(hand);
    });
  }

  private release(session: Session): void {
    const [hand] = this.waiting;
    // The last session stays, so that the first question after a quiet hour is as fast as any.
    const expire = (): void => (this.idle.size > 1 ? this.discard(session) : undefined);
    if (!session.usable) session.close();
    else if (hand) hand(session);
    else this.idle.set(session, setTimeout(expire, idleMs).unref());
  }

  private discard(session: Session): void {
    clearTimeout(this.idle.get(session));
    this.idle.delete(session);
    session.close();
  }

  private problemOf(error: Error, request: Request): Problem {
    return error instanceof Problem ? error : this.engine.problemOf(error, request.source);
  }
}

/** An interrupt that arrives before its statement starts is lost, and one that arrives late would hit the next. */
async function end(session: Session, running: Promise<Result>): Promise<void> {
  const ended = running.then(
    () => true,
    () => true,
  );
  const pause = new AbortController();
  for (let tries = 0; tries < interruptTries; tries++) {
    try {
      await session.interrupt();
    } catch {
      // The server cannot be reached, so its own timer has to end the statement.
      break;
    }
    if (await Promise.race([ended, sleep(interruptEveryMs, false, { signal: pause.signal })])) break;
  }
  pause.abort();
  session.close();
}

function closedProblem(): Problem {
  return new Problem('stopped', 'The datasource has been closed.');
}
