import { z } from 'zod';
import { botSchema } from '../../../src/app/config/bot-config.js';
import { configSchema } from '../../../src/app/config/config.js';
import { selectTablesToExpose } from '../../../src/app/drafting/select-tables.js';
import { issueMessage } from '../../../src/base/config-file/schema-issue.js';
import { UsageError } from '../../../src/base/problem.js';
import { modelConfigSchema } from '../../../src/llm/model-config.js';
import type { Schema, Table } from '../../../src/sql/schema.js';
import type { AppSetup } from '../../shared/app-setup.js';
import { printToStderr } from '../output.js';
import type { InitDatabase } from './database.js';
import type { InitBot } from './platform-steps.js';

export interface InitCommandOptions {
  readonly config?: string;
  readonly name?: string;
  readonly tables?: readonly string[];
  readonly reports?: readonly string[];
  readonly timezone?: string;
  readonly locale?: string;
  /** False for `--no-model`. */
  readonly model?: string | false;
  readonly modelUrl?: string;
  readonly platform?: readonly string[];
  readonly admin?: readonly string[];
  readonly yes?: boolean;
  readonly force?: boolean;
}

export interface InitModelChoice {
  readonly baseUrl?: string;
  readonly apiKey?: string;
  readonly model: string;
}

/** Supplies the answers that `init` needs. An invalid answer throws a `Problem`. */
export interface InitAnswerSource {
  confirmOverwrite(file: string): Promise<void>;
  timezone(): Promise<string>;
  database(url: string | undefined, connect: (url: string) => Promise<InitDatabase>): Promise<InitDatabase>;
  tables(schema: Schema): Promise<readonly Table[]>;
  model(): Promise<InitModelChoice | undefined>;
  bots(): Promise<readonly InitBot[]>;
  admins(): Promise<readonly string[]>;
  withProgress<T>(title: string, work: () => Promise<T>): Promise<T>;
}

/** Answers from flags, the environment and defaults. */
export function createFlagAnswerSource(
  options: InitCommandOptions,
  environment: NodeJS.ProcessEnv,
  apps: readonly AppSetup[],
): InitAnswerSource {
  if (options.name !== undefined) parseOption('--name', configSchema.shape.agents.unwrap().keyType, options.name);
  return {
    async confirmOverwrite(file) {
      if (!options.force) throw new UsageError(`${file} exists. Add --force to replace it.`);
    },
    timezone: async () => parseOption('--timezone', configSchema.shape.timezone, options.timezone),
    async database(url, connect) {
      if (url) return connect(url);
      throw new UsageError('Give the database: tabletalk init mysql://reader:password@host/shop');
    },
    async tables(schema) {
      try {
        const tables = selectTablesToExpose(schema, options.tables);
        if (tables.length === 0) throw new Error('Name the tables to open.');
        return tables;
      } catch (error) {
        throw new UsageError(`--tables: ${(error as Error).message}`);
      }
    },
    async model() {
      const model = options.model ?? environment.OPENAI_MODEL;
      if (!model && options.modelUrl) throw new UsageError('--model-url needs --model.');
      if (!model) return undefined;
      const baseUrl = options.modelUrl ?? (environment.OPENAI_BASE_URL || undefined);
      parseOption(options.modelUrl ? '--model-url' : 'OPENAI_BASE_URL', modelConfigSchema.shape.baseUrl, baseUrl);
      return { baseUrl, apiKey: environment.OPENAI_API_KEY || undefined, model };
    },
    bots: async () =>
      apps
        // Without `--platform`, print the setup steps once per platform (Lark counts as Feishu).
        .filter(({ name, preset }) => options.platform?.includes(name) ?? name === preset.platform)
        .map((app) => botFromVariables(app, options.platform ? environment : {})),
    admins: async () =>
      (options.admin ?? []).map((admin) => parseOption('--admin', z.email('Give an email address.'), admin)),
    withProgress(title, work) {
      printToStderr(`${title}…`);
      return work();
    },
  };
}

/** A bot has credentials only if all of them are there. */
export function botFromVariables(app: AppSetup, variables: NodeJS.ProcessEnv): InitBot {
  const entries = app.credentials.map(({ key, variable }) => [key, variables[variable]?.trim()]);
  if (entries.some(([, value]) => !value)) return { app };
  const credentials = Object.fromEntries(entries);
  parseOption(`The ${app.name} credentials`, botSchema, { ...app.preset, ...credentials });
  return { app, credentials };
}

function parseOption<S extends z.ZodType>(source: string, schema: S, value: unknown): z.output<S> {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  throw new UsageError(`${source}: ${parsed.error.issues.map(issueMessage)[0]?.message}`);
}
