import type { z } from 'zod';
import { type ReplyJson, renderJson } from '../../../cards/render/json.js';
import { buildReplyCard } from '../../../cards/reply-card.js';
import type { Identity } from '../../../src/access/people/person.js';
import { mayUseAgent } from '../../../src/agent/agent-config.js';
import type { Runtime } from '../../../src/app/runtime/runtime.js';
import { memoize } from '../../../src/base/memoize.js';
import { Problem } from '../../../src/base/problem.js';
import { type CallRequest, identifyCaller, runCall } from '../../../src/conversation/inbox/call.js';
import type { Reply } from '../../../src/conversation/reply.js';
import { canGroupBy, hasTimeColumn } from '../../../src/semantic/metrics/metric-capabilities.js';
import type { SemanticModel } from '../../../src/semantic/model.js';
import { parseCallerRequest, parseOrBadRequest, replyFromError, requireAgentName } from './caller-request.js';
import {
  type agentsResponseSchema,
  askRequestSchema,
  type metricsResponseSchema,
  type streamEventSchema,
} from './schemas.js';

/** The identity that an API key or the `mcp` command acts as. */
export type ApiCaller = Pick<CallRequest, 'via' | 'as' | 'agents' | 'apiKey'>;
export type ApiProgressEvent = Extract<z.output<typeof streamEventSchema>, { type: 'progress' }>;
type MetricsListing = z.output<typeof metricsResponseSchema>;

interface ApiAskOptions {
  readonly signal: AbortSignal;
  readonly onProgress?: (event: ApiProgressEvent) => void;
}

/**
 * Operations shared by the HTTP API and MCP. All may throw a `Problem` except `ask`, which returns failures as answers.
 */
export interface ApiOperations {
  listAgents(caller: ApiCaller): Promise<z.output<typeof agentsResponseSchema>>;
  listMetrics(caller: ApiCaller, agent?: string): Promise<MetricsListing>;
  parseRequest(caller: ApiCaller, body: unknown): Promise<CallRequest>;
  ask(request: CallRequest, listener: ApiAskOptions): Promise<ReplyJson>;
  errorResponse(error: unknown): ReplyJson;
  /** Resolves once the turns that are running have ended. */
  waitUntilIdle(): Promise<void>;
}

export function createApiOperations(runtime: Runtime): ApiOperations {
  const { workspace } = runtime;
  const running = new Set<Promise<unknown>>();

  /**
   * `reached` lists the agents that the key may use. `granted` lists those of them where the key's owner has a grant.
   */
  async function resolveAgentAccess(
    caller: ApiCaller,
  ): Promise<{ identity: Identity; reached: string[]; granted: string[] }> {
    const { identity, uncertain } = await identifyCaller(runtime, caller);
    if (uncertain) throw new Problem('directory_unavailable');
    if (identity.outsider) throw new Problem('key_owner_left');
    const { agents } = workspace.config();
    const reached = Object.keys(agents).filter((name) => caller.agents?.includes(name) ?? true);
    const granted = reached.filter((name) => agents[name] && mayUseAgent(identity, agents[name]));
    return { identity, reached, granted };
  }

  return {
    async listAgents(caller) {
      const { granted } = await resolveAgentAccess(caller);
      return { agents: granted.map((name) => ({ name, description: workspace.config().agents[name]?.description })) };
    },
    async listMetrics(caller, requestedAgent) {
      const { identity, reached, granted } = await resolveAgentAccess(caller);
      const agent = requireAgentName(reached, requestedAgent ?? granted[0]);
      if (!granted.includes(agent)) throw new Problem('no_access');
      return { agent, ...listModelContents((await workspace.agent(agent)).getAccess(identity).model) };
    },
    async parseRequest(caller, body) {
      const { query, sqlOnly, ...fields } = parseOrBadRequest(askRequestSchema, body);
      const { reached, granted } = await resolveAgentAccess(caller);
      if (reached.length === 0) throw new Problem('key_agents_gone');
      const present = Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== null));
      const text = query ? [...query.metrics, ...(query.by ?? [])].join(', ').slice(0, 200) : present.text;
      const request = parseCallerRequest({ agent: granted[0], ...present, text }, workspace.config(), reached);
      return { ...request, ...caller, query: query ?? undefined, intent: sqlOnly ? { kind: 'sql' } : undefined };
    },
    async ask(request, { signal, onProgress }) {
      const startedAt = performance.now();
      const turn = runCall(runtime, runtime.worker, {
        ...request,
        signal,
        onProgress: onProgress && ((reply) => onProgress(toProgressEvent(reply))),
      }).catch((error: unknown) => replyFromError(error, runtime));
      running.add(turn);
      const reply = await turn.finally(() => running.delete(turn));
      return renderJson(reply, Math.round(performance.now() - startedAt));
    },
    errorResponse: (error) => renderJson(replyFromError(error, runtime), 0),
    waitUntilIdle: async () => void (await Promise.all(running)),
  };
}

/** Dimension values are omitted, because some may come from rows that the person may not see. */
const listModelContents = memoize(
  (model: SemanticModel): Omit<MetricsListing, 'agent'> => ({
    metrics: model.metrics.map((metric) => ({
      name: metric.name,
      names: [...metric.names],
      description: metric.description,
      format: metric.format,
      unit: metric.unit,
      hasTime: hasTimeColumn(metric),
      by: model.dimensions.filter((dimension) => canGroupBy(model, metric, dimension)).map(({ name }) => name),
    })),
    dimensions: model.dimensions.map(({ name, names, description }) => ({ name, names: [...names], description })),
  }),
);

function toProgressEvent(reply: Reply): ApiProgressEvent {
  const { content, traceId } = reply;
  const shown = content.kind === 'progress' ? content.stage : 'analysing';
  const stage = typeof shown === 'string' ? shown : 'looking' in shown ? 'looking' : 'analysing';
  return { type: 'progress', stage, text: buildReplyCard(reply).summary, traceId };
}
