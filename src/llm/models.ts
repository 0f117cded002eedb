import { digest } from '../base/digest.js';
import { Problem } from '../base/problem.js';
import { traced } from '../base/telemetry/traced.js';
import type { ClusterResources } from '../queue/cluster-resources.js';
import { createConcurrencyLimiter } from '../queue/concurrency-limiter.js';
import { type ChatModel, type Completion, createChatModel } from './chat-model.js';
import { createCircuitBreaker } from './circuit-breaker.js';
import type { ModelConfig, ModelsConfig } from './model-config.js';
import type { ModelRequest } from './model-request.js';
import { createTranscriber, type Transcribe } from './transcribe.js';

export type ModelRole = 'sql' | 'writer' | 'moderation';

export interface Models {
  has(role: ModelRole): boolean;
  complete(role: ModelRole, request: ModelRequest): Promise<Completion>;
  readonly embed?: (texts: readonly string[]) => Promise<number[][]>;
  readonly transcribe?: Transcribe;
}

/** The configured models by role. `sql` and `writer` fall back to `default`, and a failing model to `fallback`. */
export function openModels(configs: ModelsConfig, now: () => number, shared: ClusterResources): Models {
  const open = (role: keyof ModelsConfig): ChatModel | undefined =>
    configs[role] && createManagedModel(role, configs[role], now, shared);
  const [defaultModel, fallback] = [open('default'), open('fallback')];
  const byRole = {
    sql: open('sql') ?? defaultModel,
    writer: open('writer') ?? defaultModel,
    moderation: open('moderation'),
  };
  return {
    has: (role) => byRole[role] !== undefined,
    async complete(role, request) {
      const primary = byRole[role];
      if (!primary) throw new Problem('model_not_configured');
      try {
        return await primary.complete(request);
      } catch (error) {
        if (!fallback || request.signal.aborted) throw error;
        return fallback.complete(request);
      }
    },
    embed: open('embedding')?.embed,
    transcribe: configs.transcription && createManagedTranscriber(configs.transcription, shared),
  };
}

/** Wraps a model with its concurrency limit, a circuit breaker and tracing. */
function createManagedModel(role: string, config: ModelConfig, now: () => number, shared: ClusterResources): ChatModel {
  const model = createChatModel(config);
  const limit = createConcurrencyLimiter(digest(config.baseUrl, config.model), config.concurrency, shared);
  const breaker = createCircuitBreaker(now);
  const traceAttributes = { kind: 'model', role, model: config.model } as const;
  return {
    async complete(request) {
      const call = (): Promise<Completion> =>
        traced(
          { ...traceAttributes, operation: 'chat' },
          () => model.complete(request),
          ({ promptTokens, completionTokens }) => ({ promptTokens, completionTokens }),
        );
      // Fail before waiting for a slot. `run` checks again, because earlier calls may open the circuit during the wait.
      breaker.throwIfOpen();
      return limit(request.signal, () => breaker.run(request.signal, call));
    },
    embed: (texts) =>
      limit(undefined, () => traced({ ...traceAttributes, operation: 'embeddings' }, () => model.embed(texts))),
  };
}

function createManagedTranscriber(config: ModelConfig, shared: ClusterResources): Transcribe {
  const transcribe = createTranscriber(config);
  const limit = createConcurrencyLimiter(digest(config.baseUrl, config.model), config.concurrency, shared);
  return (audio, signal) =>
    limit(signal, () =>
      traced(
        { kind: 'model', role: 'transcription', model: config.model, operation: 'transcription' },
        () => transcribe(audio, signal),
        ({ promptTokens, completionTokens }) => ({ promptTokens, completionTokens }),
      ),
    );
}
