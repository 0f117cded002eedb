export type FakeApiOperation =
  'auth' | 'connect' | 'send' | 'update' | 'upload' | 'download' | 'read' | 'lookup' | 'status';

/**
 * `hang` never answers and does nothing; `lost` does what was asked, then drops the connection instead of answering;
 * `empty` does nothing and answers 200 with no body, as a proxy may.
 */
export type InjectedFault = '429' | '500' | 'hang' | 'lost' | 'empty';

interface RecordedApiCall {
  readonly operation: FakeApiOperation;
  /** The method or the path's pattern. */
  readonly name: string;
  readonly at: number;
  readonly fault?: InjectedFault;
}

export type FaultInjector = ReturnType<typeof createFaultInjector>;

export function createFaultInjector(rateLimits: boolean) {
  const planned: { fault: InjectedFault; on?: FakeApiOperation; times: number }[] = [];
  const windows = new Map<string, number[]>();
  const state = {
    calls: [] as RecordedApiCall[],
    /** How many calls broke a rate limit; injected 429s are not counted. */
    overLimit: 0,
    cardsToRefuse: 0,
    chaos: undefined as ((operation: FakeApiOperation, name: string) => InjectedFault | undefined) | undefined,
  };

  function faultFor(operation: FakeApiOperation, name: string) {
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
