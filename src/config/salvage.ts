import { agentSchema, type Config, configSchema, datasourceSchema } from './config.js';
import type { Mistake } from './diagnostic.js';
import { withoutPath } from './without-path.js';
import { fitted } from './yaml-file.js';

/** How much goes with a mistake. A model or bot goes whole: with a misspelt address, its key would go to the default one. */
const depths: Readonly<Record<PropertyKey, number>> = { agents: 3, datasources: 3, groups: 3, models: 2, bots: 2 };

/** What is left of a config's content without the parts that hold mistakes, if that is still a config. */
export function salvaged(content: unknown, mistakes: readonly Mistake[]): Config | undefined {
  const rest = mistakes.reduce(
    (left, { path }) => withoutPath(left, path.slice(0, depths[path[0] ?? ''] ?? 1)),
    content,
  );
  const { value, mistakes: further } = fitted(rest, configSchema);
  return value ?? (rest === content ? undefined : salvaged(rest, further));
}

/** With stand-ins for the datasources and agents that were set aside, so that what names them is found sound. */
export function withDeclaredNames(config: Config, content: unknown): Config {
  const { datasources, agents } = content as Record<'datasources' | 'agents', object>;
  const standIns = <T>(declared: object, standIn: T): Record<string, T> =>
    Object.fromEntries(Object.keys(declared).map((name) => [name, standIn]));
  const agent = agentSchema.parse({ datasource: Object.keys(datasources)[0] ?? '' });
  return {
    ...config,
    datasources: { ...standIns(datasources, datasourceSchema.parse({ url: 'sqlite:none' })), ...config.datasources },
    agents: { ...standIns(agents, agent), ...config.agents },
  };
}
