import { dirname, resolve } from 'node:path';
import { type Config, configSchema } from './config.js';
import { ConfigError, type Diagnostic, type Mistake } from './diagnostic.js';
import { readEnvFile } from './env-file.js';
import { referenceMistakes } from './references.js';
import { salvaged, withDeclaredNames } from './salvage.js';
import { withVariables } from './variables.js';
import { byLine, fitted, readYaml } from './yaml-file.js';

export interface LoadedConfig {
  /** Every path in it is absolute. */
  readonly config: Config;
  /** The files it was read from, to watch for edits. */
  readonly files: readonly string[];
  locate(mistake: Mistake): Diagnostic;
}

/** Reads `tabletalk.yaml` and the `.env` beside it, or throws a `ConfigError` that lists every mistake. */
export function loadConfig(file: string, environment: NodeJS.ProcessEnv): LoadedConfig {
  const { loaded, diagnostics } = salvageConfig(file, environment);
  if (diagnostics.length > 0) throw new ConfigError(diagnostics);
  return loaded;
}

/** The mistakes in a config, and the config without the parts that hold them. It is fit to be checked, never served. */
export function salvageConfig(
  file: string,
  environment: NodeJS.ProcessEnv,
): { loaded: LoadedConfig; diagnostics: Diagnostic[] } {
  const folder = dirname(resolve(file));
  const { value: written, locate } = readYaml(file);
  const { content, unset } = withVariables(
    withoutEmptySections(written),
    environmentIn(folder, environment),
    configSchema,
  );
  const isNew = ({ path }: Mistake): boolean => !unset.some((other) => other.path.join() === path.join());
  const mistakes = [...unset, ...fitted(content, configSchema).mistakes.filter(isNew)];
  const config = salvaged(content, mistakes);
  // A name that is declared, though with a mistake, is not reported again wherever it is used.
  if (config) mistakes.push(...referenceMistakes(withDeclaredNames(config, content)));
  const diagnostics = byLine(mistakes.map(locate));
  if (!config) throw new ConfigError(diagnostics);
  const files = [resolve(file), resolve(folder, '.env')];
  return { loaded: { config: withAbsolutePaths(config, folder), files, locate }, diagnostics };
}

/** The process's variables win over those of the folder's `.env`. */
export function environmentIn(folder: string, environment: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return { ...readEnvFile(folder), ...environment };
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

/** `bots:` with all under it commented out. Deeper down it is a mistake: an empty `access` must not mean the default. */
function withoutEmptySections(content: unknown): unknown {
  const isMap = typeof content === 'object' && content !== null && !Array.isArray(content);
  return isMap ? Object.fromEntries(Object.entries(content).filter(([, section]) => section !== null)) : content;
}

function mapValues<T>(record: Record<string, T>, change: (value: T) => T): Record<string, T> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value)]));
}
