import { Problem, type ProblemCode } from '../base/problem.js';

interface CircuitBreaker {
  /** Throws the last failure while the circuit is open. */
  throwIfOpen(): void;
  run<T>(signal: AbortSignal, call: () => Promise<T>): Promise<T>;
}

/**
 * After this many failures in a row, the circuit opens for `openDurationMs`, so that calls fail at once instead of
 * waiting.
 */
const failureThreshold = 3;
const openDurationMs = 30_000;
const rejectionCodes: readonly ProblemCode[] = ['model_rejected', 'model_context'];

export function createCircuitBreaker(now: () => number): CircuitBreaker {
  let failures = 0;
  let lastFailure: { error: unknown; at: number } | undefined;
  let probing = false;

  function throwIfOpen(): void {
    if (lastFailure && failures >= failureThreshold && (probing || now() - lastFailure.at < openDurationMs))
      throw lastFailure.error;
  }

  return {
    throwIfOpen,
    async run(signal, call) {
      throwIfOpen();
      // Half-open state: one call tests whether the model has recovered.
      const isProbe = failures >= failureThreshold;
      if (isProbe) probing = true;
      try {
        const result = await call();
        failures = 0;
        return result;
      } catch (error) {
        // A cancelled or rejected request does not mean that the server is unhealthy.
        if (!signal.aborted && !(error instanceof Problem && rejectionCodes.includes(error.code))) {
          failures += 1;
          lastFailure = { error, at: now() };
        }
        throw error;
      } finally {
        if (isProbe) probing = false;
      }
    },
  };
}
