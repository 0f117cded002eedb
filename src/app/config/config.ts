import { z } from 'zod';
import { grantSchema } from '../../access/grants/grant.js';
import { sandboxSchema } from '../../analysis/sandbox/sandbox.js';
import { durationSchema } from '../../base/config-file/duration.js';
import { redisUrlSchema } from '../../queue/redis-url.js';
import { languages } from '../../text/language.js';
import { botSchema } from './bot-config.js';

const weekdays = ['monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday', 'sunday'];

const timezone = z.string().refine(isTimezone, 'Give an IANA time zone, such as Asia/Shanghai.');
const positiveInt = z.int().positive();
const name = z.string().regex(/^[\p{L}\p{N}_-]{1,64}$/u, 'A name holds only letters, digits, - and _.');
const people = z.array(z.string().min(1));
const attribute = z.union([z.string(), z.number(), z.boolean()]).transform(String);

export const modelConfigSchema = z.strictObject({
  baseUrl: z.url({ protocol: /^https?$/ }).default('https://api.openai.com/v1'),
  apiKey: z.string().optional(),
  model: z.string().min(1),
  /** How long the model may be silent. Some send nothing while they think. */
  timeout: durationSchema.prefault('90s'),
  /** Thinking included. When it is not set, the limit adapts to the model. */
  maxTokens: positiveInt.optional(),
  concurrency: positiveInt.default(16),
  /** The strictest reply format to request. If the server rejects it, the next looser one is used. */
  json: z.enum(['schema', 'object', 'none']).default('schema'),
  /** Added to each request's body, such as `reasoning_effort: high`. */
  options: z.record(z.string(), z.unknown()).default({}),
});

export const datasourceSchema = z.strictObject({
  url: z
    .string()
    .regex(
      /^((mysql|postgres(ql)?):\/\/|(sqlite|duckdb|file):.)/,
      'Start with mysql://, postgres://, sqlite:, duckdb: or file:.',
    ),
  timeout: durationSchema.prefault('10s'),
  maxRows: positiveInt.default(2000),
  timezone: timezone.optional(),
  concurrency: positiveInt.default(4),
  cache: durationSchema.prefault('60s'),
});

export const agentSchema = z.strictObject({
  datasource: z.string(),
  /** The agent's previous datasource. Set it to keep the agent's stored data after changing datasource. */
  keepFrom: z.string().optional(),
  description: z.string().optional(),
  semantic: z.string().optional(),
  /** A folder of documents. */
  knowledge: z.string().optional(),
  /** A folder of templates that replace the built-in ones of the same name. */
  prompts: z.string().optional(),
  instructions: z.string().optional(),
  valuesToModel: z.boolean().default(true),
  access: z.array(grantSchema).optional(),
  minGroupSize: z.int().min(2).optional(),
  blockedTopics: z.array(z.string().min(1)).default([]),
  dailyTokens: positiveInt.default(20_000_000),
  approval: z
    .strictObject({
      when: z
        .preprocess((when) => [when].flat(), z.array(z.enum(['analysis', 'sensitive', 'costly', 'always'])))
        .default(['analysis', 'costly']),
      approvers: people.default([]),
      costlyRows: positiveInt.default(50_000_000),
    })
    .prefault({}),
});

const groupSchema = z.strictObject({
  members: people.default([]),
  attributes: z.record(z.string(), z.union([attribute.transform((value) => [value]), z.array(attribute)])).default({}),
  /** The first column names the person; the others are their attributes. */
  from: z.strictObject({ datasource: z.string(), sql: z.string() }).optional(),
});

export const configSchema = z.strictObject({
  timezone: timezone.default(() => Intl.DateTimeFormat().resolvedOptions().timeZone),
  locale: z
    .preprocess(
      (tag) =>
        String(tag)
          .replace(/^zh\b.*/i, 'zh-CN')
          .replace(/^en\b.*/i, 'en'),
      z.enum(languages),
    )
    .default('en'),
  weekStart: z
    .preprocess(
      (day) => (typeof day === 'string' ? weekdays.indexOf(day.toLowerCase()) + 1 : day),
      z.int().min(1, 'Give a weekday, such as monday.').max(7),
    )
    .default(1),
  fiscalYearStart: z.int({ error: 'Give the number of a month, 1 to 12.' }).min(1).max(12).default(1),
  store: z
    .string()
    .regex(/^(sqlite:.|mysql:\/\/)/, 'Start with sqlite: or mysql://.')
    .default('sqlite:.tabletalk/state.db'),
  redis: redisUrlSchema.optional(),
  /** Encrypts the secrets that admins enter in the console. */
  secretKey: z.string().min(32).optional(),
  server: z
    .strictObject({
      host: z.string().default('127.0.0.1'),
      port: z.int().min(0).max(65535).default(3000),
      /** Where people reach the pages, when that is not `host` and `port`. */
      url: z.url().optional(),
    })
    .prefault({}),
  limits: z
    .strictObject({
      questionsPerMinute: positiveInt.default(30),
      turnsAtOnce: positiveInt.default(32),
      queued: positiveInt.default(5000),
    })
    .prefault({}),
  keep: z
    .strictObject({
      results: durationSchema.prefault('24h'),
      threads: durationSchema.prefault('30d'),
      audit: durationSchema.prefault('180d'),
    })
    .prefault({}),
  models: z
    .strictObject({
      default: modelConfigSchema.optional(),
      sql: modelConfigSchema.optional(),
      writer: modelConfigSchema.optional(),
      embedding: modelConfigSchema.optional(),
      fallback: modelConfigSchema.optional(),
    })
    .default({}),
  sandbox: sandboxSchema,
  datasources: z.record(name, datasourceSchema),
  agents: z.record(name, agentSchema),
  groups: z.record(name, groupSchema).default({}),
  admins: people.default([]),
  bots: z.record(name, botSchema).default({}),
  /** `roles` maps a label to the email address of a person to test as. */
  playground: z
    .strictObject({ agents: z.array(z.string()).min(1).optional(), roles: z.record(z.string(), z.email()).default({}) })
    .prefault({}),
});

export type Config = z.infer<typeof configSchema>;
export type AgentConfig = z.infer<typeof agentSchema>;
export type DatasourceConfig = z.infer<typeof datasourceSchema>;
export type ModelConfig = z.infer<typeof modelConfigSchema>;
export type GroupConfig = z.infer<typeof groupSchema>;

function isTimezone(timeZone: string): boolean {
  try {
    return Boolean(Intl.DateTimeFormat('en', { timeZone }));
  } catch {
    return false;
  }
}
