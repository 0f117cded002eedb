import { isDeepStrictEqual } from 'node:util';
import { agentSchema } from '../../agent/agent-config.js';
import type { ConfigMistake } from '../../base/config-file/diagnostic.js';
import { withoutPaths } from '../../base/config-file/without-paths.js';
import { parseWithSchema } from '../../base/config-file/yaml-file.js';
import { datasourceSchema } from '../../datasources/datasource-config.js';
import { type Config, configSchema } from './config.js';

/**
 * The path depth at which an invalid part is removed. A model or bot is removed whole: with a misspelt address, its key
 * would be sent to the default address.
 */
const removalDepths: Readonly<Record<PropertyKey, number>> = {
  agents: 3,
  datasources: 3,
  groups: 3,
  models: 2,
  bots: 2,
};

/** Removes the parts that have mistakes. Returns undefined if the rest is not a valid config. */
export function dropInvalidParts(content: unknown, mistakes: readonly ConfigMistake[]): Config | undefined {
  const rest = withoutPaths(
    content,
    mistakes.map(({ path }) => path.slice(0, removalDepths[path[0] ?? ''] ?? 1)),
  );
  const { value, mistakes: further } = parseWithSchema(rest, configSchema);
  return value ?? (isDeepStrictEqual(rest, content) ? undefined : dropInvalidParts(rest, further));
}

/** Adds placeholders for the datasources and agents that were removed, so that references to them stay valid. */
export function withPlaceholderEntries(config: Config, content: unknown): Config {
  const { datasources, agents } = content as Partial<Record<'datasources' | 'agents', object>>;
  const placeholders = <T>(declared: object | undefined, placeholder: T): Record<string, T> =>
    Object.fromEntries(Object.keys(declared ?? {}).map((name) => [name, placeholder]));
  const agent = agentSchema.parse({ datasource: Object.keys(datasources ?? {})[0] ?? '' });
  return {
    ...config,
    datasources: {
      ...placeholders(datasources, datasourceSchema.parse({ url: 'sqlite:none' })),
      ...config.datasources,
    },
    agents: { ...placeholders(agents, agent), ...config.agents },
  };
}
