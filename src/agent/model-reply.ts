import { z } from 'zod';
import { chartKinds } from '../charts/chart-kind.js';
import { metricQuerySchema } from '../semantic/metric-query.js';
import { planSchema } from './plan/plan.js';

const dressing = {
  title: z.string().optional(),
  assumption: z.string().optional(),
  chart: z.enum(chartKinds).optional().catch(undefined),
};

const kinds = {
  // An unknown key is refused: dropping it could drop a condition.
  metric: z.strictObject({ kind: z.literal('metric'), ...metricQuerySchema.shape, ...dressing }),
  sql: z.object({ kind: z.literal('sql'), sql: z.string().min(1), ...dressing }),
  plan: z.object({ kind: z.literal('plan'), steps: planSchema, ...dressing }),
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
  kinds.metric,
  kinds.sql,
  kinds.plan,
  kinds.clarify,
  kinds.cannot,
  kinds.tables,
  kinds.present,
  kinds.chat,
  kinds.help,
]);

export type ModelReply = z.infer<typeof modelReplySchema>;

const word = z.string().optional();

/** Some servers count the schema as prompt, so it leaves to the prompt and to zod what needs no holding to. */
const inOutline = {
  ...kinds,
  metric: kinds.metric.omit({ grainAt: true }).extend({
    period: z.union([z.literal('asked'), z.object({ start: word, end: word })]).optional(),
    chart: word,
  }),
  sql: kinds.sql.extend({ chart: word }),
  plan: z.object({
    kind: kinds.plan.shape.kind,
    steps: z.array(z.object({ id: z.string(), title: z.string(), do: z.looseObject({ kind: z.string() }) })),
    title: word,
    assumption: word,
  }),
};

const jsonSchemas = new Map<string, Record<string, unknown>>();

/** For servers that can hold a model to a schema. It has only the kinds that would be accepted now. */
export function jsonSchemaFor(offered: Readonly<Record<ModelReply['kind'], boolean>>): Record<string, unknown> {
  const names = (Object.keys(kinds) as ModelReply['kind'][]).filter((kind) => offered[kind]);
  const schema =
    jsonSchemas.get(names.join()) ??
    z.toJSONSchema(z.union(names.map((kind) => inOutline[kind])), {
      io: 'input',
      // Grammar-based servers are slowed or stumped by patterns and large bounds; zod checks them afterwards.
      override: ({ jsonSchema }) => {
        for (const key of ['pattern', 'maximum', 'maxItems', 'minLength', 'default']) delete jsonSchema[key];
        if (jsonSchema.type === 'object') jsonSchema.additionalProperties ??= false;
      },
    });
  jsonSchemas.set(names.join(), schema);
  return schema;
}
