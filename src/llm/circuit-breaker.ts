import { CircuitState, ConsecutiveBreaker, circuitBreaker, handleWhen } from 'cockatiel';
import { Problem } from '../base/problem.js';
import type { ProblemCategory } from '../base/problems/category.js';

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
const rejectionCodes: readonly ProblemCategory[] = ['model_rejected', 'model_context'];

export function createCircuitBreaker(now: () => number): CircuitBreaker {
  let lastFailure: { error: unknown; at: number } | undefined;
  // A trial call that ends in any error has proved nothing, so it must not close the circuit.
  const countsAsFailure = (error: unknown): boolean =>
    error === lastFailure?.error || policy.state === CircuitState.HalfOpen;
  const policy = circuitBreaker(handleWhen(countsAsFailure), {
    breaker: new ConsecutiveBreaker(failureThreshold),
    // `throwIfOpen` keeps the time, because the library cannot say whether it would refuse a call without making it.
    halfOpenAfter: 0,
  });

  function throwIfOpen(): void {
    if (!lastFailure || policy.state === CircuitState.Closed) return;
    if (policy.state === CircuitState.HalfOpen || now() - lastFailure.at < openDurationMs) throw lastFailure.error;
  }

  return {
    throwIfOpen,
    async run(signal, call) {
      throwIfOpen();
      return policy.execute(() =>
        call().catch((error: unknown) => {
          // A cancelled or rejected request does not mean that the server is unhealthy.
          if (!signal.aborted && !(error instanceof Problem && rejectionCodes.includes(error.code)))
            lastFailure = { error, at: now() };
          throw error;
        }),
      );
    },
  };
}
