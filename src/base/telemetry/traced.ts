import { AsyncLocalStorage } from 'node:async_hooks';
import { Problem } from '../problem.js';

/** Something timed. It holds names, counts and codes, and never a question, a prompt, a statement or a value. */
export type TracedActivity =
  TurnActivity | { readonly kind: 'step'; readonly step: string } | ModelActivity | QueryActivity;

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
  readonly operation: 'chat' | 'embeddings' | 'transcription';
  readonly role: string;
  readonly model: string;
}

interface QueryActivity {
  readonly kind: 'query';
  readonly engine: string;
}

/** How an activity ended. */
export interface ActivityResult {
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

/** Called when an activity starts. Returns the function to call when it ends. */
type ActivityObserver = (
  activity: TracedActivity,
  parent: TracedActivity | undefined,
) => (facts: ActivityResult) => void;

const observers = new Set<ActivityObserver>();
const current = new AsyncLocalStorage<{ activity: TracedActivity; traceId?: string }>();

/** Runs `work` as an activity, inside whichever one is under way. */
export async function traced<T>(
  activity: TracedActivity,
  work: () => Promise<T>,
  describeResult?: (result: T) => Partial<ActivityResult>,
): Promise<T> {
  const outer = activity.kind === 'turn' ? { traceId: activity.id, activity: undefined } : current.getStore();
  const ends = [...observers].map((observer) => observer(activity, outer?.activity));
  try {
    const result = await current.run({ activity, traceId: outer?.traceId }, work);
    for (const end of ends) end({ outcome: 'ok', ...describeResult?.(result) });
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

/** Returns a function that removes the observer. */
export function observeActivities(observer: ActivityObserver): () => void {
  observers.add(observer);
  return () => void observers.delete(observer);
}

/** The id of the turn that is being worked on, if any. */
export function currentTraceId(): string | undefined {
  return current.getStore()?.traceId;
}
