import { Problem, type ProblemCode } from '../problem.js';

interface Breaker {
  /** Throws the last failure while the model is being left alone. */
  check(): void;
  run<T>(signal: AbortSignal, call: () => Promise<T>): Promise<T>;
}

/** After this many failures in a row, a model is left alone for `restMs`, so that nobody waits on it. */
const failuresToTrip = 3;
const restMs = 30_000;
const refusals: readonly ProblemCode[] = ['model_rejected', 'model_context'];

export function createBreaker(now: () => number): Breaker {
  let failures = 0;
  let last: { error: unknown; at: number } | undefined;
  let probing = false;

  function check(): void {
    if (last && failures >= failuresToTrip && (probing || now() - last.at < restMs)) throw last.error;
  }

  return {
    check,
    async run(signal, call) {
      check();
      // After its rest, one call finds out whether the model is back.
      const probe = failures >= failuresToTrip;
      if (probe) probing = true;
      try {
        const result = await call();
        failures = 0;
        return result;
      } catch (error) {
        // A request that was stopped or refused says nothing of the server's health.
        if (!signal.aborted && !(error instanceof Problem && refusals.includes(error.code))) {
          failures += 1;
          last = { error, at: now() };
        }
        throw error;
      } finally {
        if (probe) probing = false;
      }
    },
  };
}
