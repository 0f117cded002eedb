import type { z } from 'zod';
import { type ReplyJson, renderJson } from '../../../cards/render/json.js';
import { cardOf } from '../../../cards/reply-card.js';
import { bindingsFor } from '../../../src/access/match-grant.js';
import type { Identity } from '../../../src/access/person.js';
import { type Call, call, identifyCaller } from '../../../src/conversation/call.js';
import type { Reply } from '../../../src/conversation/reply.js';
import { memoize } from '../../../src/memoize.js';
import { Problem } from '../../../src/problem.js';
import type { Runtime } from '../../../src/runtime.js';
import type { SemanticModel } from '../../../src/semantic/model.js';
import { canGroupBy, hasTime } from '../../../src/semantic/reach.js';
import { agentAmong, checked, failedReply, readRequest } from '../../request.js';
import { type agentsSchema, askSchema, type eventSchema, type metricsSchema } from './schemas.js';

/** Whom a key, or the command that serves MCP, stands for. */
export type Caller = Pick<Call, 'via' | 'as' | 'agents' | 'apiKey'>;
export type ProgressEvent = Extract<z.output<typeof eventSchema>, { type: 'progress' }>;
type Metrics = z.output<typeof metricsSchema>;

interface Listener {
  readonly signal: AbortSignal;
  readonly onProgress?: (event: ProgressEvent) => void;
}

/** What the API and MCP both offer. Only `ask` never throws a `Problem`: its failures are answers. */
export interface Operations {
  agents(caller: Caller): Promise<z.output<typeof agentsSchema>>;
  metrics(caller: Caller, agent?: string): Promise<Metrics>;
  read(caller: Caller, body: unknown): Promise<Call>;
  ask(request: Call, listener: Listener): Promise<ReplyJson>;
  failure(error: unknown): ReplyJson;
  /** Resolves once the turns that are running have ended. */
  idle(): Promise<void>;
}

export function operationsOn(runtime: Runtime): Operations {
  const { workspace } = runtime;
  const running = new Set<Promise<unknown>>();

  /** The agents that the key reaches, with those where its person has a grant marked. */
  async function reach(caller: Caller): Promise<{ identity: Identity; reached: string[]; granted: string[] }> {
    const { identity, uncertain } = await identifyCaller(runtime, caller);
    if (uncertain) throw new Problem('unidentified', 'The directory did not answer.');
    if (identity.outsider) throw new Problem('outsider', 'The person that this key acts as has left the organisation.');
    const { agents } = workspace.config();
    const reached = Object.keys(agents).filter((name) => caller.agents?.includes(name) ?? true);
    const granted = reached.filter(
      (name) => agents[name]?.access?.some((grant) => bindingsFor(grant, [], identity).length > 0) ?? true,
    );
    return { identity, reached, granted };
  }

  return {
    async agents(caller) {
      const { granted } = await reach(caller);
      return { agents: granted.map((name) => ({ name, description: workspace.config().agents[name]?.description })) };
    },
    async metrics(caller, wanted) {
      const { identity, reached, granted } = await reach(caller);
      const agent = agentAmong(reached, wanted ?? granted[0]);
      if (!granted.includes(agent)) throw new Problem('no_grant', 'You have not been given access to this data.');
      return { agent, ...describe((await workspace.agent(agent)).accessOf(identity).model) };
    },
    async read(caller, body) {
      const { query, sqlOnly, ...given } = checked(askSchema, body);
      const { reached, granted } = await reach(caller);
      if (reached.length === 0) throw new Problem('no_grant', 'The agents that this key reaches no longer exist.');
      const present = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== null));
      const text = query ? [...query.metrics, ...(query.by ?? [])].join(', ').slice(0, 200) : present.text;
      const request = readRequest({ agent: granted[0], ...present, text }, workspace.config(), reached);
      return { ...request, ...caller, query: query ?? undefined, errand: sqlOnly ? { kind: 'sql' } : undefined };
    },
    async ask(request, { signal, onProgress }) {
      const began = performance.now();
      const turn = call(runtime, runtime.worker, {
        ...request,
        signal,
        onProgress: onProgress && ((reply) => onProgress(progressOf(reply))),
      }).catch((error: unknown) => failedReply(error, runtime));
      running.add(turn);
      const reply = await turn.finally(() => running.delete(turn));
      return renderJson(reply, Math.round(performance.now() - began));
    },
    failure: (error) => renderJson(failedReply(error, runtime), 0),
    idle: async () => void (await Promise.all(running)),
  };
}

/** A dimension's values stay out: some may be of rows that the person cannot see. */
const describe = memoize(
  (model: SemanticModel): Omit<Metrics, 'agent'> => ({
    metrics: model.metrics.map((metric) => ({
      name: metric.name,
      names: [...metric.names],
      description: metric.description,
      format: metric.format,
      unit: metric.unit,
      hasTime: hasTime(model, metric),
      by: model.dimensions.filter((dimension) => canGroupBy(model, metric, dimension)).map(({ name }) => name),
    })),
    dimensions: model.dimensions.map(({ name, names, description }) => ({ name, names: [...names], description })),
  }),
);

function progressOf(reply: Reply): ProgressEvent {
  const { content, traceId } = reply;
  const stage = content.kind === 'progress' && typeof content.stage === 'string' ? content.stage : 'analysing';
  return { type: 'progress', stage, text: cardOf(reply).summary, traceId };
}
