import { z } from 'zod';
import { botSchema } from '../../src/config/bot.js';
import { configSchema, modelSchema } from '../../src/config/config.js';
import type { Schema, Table } from '../../src/datasources/schema.js';
import { Problem } from '../../src/problem.js';
import { tablesToOpen } from '../../src/semantic/draft/tables-to-open.js';
import type { AppSetup } from '../app-setup.js';
import type { Database } from './init-database.js';
import type { Bot } from './init-platforms.js';

export interface InitOptions {
  readonly config?: string;
  readonly name?: string;
  readonly tables?: readonly string[];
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

export interface ModelChoice {
  readonly baseUrl?: string;
  readonly apiKey?: string;
  readonly model: string;
}

/** Where `init` gets its answers. Each is checked, and a bad one is a `Problem`. */
export interface Guide {
  allowOverwriting(file: string): Promise<void>;
  timezone(): Promise<string>;
  database(url: string | undefined, connect: (url: string) => Promise<Database>): Promise<Database>;
  tables(schema: Schema): Promise<readonly Table[]>;
  model(): Promise<ModelChoice | undefined>;
  bots(): Promise<readonly Bot[]>;
  admins(): Promise<readonly string[]>;
  working<T>(title: string, work: () => Promise<T>): Promise<T>;
}

/** Answers from flags, the environment and defaults. */
export function silentGuide(options: InitOptions, environment: NodeJS.ProcessEnv, apps: readonly AppSetup[]): Guide {
  if (options.name !== undefined) valid('--name', configSchema.shape.agents.keyType, options.name);
  return {
    async allowOverwriting(file) {
      if (!options.force) throw new Problem('bad_request', `${file} exists. Add --force to replace it.`);
    },
    timezone: async () => valid('--timezone', configSchema.shape.timezone, options.timezone),
    async database(url, connect) {
      if (url) return connect(url);
      throw new Problem('bad_request', 'Give the database: tabletalk init mysql://reader:password@host/shop');
    },
    async tables(schema) {
      try {
        const tables = tablesToOpen(schema, options.tables);
        if (tables.length === 0) throw new Error('Name the tables to open.');
        return tables;
      } catch (error) {
        throw new Problem('bad_request', `--tables: ${(error as Error).message}`);
      }
    },
    async model() {
      const model = options.model ?? environment.OPENAI_MODEL;
      if (!model && options.modelUrl) throw new Problem('bad_request', '--model-url needs --model.');
      if (!model) return undefined;
      const baseUrl = options.modelUrl ?? (environment.OPENAI_BASE_URL || undefined);
      valid(options.modelUrl ? '--model-url' : 'OPENAI_BASE_URL', modelSchema.shape.baseUrl, baseUrl);
      return { baseUrl, apiKey: environment.OPENAI_API_KEY || undefined, model };
    },
    bots: async () =>
      apps
        // Unasked, the steps are given once for each platform.
        .filter(({ name, preset }) => options.platform?.includes(name) ?? name === preset.platform)
        .map((app) => botFrom(app, options.platform ? environment : {})),
    admins: async () =>
      (options.admin ?? []).map((admin) => valid('--admin', z.email('Give an email address.'), admin)),
    working(title, work) {
      process.stderr.write(`${title}…\n`);
      return work();
    },
  };
}

/** A bot has credentials only if all of them are there. */
export function botFrom(app: AppSetup, variables: NodeJS.ProcessEnv): Bot {
  const entries = app.credentials.map(({ key, variable }) => [key, variables[variable]?.trim()]);
  if (entries.some(([, value]) => !value)) return { app };
  const credentials = Object.fromEntries(entries);
  valid(`The ${app.name} credentials`, botSchema, { ...app.preset, ...credentials });
  return { app, credentials };
}

function valid<S extends z.ZodType>(source: string, schema: S, value: unknown): z.output<S> {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  throw new Problem('bad_request', `${source}: ${parsed.error.issues[0]?.message}`);
}
