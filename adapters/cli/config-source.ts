import { existsSync } from 'node:fs';
import { configSchema } from '../../src/app/config/config.js';
import { type LoadedConfig, loadConfig, loadEnvironment, withAbsolutePaths } from '../../src/app/config/load-config.js';
import { issueMessage } from '../../src/base/config-file/schema-issue.js';
import { digest } from '../../src/base/digest.js';
import { UsageError } from '../../src/base/problem.js';
import type { CliDependencies } from './dependencies.js';

export interface ConfigSourceOptions {
  readonly config?: string;
  readonly data?: string;
}

export const defaultConfigFile = 'tabletalk.yaml';

/** The config that a command works with: a file, a bare database, or the demo. */
export async function loadCommandConfig(
  { config, data }: ConfigSourceOptions,
  dependencies: CliDependencies,
): Promise<LoadedConfig> {
  if (config && data) throw new UsageError('Give either --config or --data.');
  if (config || (!data && existsSync(defaultConfigFile)))
    return loadConfig(config ?? defaultConfigFile, dependencies.environment);

  const { OPENAI_BASE_URL, OPENAI_API_KEY, OPENAI_MODEL } = loadEnvironment('.', dependencies.environment);
  const model = OPENAI_MODEL && { baseUrl: OPENAI_BASE_URL || undefined, apiKey: OPENAI_API_KEY, model: OPENAI_MODEL };
  const url = data && toDatasourceUrl(data);
  const parsed = configSchema.safeParse({
    store: `sqlite:.tabletalk/data-${digest(url).slice(0, 12)}.db`,
    models: model ? { default: model } : {},
    datasources: url ? { data: { url } } : {},
    agents: { data: { datasource: 'data' } },
  });
  if (!parsed.success) {
    const issues = parsed.error.issues.map(
      (issue) => `${issue.path[0] === 'models' ? 'OPENAI_BASE_URL' : '--data'}: ${issueMessage(issue).message}`,
    );
    throw new UsageError(issues.join('\n'));
  }
  if (data)
    return {
      config: withAbsolutePaths(parsed.data, '.'),
      files: [],
      locate: ({ message, detail }) => ({ file: '--data', line: 1, message, detail }),
    };
  const demo = await dependencies.loadDemoConfig();
  return { ...demo, config: { ...demo.config, models: parsed.data.models } };
}

export function toDatasourceUrl(data: string): string {
  if (/^[a-z]{2,}:/.test(data)) return data;
  if (!existsSync(data)) throw new UsageError(`--data: there is no file ${data}.`);
  if (/\.(sqlite3?|db3?)$/i.test(data)) return `sqlite:${data}`;
  return `${/\.(duckdb|ddb)$/i.test(data) ? 'duckdb' : 'file'}:${data}`;
}
