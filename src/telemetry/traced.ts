import { AsyncLocalStorage } from 'node:async_hooks';
import { Problem } from '../problem.js';

/** Something timed. It holds names, counts and codes, and never a question, a prompt, a statement or a value. */
export type Activity = TurnActivity | { readonly kind: 'step'; readonly step: string } | ModelActivity | QueryActivity;

export interface TurnActivity {
  readonly kind: 'turn';
  readonly id: string;
  readonly bot: string;
  readonly thread: string;
  readonly event: string;
  readonly attempt: number;
  /** From when it was due to when a worker first took it. */
  readonly waitedMs?: number;
}

interface ModelActivity {
  readonly kind: 'model';
  readonly operation: 'chat' | 'embeddings';
  readonly role: string;
  readonly model: string;
}

interface QueryActivity {
  readonly kind: 'query';
  readonly engine: string;
}

/** How an activity ended. */
export interface Facts {
  /** `ok`, the kind of a turn's outcome, or the code of a problem. */
  readonly outcome: string;
  readonly failed?: boolean;
  readonly agent?: string;
  readonly route?: string;
  readonly rows?: number;
  readonly modelCalls?: number;
  readonly promptTokens?: number;
  readonly completionTokens?: number;
}

/** Hears an activity begin, and returns the way to hear it end. */
export type Observer = (activity: Activity, parent: Activity | undefined) => (facts: Facts) => void;

const observers = new Set<Observer>();
const current = new AsyncLocalStorage<{ activity: Activity; traceId?: string }>();

/** Runs `work` as an activity, inside whichever one is under way. */
export async function traced<T>(
  activity: Activity,
  work: () => Promise<T>,
  factsOf?: (result: T) => Partial<Facts>,
): Promise<T> {
  const outer = activity.kind === 'turn' ? { traceId: activity.id, activity: undefined } : current.getStore();
  const ends = [...observers].map((observer) => observer(activity, outer?.activity));
  try {
    const result = await current.run({ activity, traceId: outer?.traceId }, work);
    for (const end of ends) end({ outcome: 'ok', ...factsOf?.(result) });
    return result;
  } catch (error) {
    for (const end of ends) end({ outcome: error instanceof Problem ? error.code : 'interrupted', failed: true });
    throw error;
  }
}

/** Runs one step of the graph, or of a plan, in a span of its own. */
export function tracedStep<T>(step: string, work: () => Promise<T>): Promise<T> {
  return traced({ kind: 'step', step }, work);
}

/** Returns the way to stop observing. */
export function observe(observer: Observer): () => void {
  observers.add(observer);
  return () => void observers.delete(observer);
}

/** The id of the turn that is being worked on, if any. */
export function currentTraceId(): string | undefined {
  return current.getStore()?.traceId;
}
