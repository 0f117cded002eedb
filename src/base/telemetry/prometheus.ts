import { Counter, type CounterConfiguration, collectDefaultMetrics, Gauge, Histogram, Registry } from 'prom-client';
import { type ActivityResult, observeActivities, type TracedActivity } from './traced.js';

interface PrometheusMetrics {
  readonly contentType: string;
  read(): Promise<string>;
  stop(): void;
}

/** What is read afresh at each scrape. */
interface RuntimeGauges {
  readonly running: number;
  /** Undefined while the store is down. */
  readonly queued?: number;
  /** By part: the store, the queue, each bot. */
  readonly up: Readonly<Record<string, boolean>>;
}

type PrometheusMetricOptions = Pick<CounterConfiguration<string>, 'name' | 'help' | 'labelNames' | 'registers'>;

const buckets = [0.005, 0.025, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 120, 600];

/** Default process metrics cannot be stopped, so one registry is shared by the whole process. */
const processRegistry = new Registry();
collectDefaultMetrics({ register: processRegistry });

const droppedEvents = new Counter({
  name: 'tabletalk_events_dropped_total',
  help: 'Events that were acknowledged and not stored.',
  labelNames: ['bot', 'reason'],
  registers: [processRegistry],
});

export function countDroppedEvent(bot: string, reason: string): void {
  droppedEvents.inc({ bot, reason });
}

/** Labels hold only names from the config and codes, so there are few of them and none is data. */
export function startPrometheusMetrics(readGauges: () => Promise<RuntimeGauges>): PrometheusMetrics {
  const registry = new Registry();
  const metricOptions = (name: string, help: string, labelNames: string[]): PrometheusMetricOptions => ({
    name: `tabletalk_${name}`,
    help,
    labelNames,
    registers: [registry],
  });
  const timer = (name: string, help: string, ...labels: string[]): Histogram =>
    new Histogram({ ...metricOptions(`${name}_seconds`, help, labels), buckets });
  const turns = timer(
    'turn',
    'From a turn being taken to its messages being sent.',
    'bot',
    'event',
    'route',
    'outcome',
  );
  const waits = timer('turn_wait', 'How long turns waited for a worker.', 'bot');
  const steps = timer('step', 'Steps of the graph and of plans.', 'step');
  const calls = timer('model_call', 'Model calls.', 'role', 'model', 'outcome');
  const queries = timer('query', 'Queries that reached a datasource.', 'engine', 'outcome');
  const tokens = new Counter(
    metricOptions('model_tokens_total', 'Tokens that model servers reported.', ['model', 'type']),
  );
  const running = new Gauge(metricOptions('turns_running', 'Turns under way in this process.', []));
  const queued = new Gauge(metricOptions('turns_queued', 'Turns waiting for a worker, in the whole deployment.', []));
  const up = new Gauge(metricOptions('up', 'Whether a part is connected.', ['part']));

  function recordActivity(activity: TracedActivity, result: ActivityResult, seconds: number): void {
    const { outcome, route = 'none' } = result;
    if (activity.kind === 'step') steps.observe({ step: activity.step }, seconds);
    else if (activity.kind === 'query') queries.observe({ engine: activity.engine, outcome }, seconds);
    else if (activity.kind === 'model') {
      const { role, model } = activity;
      calls.observe({ role, model, outcome }, seconds);
      tokens.inc({ model, type: 'input' }, result.promptTokens ?? 0);
      tokens.inc({ model, type: 'output' }, result.completionTokens ?? 0);
    } else {
      const { bot, event, waitedMs } = activity;
      turns.observe({ bot, event, route, outcome }, seconds);
      if (waitedMs !== undefined) waits.observe({ bot }, waitedMs / 1000);
    }
  }

  return {
    contentType: registry.contentType,
    async read() {
      const now = await readGauges();
      running.set(now.running);
      if (now.queued !== undefined) queued.set(now.queued);
      up.reset();
      for (const [part, connected] of Object.entries(now.up)) up.set({ part }, Number(connected));
      return Registry.merge([registry, processRegistry]).metrics();
    },
    stop: observeActivities((activity) => {
      const began = performance.now();
      return (result) => recordActivity(activity, result, (performance.now() - began) / 1000);
    }),
  };
}
