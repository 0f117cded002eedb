import type { Config, ModelConfig } from '../config/config.js';
import { digest } from '../digest.js';
import { Problem } from '../problem.js';
import { limitOf } from '../queue/limit.js';
import type { Shared } from '../queue/shared.js';
import { traced } from '../telemetry/traced.js';
import { createBreaker } from './breaker.js';
import { type ChatModel, type Completion, chatModel, type ModelRequest } from './chat-model.js';

export type Role = 'sql' | 'writer';

export interface Models {
  has(role: Role): boolean;
  complete(role: Role, request: ModelRequest): Promise<Completion>;
  readonly embed?: (texts: readonly string[]) => Promise<number[][]>;
}

/** The configured models by role. A role falls back to `default`, and a failing model to `fallback`. */
export function openModels(configs: Config['models'], now: () => number, shared: Shared): Models {
  const open = (role: keyof Config['models']): ChatModel | undefined =>
    configs[role] && tended(role, configs[role], now, shared);
  const [general, fallback] = [open('default'), open('fallback')];
  const byRole = { sql: open('sql') ?? general, writer: open('writer') ?? general };
  return {
    has: (role) => byRole[role] !== undefined,
    async complete(role, request) {
      const first = byRole[role];
      if (!first) throw new Problem('model_unreachable', 'No model is configured.');
      try {
        return await first.complete(request);
      } catch (error) {
        if (!fallback || request.signal.aborted) throw error;
        return fallback.complete(request);
      }
    },
    embed: open('embedding')?.embed,
  };
}

/** A model within its concurrency limit, behind a breaker, and traced. */
function tended(role: string, config: ModelConfig, now: () => number, shared: Shared): ChatModel {
  const model = chatModel(config);
  const limit = limitOf(digest(config.baseUrl, config.model), config.concurrency, shared);
  const breaker = createBreaker(now);
  const about = { kind: 'model', role, model: config.model } as const;
  return {
    async complete(request) {
      const call = (): Promise<Completion> =>
        traced(
          { ...about, operation: 'chat' },
          () => model.complete(request),
          ({ promptTokens, completionTokens }) => ({ promptTokens, completionTokens }),
        );
      // Checked again once it has a slot, since the calls that it waited behind may have tripped it.
      breaker.check();
      return limit(request.signal, () => breaker.run(request.signal, call));
    },
    embed: (texts) => limit(undefined, () => traced({ ...about, operation: 'embeddings' }, () => model.embed(texts))),
  };
}
