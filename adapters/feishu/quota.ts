import { UndeliverableError } from '../../src/conversation/destination.js';

/** The company's apps have used up the month's calls. Only a new month or a paid plan ends it, so nothing is retried. */
export class QuotaExhaustedError extends UndeliverableError {
  constructor() {
    super(
      "The company's apps have used up this month's Feishu API calls (99991403). The bot cannot reply until the 1st, or until the plan is upgraded",
    );
  }
}

/** Runs a call that counts against the monthly quota. */
export type MeteredCallRunner = <T>(call: () => Promise<T>) => Promise<T>;

/**
 * After a quota error, calls fail locally for this long, because the same question's other calls would be refused too.
 * The next question tries again.
 */
const quotaPauseMs = 10_000;

/**
 * `onChange` is also called after the first call, because an earlier process may have recorded the quota as exhausted.
 */
export function createQuotaTracker(onChange: (exhausted: boolean) => void): MeteredCallRunner {
  let exhausted: boolean | undefined;
  let pausedUntil = 0;

  function recordState(isExhausted: boolean): void {
    if (isExhausted !== exhausted) onChange(isExhausted);
    exhausted = isExhausted;
  }

  return async (call) => {
    if (performance.now() < pausedUntil) throw new QuotaExhaustedError();
    try {
      const result = await call();
      recordState(false);
      return result;
    } catch (error) {
      if (error instanceof QuotaExhaustedError) {
        pausedUntil = performance.now() + quotaPauseMs;
        recordState(true);
      }
      throw error;
    }
  };
}
