import { z } from 'zod';
import { groupSchema, peopleSchema } from '../../access/people/group-config.js';
import { agentSchema } from '../../agent/agent-config.js';
import { sandboxSchema } from '../../analysis/sandbox/sandbox.js';
import { schemaMessage } from '../../base/config-file/schema-issue.js';
import { limitsSchema } from '../../conversation/conversation-config.js';
import { datasourceSchema } from '../../datasources/datasource-config.js';
import { modelsSchema } from '../../llm/model-config.js';
import { redisUrlSchema } from '../../queue/redis-url.js';
import { retentionSchema, storeUrlSchema } from '../../store/store-config.js';
import { localeSchema } from '../../text/locale-config.js';
import { fiscalYearStartSchema, timezoneSchema, weekStartSchema } from '../../text/periods/calendar-config.js';
import { botSchema } from './bot-config.js';

const name = z.string().regex(/^[\p{L}\p{N}_-]{1,64}$/u, schemaMessage('name_invalid'));

export const configSchema = z.strictObject({
  timezone: timezoneSchema.default(() => Intl.DateTimeFormat().resolvedOptions().timeZone),
  locale: localeSchema,
  weekStart: weekStartSchema,
  fiscalYearStart: fiscalYearStartSchema,
  store: storeUrlSchema,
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
  limits: limitsSchema,
  keep: retentionSchema,
  models: modelsSchema,
  sandbox: sandboxSchema,
  datasources: z.record(name, datasourceSchema).default({}),
  agents: z.record(name, agentSchema).default({}),
  groups: z.record(name, groupSchema).default({}),
  admins: peopleSchema.default([]),
  bots: z.record(name, botSchema).default({}),
  /** `roles` maps a label to the email address of a person to test as. */
  playground: z
    .strictObject({ agents: z.array(z.string()).min(1).optional(), roles: z.record(z.string(), z.email()).default({}) })
    .prefault({}),
});

export type Config = z.infer<typeof configSchema>;
