/** Tells workers which threads have work. It may lose or repeat a wake-up: the store is the truth. */
export interface Queue {
  wake(thread: string): void;
  /** `drain` never rejects, and is not called for a thread while it still runs for that thread. */
  consume(drain: (thread: string) => Promise<void>): void;
  /** Waits for the drains under way. */
  close(): Promise<void>;
}
