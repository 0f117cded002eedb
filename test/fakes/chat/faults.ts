export type Operation = 'auth' | 'connect' | 'send' | 'update' | 'upload' | 'download' | 'read' | 'lookup' | 'status';

/**
 * `hang` never answers and does nothing; `lost` does what was asked, then drops the connection instead of answering;
 * `empty` does nothing and answers 200 with no body, as a proxy may.
 */
export type Fault = '429' | '500' | 'hang' | 'lost' | 'empty';

interface Call {
  readonly operation: Operation;
  /** The method or the path's pattern. */
  readonly name: string;
  readonly at: number;
  readonly fault?: Fault;
}

export type Faults = ReturnType<typeof createFaults>;

export function createFaults(rateLimits: boolean) {
  const planned: { fault: Fault; on?: Operation; times: number }[] = [];
  const windows = new Map<string, number[]>();
  const state = {
    calls: [] as Call[],
    /** How many calls broke a rate limit; injected 429s are not counted. */
    overLimit: 0,
    cardsToRefuse: 0,
    chaos: undefined as ((operation: Operation, name: string) => Fault | undefined) | undefined,
  };

  function faultFor(operation: Operation, name: string) {
    const plan = planned.find(({ on, times }) => times > 0 && (on ?? operation) === operation);
    if (plan) plan.times--;
    const fault = plan?.fault ?? state.chaos?.(operation, name);
    state.calls.push({ operation, name, at: performance.now(), fault });
    return fault;
  }

  /** Counts a call. Zero if it is within the limit, or else the seconds to wait. */
  function waitFor(key: string, calls: number, perMs: number) {
    if (!rateLimits) return 0;
    const now = performance.now();
    const recent = (windows.get(key) ?? []).filter((at) => at > now - perMs);
    windows.set(key, recent);
    if (recent.length >= calls) {
      state.overLimit++;
      return Math.ceil((recent[0] + perMs - now) / 1000);
    }
    recent.push(now);
    return 0;
  }

  const refusesCard = () => state.cardsToRefuse > 0 && state.cardsToRefuse-- > 0;

  return { state, planned, faultFor, waitFor, refusesCard };
}
