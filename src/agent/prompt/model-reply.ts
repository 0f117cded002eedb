import { z } from 'zod';
import { chartKinds } from '../../semantic/chart-kind.js';
import { metricQuerySchema } from '../../semantic/metric-query.js';
import { planSchema } from '../plan/plan.js';

const presentationFields = {
  title: z.string().optional(),
  assumption: z.string().optional(),
  chart: z.enum(chartKinds).optional().catch(undefined),
};

const replySchemas = {
  // An unknown key is refused: dropping it could drop a condition.
  metric: z.strictObject({ kind: z.literal('metric'), ...metricQuerySchema.shape, ...presentationFields }),
  sql: z.object({ kind: z.literal('sql'), sql: z.string().min(1), ...presentationFields }),
  plan: z.object({ kind: z.literal('plan'), steps: planSchema, ...presentationFields }),
  clarify: z.object({
    kind: z.literal('clarify'),
    question: z.string().min(1),
    options: z.array(z.string()).default([]),
  }),
  cannot: z.object({ kind: z.literal('cannot'), missing: z.string().default('') }),
  tables: z.object({ kind: z.literal('tables'), about: z.string().min(1) }),
  present: z.object({ kind: z.literal('present'), chart: z.enum(chartKinds) }),
  chat: z.object({ kind: z.literal('chat'), text: z.string() }),
  help: z.object({ kind: z.literal('help'), examples: z.array(z.string()).default([]) }),
};

export const modelReplySchema = z.discriminatedUnion('kind', [
  replySchemas.metric,
  replySchemas.sql,
  replySchemas.plan,
  replySchemas.clarify,
  replySchemas.cannot,
  replySchemas.tables,
  replySchemas.present,
  replySchemas.chat,
  replySchemas.help,
]);

export type ModelReply = z.infer<typeof modelReplySchema>;

const optionalString = z.string().optional();

/**
 * Some servers count the schema as prompt tokens, so this version is shorter. The prompt describes the omitted details,
 * and zod checks them.
 */
const compactReplySchemas = {
  ...replySchemas,
  metric: replySchemas.metric.omit({ grainAt: true }).extend({
    period: z.union([z.literal('asked'), z.object({ start: optionalString, end: optionalString })]).optional(),
    chart: optionalString,
  }),
  sql: replySchemas.sql.extend({ chart: optionalString }),
  plan: z.object({
    kind: replySchemas.plan.shape.kind,
    steps: z.array(z.object({ id: z.string(), title: z.string(), do: z.looseObject({ kind: z.string() }) })),
    title: optionalString,
    assumption: optionalString,
  }),
};

const jsonSchemaCache = new Map<string, Record<string, unknown>>();

/** For servers that support structured output. It contains only the reply kinds that are allowed now. */
export function replyJsonSchema(offered: Readonly<Record<ModelReply['kind'], boolean>>): Record<string, unknown> {
  const names = (Object.keys(replySchemas) as ModelReply['kind'][]).filter((kind) => offered[kind]);
  const schema =
    jsonSchemaCache.get(names.join()) ??
    z.toJSONSchema(z.union(names.map((kind) => compactReplySchemas[kind])), {
      io: 'input',
      // Patterns and large bounds make grammar-based servers slow or fail. zod checks them afterwards.
      override: ({ jsonSchema }) => {
        for (const key of ['pattern', 'maximum', 'maxItems', 'minLength', 'default']) delete jsonSchema[key];
        if (jsonSchema.type === 'object') jsonSchema.additionalProperties ??= false;
      },
    });
  jsonSchemaCache.set(names.join(), schema);
  return schema;
}
