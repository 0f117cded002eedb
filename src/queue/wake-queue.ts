/** Tells workers which threads have work. It may lose or repeat a wake-up: the store is the truth. */
export interface WakeQueue {
  /** The lower `lineAt`, the sooner. */
  wake(thread: string, lineAt: number): void;
  /** Hands this process nothing more. Others can still be woken. */
  pause(): void;
  /** Call `pause` first. */
  close(): void;
}

/** Runs a thread's next turn in this process, and resolves when it is done. Never rejects. */
export type RunNextTurn = (thread: string, lineAt: number) => Promise<void>;
