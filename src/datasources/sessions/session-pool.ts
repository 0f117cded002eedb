import { setTimeout as sleep } from 'node:timers/promises';
import pLimit, { type LimitFunction } from 'p-limit';
import { Problem } from '../../base/problem.js';
import type { Result } from '../../sql/result.js';
import { connectTimeoutMs, queryTimeoutProblem, withinConnectTimeout } from '../problems.js';
import type { DatabaseEngine, DatabaseSession } from './engine.js';
import type { ResultLimits } from './result-collector.js';

interface PoolRequest {
  readonly text: string;
  /** The statement as its author wrote it: all that an error message may quote. */
  readonly source: string;
  readonly limits: ResultLimits;
  readonly timeoutMs: number;
  readonly signal?: AbortSignal | undefined;
  readonly lowPriority?: boolean | undefined;
}

type SettleRequest = (outcome: Result | Error) => void;

/**
 * The engine's timeout must fire after ours, because MySQL lets some interrupted statements return as if they had
 * finished.
 */
const engineTimeoutMarginMs = 1000;
/**
 * How long to wait for a statement that reached the row limit. It usually ends at once through its own LIMIT, and then
 * its session can be reused.
 */
const drainMs = 50;
const interruptIntervalMs = 100;
const maxInterruptAttempts = 30;
const maxIdleSessionWaitMs = 100;
const idleTimeoutMs = 5 * 60_000;

/** Runs statements on a limited number of sessions. Cancels a statement in the engine when its caller stops waiting. */
export class SessionPool {
  private readonly limit: LimitFunction;
  private readonly idle = new Map<DatabaseSession, NodeJS.Timeout>();
  private readonly activeRequests = new Map<AbortController, Promise<void>>();
  private readonly waiting = new Set<(session?: DatabaseSession) => void>();
  private closed = false;
  /** A request waits for a busy session as long as the last one took to open, which is far longer for a SQLite process. */
  private idleSessionWaitMs = maxIdleSessionWaitMs;

  constructor(
    private readonly engine: DatabaseEngine,
    concurrency: number,
  ) {
    this.limit = pLimit(concurrency);
  }

  /** Settles as soon as the outcome is known. The pool slot stays taken until the engine has finished. */
  run(request: PoolRequest): Promise<Result> {
    return new Promise((resolve, reject) => {
      if (this.closed) throw closedProblem();
      request.signal?.throwIfAborted();
      const stop = new AbortController();
      const abort = (): void => stop.abort(request.signal?.reason);
      request.signal?.addEventListener('abort', abort);
      stop.signal.addEventListener('abort', () => reject(stop.signal.reason));
      const settle: SettleRequest = (outcome) => (outcome instanceof Error ? reject(outcome) : resolve(outcome));
      const done = this.limit(() => this.acquireAndExecute(request, stop, settle))
        .catch((error: Error) => reject(this.toProblem(error, request)))
        .finally(() => {
          request.signal?.removeEventListener('abort', abort);
          this.activeRequests.delete(stop);
        });
      this.activeRequests.set(stop, done);
    });
  }

  async close(): Promise<void> {
    this.closed = true;
    for (const stop of this.activeRequests.keys()) stop.abort(closedProblem());
    await Promise.all(this.activeRequests.values());
    for (const session of this.idle.keys()) this.discard(session);
    await this.engine.close?.();
  }

  private async acquireAndExecute(request: PoolRequest, stop: AbortController, settle: SettleRequest): Promise<void> {
    if (stop.signal.aborted) return;
    const idleSession = this.takeIdle() ?? (await this.awaitIdle());
    if (idleSession) {
      try {
        return await this.execute(idleSession, request, stop, settle);
      } catch (error) {
        // A connection may have been dropped or gone stale while it was idle, and a read is safe to repeat.
        const isDropped = this.toProblem(error as Error, request).code === 'database_unreachable';
        if (!isDropped && !idleSession.isStale) throw error;
      }
    }
    const startedAt = performance.now();
    const session = await this.engine.connect();
    this.idleSessionWaitMs = Math.min(performance.now() - startedAt, maxIdleSessionWaitMs);
    await this.execute(session, request, stop, settle);
  }

  private async execute(
    session: DatabaseSession,
    request: PoolRequest,
    stop: AbortController,
    settle: SettleRequest,
  ): Promise<void> {
    if (stop.signal.aborted) return this.release(session);
    let timer = setTimeout(() => stop.abort(queryTimeoutProblem(request.timeoutMs)), request.timeoutMs);
    const stopped = new Promise<void>((resolve) => stop.signal.addEventListener('abort', () => resolve()));
    const running = session.run({
      text: request.text,
      limits: request.limits,
      timeoutMs: request.timeoutMs + engineTimeoutMarginMs,
      lowPriority: request.lowPriority,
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
      if (stop.signal.aborted) await interruptAndClose(session, running);
      else this.release(session);
    }
  }

  private takeIdle(): DatabaseSession | undefined {
    for (const [session, timer] of [...this.idle].reverse()) {
      clearTimeout(timer);
      this.idle.delete(session);
      if (session.usable) return session;
      session.close();
    }
    return undefined;
  }

  private async awaitIdle(): Promise<DatabaseSession | undefined> {
    if (this.limit.activeCount <= 1) return undefined;
    return new Promise((resolve) => {
      const timer = setTimeout(() => giveSession(), this.idleSessionWaitMs);
      const giveSession = (session?: DatabaseSession): void => {
        clearTimeout(timer);
        this.waiting.delete(giveSession);
        resolve(session);
      };
      this.waiting.add(giveSession);
    });
  }

  private release(session: DatabaseSession): void {
    const [giveSession] = this.waiting;
    // The last session stays, so that the first question after a quiet hour is as fast as any.
    const expire = (): void => (this.idle.size > 1 ? this.discard(session) : undefined);
    if (!session.usable) session.close();
    else if (giveSession) giveSession(session);
    else this.idle.set(session, setTimeout(expire, idleTimeoutMs).unref());
  }

  private discard(session: DatabaseSession): void {
    clearTimeout(this.idle.get(session));
    this.idle.delete(session);
    session.close();
  }

  private toProblem(error: Error, request: PoolRequest): Problem {
    return error instanceof Problem ? error : this.engine.toProblem(error, request.source);
  }
}

/**
 * Repeats the interrupt, because one that arrives before the statement starts is lost or refused, and any may fail on
 * its way. Closes the session, because a late one would cancel the next statement. Returns whether the statement was
 * seen to end; if not, the server's own timer has to end it.
 */
export async function interruptAndClose(session: DatabaseSession, running: Promise<Result>): Promise<boolean> {
  const ended = running.then(
    () => true,
    () => true,
  );
  const pause = new AbortController();
  let hasEnded = false;
  const giveUpAt = performance.now() + connectTimeoutMs;
  for (let tries = 0; !hasEnded && tries < maxInterruptAttempts && performance.now() < giveUpAt; tries++) {
    await withinConnectTimeout(session.interrupt()).catch(() => {});
    hasEnded = await Promise.race([ended, sleep(interruptIntervalMs, false, { signal: pause.signal })]);
  }
  pause.abort();
  session.close();
  return hasEnded;
}

function closedProblem(): Problem {
  return new Problem('datasource_closed');
}
