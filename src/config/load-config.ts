import { existsSync, readFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { parseEnv } from 'node:util';
import { type Config, configSchema } from './config.js';
import { ConfigError, type Diagnostic, type Mistake } from './diagnostic.js';
import { referenceMistakes } from './references.js';
import { readYamlFile } from './yaml-file.js';

export interface LoadedConfig {
  /** Every path in it is absolute. */
  readonly config: Config;
  /** The files it was read from, to watch for edits. */
  readonly files: readonly string[];
  locate(mistake: Mistake): Diagnostic;
}

/** Reads `tabletalk.yaml` and the `.env` beside it, or throws a `ConfigError`. */
export function loadConfig(file: string, environment: NodeJS.ProcessEnv): LoadedConfig {
  const folder = dirname(resolve(file));
  const { value, locate } = readYamlFile(file, configSchema, environmentIn(folder, environment));
  const mistakes = referenceMistakes(value);
  if (mistakes.length > 0) throw new ConfigError(mistakes.map(locate));
  return { config: withAbsolutePaths(value, folder), files: [resolve(file), resolve(folder, '.env')], locate };
}

/** The process's variables win over those of the folder's `.env`. */
export function environmentIn(folder: string, environment: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const file = resolve(folder, '.env');
  return existsSync(file) ? { ...parseEnv(new TextDecoder().decode(readFileSync(file))), ...environment } : environment;
}

export function withAbsolutePaths(config: Config, folder: string): Config {
  const url = (text: string): string =>
    text.replace(
      /^(sqlite|duckdb|file):(.+)$/,
      (_whole, scheme: string, path: string) => `${scheme}:${resolve(folder, path)}`,
    );
  const path = (text: string | undefined): string | undefined => text && resolve(folder, text);
  return {
    ...config,
    store: url(config.store),
    datasources: mapValues(config.datasources, (datasource) => ({ ...datasource, url: url(datasource.url) })),
    agents: mapValues(config.agents, (agent) => ({
      ...agent,
      semantic: path(agent.semantic),
      prompts: path(agent.prompts),
      knowledge: path(agent.knowledge),
    })),
  };
}

function mapValues<T>(record: Record<string, T>, change: (value: T) => T): Record<string, T> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value)]));
}
