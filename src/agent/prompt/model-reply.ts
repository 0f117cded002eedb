import { z } from 'zod';
import { maxQuestions } from '../../matcher/parts/split-questions.js';
import { columnHintSchema } from '../../results/free-sql/column-hint.js';
import { chartKinds } from '../../semantic/queries/chart-kind.js';
import { comparisonSchema } from '../../semantic/queries/metric-query.js';
import { overviewQuerySchema } from '../../semantic/queries/overview-query.js';
import { flatQuerySchemas } from '../../semantic/queries/semantic-query.js';
import { budget } from '../budget.js';
import { type LookKind, lookSchema, lookSchemas } from '../looks/look.js';
import { planSchema } from '../plan/plan.js';

const presentationFields = {
  title: z.string().optional(),
  assumption: z.string().optional(),
  chart: z.enum(chartKinds).optional().catch(undefined),
};

const columnHints = z.array(columnHintSchema).optional();

const queryReplySchemas = flatQuerySchemas(presentationFields);

const singleReplySchemas = {
  ...queryReplySchemas,
  sql: z.object({
    kind: z.literal('sql'),
    sql: z.string().min(1),
    columns: columnHints.catch(undefined),
    ...presentationFields,
  }),
};

type SingleReplySchema = (typeof singleReplySchemas)[keyof typeof singleReplySchemas];

const singleReplySchema = z.discriminatedUnion(
  'kind',
  Object.values(singleReplySchemas) as [SingleReplySchema, ...SingleReplySchema[]],
);

const replySchemas = {
  ...singleReplySchemas,
  overview: overviewQuerySchema.extend({ kind: z.literal('overview'), ...presentationFields }),
  parts: z.object({ kind: z.literal('parts'), parts: z.array(singleReplySchema).min(1).max(maxQuestions) }),
  plan: z.object({ kind: z.literal('plan'), steps: planSchema, ...presentationFields }),
  clarify: z.object({
    kind: z.literal('clarify'),
    question: z.string().min(1),
    options: z.array(z.string()).default([]),
  }),
  cannot: z.object({ kind: z.literal('cannot'), missing: z.string().default('') }),
  look: z.object({ kind: z.literal('look'), at: z.array(lookSchema).min(1).max(budget.looksPerRound) }),
  // An agent's own template may describe this look as a reply.
  tables: lookSchemas.tables,
  present: z.object({ kind: z.literal('present'), chart: z.enum(chartKinds) }),
  chat: z.object({ kind: z.literal('chat'), text: z.string() }),
  help: z.object({ kind: z.literal('help'), examples: z.array(z.string()).default([]) }),
};

type ReplySchema = (typeof replySchemas)[keyof typeof replySchemas];

export const modelReplySchema = z.discriminatedUnion(
  'kind',
  Object.values(replySchemas) as [ReplySchema, ...ReplySchema[]],
);

export type ModelReply = z.infer<typeof modelReplySchema>;

const optionalString = z.string().optional();

const compactPeriod = z.object({ start: optionalString, end: optionalString });
const compactBaseline = z.union([comparisonSchema.options[0], compactPeriod]);

function compactQuerySchema({ shape: { grainAt, ...shape } }: z.ZodObject): z.ZodObject {
  return z.strictObject({
    ...shape,
    period: z.union([z.literal('asked'), compactPeriod]).optional(),
    ...(shape.compare && { compare: z.union([compactBaseline, z.array(compactBaseline)]).optional() }),
    chart: optionalString,
  });
}

/**
 * Some servers count the schema as prompt tokens, so this version is shorter. The prompt describes the omitted details,
 * and zod checks them.
 */
const compactReplySchemas = {
  ...replySchemas,
  ...Object.fromEntries(Object.entries(queryReplySchemas).map(([kind, schema]) => [kind, compactQuerySchema(schema)])),
  sql: replySchemas.sql.extend({ columns: columnHints, chart: optionalString }),
  overview: z.looseObject({ kind: replySchemas.overview.shape.kind }),
  parts: replySchemas.parts.extend({ parts: z.array(z.looseObject({ kind: z.string() })) }),
  plan: z.object({
    kind: replySchemas.plan.shape.kind,
    steps: z.array(
      z.object({ id: z.string(), title: z.string(), source: optionalString, do: z.looseObject({ kind: z.string() }) }),
    ),
    title: optionalString,
    assumption: optionalString,
  }),
};

const jsonSchemaCache = new Map<string, Record<string, unknown>>();

/** For servers that support structured output. It contains only the reply kinds that are allowed now. */
export function replyJsonSchema(
  offered: Readonly<Partial<Record<ModelReply['kind'], boolean>>>,
  looks: readonly LookKind[] = [],
): Record<string, unknown> {
  const names = (Object.keys(replySchemas) as ModelReply['kind'][]).filter((kind) => offered[kind]);
  const key = [names, looks].join(' ');
  const look = replySchemas.look.extend({ at: z.array(z.union(looks.map((kind) => lookSchemas[kind]))) });
  const schema =
    jsonSchemaCache.get(key) ??
    z.toJSONSchema(z.union([...names.map((kind) => compactReplySchemas[kind]), ...(looks.length > 0 ? [look] : [])]), {
      io: 'input',
      // Patterns and large bounds make grammar-based servers slow or fail. zod checks them afterwards.
      override: ({ jsonSchema }) => {
        for (const key of ['pattern', 'maximum', 'maxItems', 'minLength', 'maxLength', 'default'])
          delete jsonSchema[key];
        if (jsonSchema.type === 'object') jsonSchema.additionalProperties ??= false;
      },
    });
  jsonSchemaCache.set(key, schema);
  return schema;
}
