import { realpathSync } from 'node:fs';
import { setFlagsFromString } from 'node:v8';
import { MessageChannel, type MessagePort, receiveMessageOnPort, Worker } from 'node:worker_threads';
import { LRUCache } from 'lru-cache';
import { packagePath } from '../../base/package-path.js';
import { Problem } from '../../base/problem.js';

/** sqlparser's own tree, or its message. */
type ParseOutcome = { readonly tree: unknown } | { readonly error: string };
export type ParserReply = ParseOutcome | 'ready' | 'crashed';

export interface ParserChannel {
  readonly port: MessagePort;
  /** One shared number, which the worker sets to 1 when its reply is in the port. */
  readonly replied: Int32Array;
}

interface ParserThread extends ParserChannel {
  readonly worker: Worker;
  isReady: boolean;
}

/** The parser backtracks, and a few dozen nested keywords can keep it busy for hours. Real queries take 1 ms. */
const parseTimeoutMs = 2000;
const startTimeoutMs = 30_000;

/**
 * The parser sees no literal values, so queries that differ only in values share one cached tree. Cached trees are
 * never modified.
 */
const treeCache = new LRUCache<string, ParseOutcome>({ maxSize: 50_000 });
let thread: ParserThread | undefined;

/**
 * The package has one WebAssembly instance for each thread, and a crash corrupts it. So it runs in a worker thread,
 * which is replaced after a crash or a timeout. The guard is synchronous, so this waits for the reply.
 */
export function runParser(dialect: string, sql: string): ParseOutcome {
  const key = `${dialect} ${sql}`;
  const cached = treeCache.get(key);
  if (cached) return cached;
  thread ??= startThread();
  thread.isReady ||= waitForReply(thread, startTimeoutMs) === 'ready';
  if (!thread.isReady) {
    stopThread();
    throw new Error('The SQL parser did not start.');
  }
  thread.port.postMessage([dialect, sql]);
  const reply = waitForReply(thread, parseTimeoutMs);
  if (typeof reply !== 'object') {
    stopThread();
    throw new Problem('sql_too_complex');
  }
  if ('tree' in reply) treeCache.set(key, reply, { size: key.length });
  return reply;
}

/** Lets the parser load on another core, so that the first statement does not wait for it. */
export function preloadParser(): void {
  thread ??= startThread();
}

function stopThread(): void {
  void thread?.worker.terminate();
  thread = undefined;
}

function startThread(): ParserThread {
  // Optimising the parser's WebAssembly leaves 75 MB behind, and makes it no faster.
  setFlagsFromString('--no-wasm-dynamic-tiering --no-wasm-tier-up');
  const { port1, port2 } = new MessageChannel();
  const replied = new Int32Array(new SharedArrayBuffer(4));
  // A worker reports a missing file in an event, which cannot arrive during the wait. `realpathSync` throws at once.
  const worker = new Worker(realpathSync(packagePath('dist/src/sql/parser/parser-worker.js')), {
    workerData: { port: port2, replied } satisfies ParserChannel,
    transferList: [port2],
    execArgv: [],
    // No more than the main thread has, so that it can read any tree that the worker can build.
    resourceLimits: { stackSizeMb: 1 },
  });
  // A worker that dies sends no reply, and is replaced for that.
  worker.on('error', () => {}).unref();
  return { worker, port: port1, replied, isReady: false };
}

function waitForReply({ port, replied }: ParserChannel, timeoutMs: number): ParserReply | undefined {
  // A notification for the last reply can arrive late, so the number decides.
  while (Atomics.exchange(replied, 0, 0) === 0) {
    if (Atomics.wait(replied, 0, 0, timeoutMs) === 'timed-out') return undefined;
  }
  return receiveMessageOnPort(port)?.message;
}
