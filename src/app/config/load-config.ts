import { dirname, resolve } from 'node:path';
import { ConfigError, type ConfigMistake, type Diagnostic } from '../../base/config-file/diagnostic.js';
import { parseWithSchema, readYaml, sortByLine } from '../../base/config-file/yaml-file.js';
import { isYamlMap } from '../../base/config-file/yaml-text.js';
import { problemMessage } from '../../base/problem.js';
import { fileUrlPattern } from '../../datasources/file-url.js';
import { type Config, configSchema } from './config.js';
import { readEnvFile } from './env-file.js';
import { dropInvalidParts, withPlaceholderEntries } from './partial-config.js';
import { findReferenceMistakes } from './references.js';
import { substituteVariables } from './variables.js';

export interface LoadedConfig {
  /** Every path in it is absolute. */
  readonly config: Config;
  /** The files it was read from, to watch for edits. */
  readonly files: readonly string[];
  locate(mistake: ConfigMistake): Diagnostic;
}

/** Reads `tabletalk.yaml` and the `.env` beside it, or throws a `ConfigError` that lists every mistake. */
export function loadConfig(file: string, environment: NodeJS.ProcessEnv): LoadedConfig {
  const { loaded, diagnostics } = loadPartialConfig(file, environment);
  if (diagnostics.length > 0) throw new ConfigError(diagnostics);
  return loaded;
}

/** Returns the config without its invalid parts, and the diagnostics. Use it for `check` only, never for serving. */
export function loadPartialConfig(
  file: string,
  environment: NodeJS.ProcessEnv,
): { loaded: LoadedConfig; diagnostics: Diagnostic[] } {
  const folder = dirname(resolve(file));
  const { value: rawContent, locate, isBlank } = readYaml(file);
  // An editor empties a file for a moment while it saves it, and that must not remove every agent.
  if (isBlank) throw new ConfigError([locate({ path: [], ...problemMessage('config_file_empty') })]);
  const { content, unset } = substituteVariables(
    withoutEmptySections(rawContent),
    loadEnvironment(folder, environment),
    configSchema,
  );
  const isNew = ({ path }: ConfigMistake): boolean => !unset.some((other) => other.path.join() === path.join());
  const mistakes = [...unset, ...parseWithSchema(content, configSchema).mistakes.filter(isNew)];
  const config = dropInvalidParts(content, mistakes);
  // An entry that is declared but invalid is not reported again at each reference to it.
  if (config) mistakes.push(...findReferenceMistakes(withPlaceholderEntries(config, content)));
  const diagnostics = sortByLine(mistakes.map(locate));
  if (!config) throw new ConfigError(diagnostics);
  const files = [resolve(file), resolve(folder, '.env')];
  return { loaded: { config: withAbsolutePaths(config, folder), files, locate }, diagnostics };
}

/** The process's variables win over those of the folder's `.env`. */
export function loadEnvironment(folder: string, environment: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return { ...readEnvFile(folder), ...environment };
}

export function withAbsolutePaths(config: Config, folder: string): Config {
  const url = (text: string): string =>
    text.replace(fileUrlPattern, (_whole, scheme: string, path: string) => `${scheme}:${resolve(folder, path)}`);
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
      tools: mapValues(agent.tools, (server) =>
        'cwd' in server ? { ...server, cwd: resolve(folder, server.cwd) } : server,
      ),
    })),
  };
}

/**
 * Drops empty top-level sections, such as `bots:` with everything commented out. A nested empty key stays a mistake: an
 * empty `access` must not mean the default.
 */
function withoutEmptySections(content: unknown): unknown {
  return isYamlMap(content)
    ? Object.fromEntries(Object.entries(content).filter(([, section]) => section !== null))
    : content;
}

function mapValues<T>(record: Record<string, T>, change: (value: T) => T): Record<string, T> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value)]));
}
