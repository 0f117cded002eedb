import { existsSync } from 'node:fs';
import { configSchema } from '../../src/config/config.js';
import { environmentIn, type LoadedConfig, loadConfig, withAbsolutePaths } from '../../src/config/load-config.js';
import { digest } from '../../src/digest.js';
import { Problem } from '../../src/problem.js';
import type { Parts } from './parts.js';

export interface SourceOptions {
  readonly config?: string;
  readonly data?: string;
}

const defaultFile = 'tabletalk.yaml';

/** The config that a command works with: a file, a bare database, or the demo. */
export async function configFrom({ config, data }: SourceOptions, parts: Parts): Promise<LoadedConfig> {
  if (config && data) throw new Problem('bad_request', 'Give either --config or --data.');
  if (config || (!data && existsSync(defaultFile))) return loadConfig(config ?? defaultFile, parts.environment);

  const { OPENAI_BASE_URL, OPENAI_API_KEY, OPENAI_MODEL } = environmentIn('.', parts.environment);
  const model = OPENAI_MODEL && { baseUrl: OPENAI_BASE_URL || undefined, apiKey: OPENAI_API_KEY, model: OPENAI_MODEL };
  const url = data && urlOf(data);
  const parsed = configSchema.safeParse({
    store: `sqlite:.tabletalk/data-${digest(url).slice(0, 12)}.db`,
    models: model ? { default: model } : {},
    datasources: url ? { data: { url } } : {},
    agents: { data: { datasource: 'data' } },
  });
  if (!parsed.success) {
    const mistakes = parsed.error.issues.map(
      ({ path, message }) => `${path[0] === 'models' ? 'OPENAI_BASE_URL' : '--data'}: ${message}`,
    );
    throw new Problem('bad_request', mistakes.join('\n'));
  }
  if (data)
    return {
      config: withAbsolutePaths(parsed.data, '.'),
      files: [],
      locate: ({ message }) => ({ file: '--data', line: 1, message }),
    };
  const demo = await parts.demo();
  return { ...demo, config: { ...demo.config, models: parsed.data.models } };
}

export function urlOf(data: string): string {
  if (/^[a-z]{2,}:/.test(data)) return data;
  if (!existsSync(data)) throw new Problem('bad_request', `--data: there is no file ${data}.`);
  if (/\.(sqlite3?|db3?)$/i.test(data)) return `sqlite:${data}`;
  return `${/\.(duckdb|ddb)$/i.test(data) ? 'duckdb' : 'file'}:${data}`;
}
