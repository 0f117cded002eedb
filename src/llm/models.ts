import type { Config, ModelConfig } from '../config/config.js';
import { Problem } from '../problem.js';
import type { Shared } from '../queue/shared.js';
import { type ChatModel, type Completion, chatModel, type ModelRequest } from './chat-model.js';

export type Role = 'sql' | 'writer';

export interface Models {
  has(role: Role): boolean;
  complete(role: Role, request: ModelRequest): Promise<Completion>;
  readonly embed?: (texts: readonly string[]) => Promise<number[][]>;
}

/** After this many failures in a row, a model is left alone for `restMs`, so that nobody waits on it. */
const failuresToTrip = 3;
const restMs = 30_000;

/** The configured models by role. A role falls back to `default`, and a failing model to `fallback`. */
export function openModels(configs: Config['models'], now: () => number, _shared: Shared): Models {
  const open = (config: ModelConfig | undefined): ChatModel['complete'] | undefined =>
    config && withBreaker(chatModel(config), now);
  const [general, fallback] = [open(configs.default), open(configs.fallback)];
  const byRole = { sql: open(configs.sql) ?? general, writer: open(configs.writer) ?? general };
  return {
    has: (role) => byRole[role] !== undefined,
    async complete(role, request) {
      const first = byRole[role];
      if (!first) throw new Problem('model_unreachable', 'No model is configured.');
      try {
        return await first(request);
      } catch (error) {
        if (!fallback || request.signal.aborted) throw error;
        return fallback(request);
      }
    },
    embed: configs.embedding && chatModel(configs.embedding).embed,
  };
}

function withBreaker(model: ChatModel, now: () => number): ChatModel['complete'] {
  let failures = 0;
  let last: { error: unknown; at: number } | undefined;
  return async (request) => {
    if (last && failures >= failuresToTrip && now() - last.at < restMs) throw last.error;
    try {
      const completion = await model.complete(request);
      failures = 0;
      return completion;
    } catch (error) {
      // A request that was stopped or refused says nothing of the server's health.
      if (!request.signal.aborted && (error as Problem).code !== 'model_rejected') {
        failures += 1;
        last = { error, at: now() };
      }
      throw error;
    }
  };
}
