/** Tells workers which threads have work. It may lose or repeat a wake-up: the store is the truth. */
export interface Queue {
  /** The lower `lineAt`, the sooner. */
  wake(thread: string, lineAt: number): void;
  /** Hands this process nothing more. Others can still be woken. */
  pause(): void;
  /** After `pause`. */
  close(): void;
}

/** Has this process work on a thread's next turn, and resolves when it has. Never rejects. */
export type Take = (thread: string, lineAt: number) => Promise<void>;
