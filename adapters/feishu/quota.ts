import { Undeliverable } from '../../src/conversation/place.js';

/** The company's apps have used up the month's calls. Only a new month or a paid plan ends it, so nothing is retried. */
export class QuotaExhausted extends Undeliverable {
  constructor() {
    super(
      "The company's apps have used up this month's Feishu API calls (99991403). The bot cannot reply until the 1st, or until the plan is upgraded",
    );
  }
}

/** Runs a call that counts against the monthly quota. */
export type Metered = <T>(call: () => Promise<T>) => Promise<T>;

/** One question makes several calls, and they need not all be refused. After this, the next question tries again. */
const pauseMs = 10_000;

/** `onChange` hears of the first call's result too, since an earlier process may have found the quota exhausted. */
export function watchQuota(onChange: (exhausted: boolean) => void): Metered {
  let exhausted: boolean | undefined;
  let pausedUntil = 0;

  function found(now: boolean): void {
    if (now !== exhausted) onChange(now);
    exhausted = now;
  }

  return async (call) => {
    if (performance.now() < pausedUntil) throw new QuotaExhausted();
    try {
      const result = await call();
      found(false);
      return result;
    } catch (error) {
      if (error instanceof QuotaExhausted) {
        pausedUntil = performance.now() + pauseMs;
        found(true);
      }
      throw error;
    }
  };
}
