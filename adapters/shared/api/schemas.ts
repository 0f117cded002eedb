import { z } from 'zod';
import { metricQuerySchema } from '../../../src/semantic/queries/metric-query.js';

// Request and response schemas of the HTTP API and the MCP tools. Both people and models read the descriptions.

export const apiRequestFields = {
  text: z.string().describe('The question in English or Chinese, or the reply to what `resume` waits for.'),
  agent: z.string().max(64).describe('Left out, the first agent that the key reaches.'),
  thread: z
    .string()
    .max(200)
    .describe('Any id of your choice. Requests with the same one can follow up on each other.'),
  resume: z
    .string()
    .max(64)
    .describe('A `pending.id`. Reply in `text`, or leave `text` out to fetch the outcome of a request for approval.'),
  now: z.string().max(64).describe('The ISO moment that periods such as "last month" count from.'),
  query: metricQuerySchema.describe(
    'Metrics and dimensions by `name`. `period` is half-open: May is start 2026-05-01, end 2026-06-01.',
  ),
  sqlOnly: z.boolean().describe('Give the SQL that would run, checked against the grants, and do not run it.'),
};

export const askRequestSchema = z
  .strictObject({
    text: apiRequestFields.text.nullish(),
    query: apiRequestFields.query.nullish(),
    agent: apiRequestFields.agent.nullish(),
    thread: apiRequestFields.thread.nullish(),
    resume: apiRequestFields.resume.nullish(),
    now: apiRequestFields.now.nullish(),
    sqlOnly: apiRequestFields.sqlOnly.nullish(),
  })
  .refine(({ query, text, resume }) => !query || !(text || resume), 'Give `query` without `text` or `resume`.');

const columnSchema = z.object({ name: z.string(), type: z.enum(['text', 'number', 'date', 'datetime', 'boolean']) });
const tableFields = {
  columns: z.array(columnSchema),
  rows: z.array(z.array(z.string().nullable())).describe('Exact values as strings. A percentage is a fraction.'),
};

export const answerResponseSchema = z.object({
  status: z.enum(['answered', 'chat', 'clarify', 'needs_approval', 'needs_model', 'refused', 'failed']),
  route: z.string().nullable().describe('direct, metric, sql or analysis.'),
  text: z.string().describe('The headline, the question back, or what went wrong.'),
  understood: z.string().nullable().describe('The question as it was understood.'),
  sql: z.string().nullable(),
  notes: z.array(z.string()).describe('What changes how the answer should be read. Show them with it.'),
  ...tableFields,
  columnDetails: z
    .array(
      z.object({
        label: z.string(),
        role: z.enum(['time', 'dimension', 'measure']).optional(),
        format: z.enum(['number', 'currency', 'percent']).optional(),
        unit: z.string().optional(),
        scale: z.number().optional().describe('Already applied to `rows`.'),
        labels: z.record(z.string(), z.string()).optional().describe('For the codes in `rows`.'),
      }),
    )
    .describe('How to show each of `columns`.'),
  truncated: z.boolean(),
  totalRows: z.int().nullable().describe('For a list: how many rows pass its filters.'),
  pending: z
    .object({
      id: z.string().describe('Send it back as `resume`.'),
      options: z.array(z.string()).optional(),
      plan: z.array(z.object({ title: z.string(), sql: z.string() })).optional(),
    })
    .nullable(),
  steps: z
    .array(z.object({ title: z.string(), sql: z.string().nullable(), error: z.string().optional(), ...tableFields }))
    .describe('Of an analysis.'),
  error: z.object({ code: z.string(), message: z.string() }).nullable(),
  period: z.object({ start: z.iso.date().nullable(), end: z.iso.date().nullable() }).nullable().describe('Half-open.'),
  suggestions: z.array(z.string()).describe('Questions that can be answered, when this one was not.'),
  usage: z.object({ modelCalls: z.int(), promptTokens: z.int(), completionTokens: z.int(), ms: z.number() }),
  traceId: z.string(),
});

export const streamEventSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('progress'), stage: z.string(), text: z.string(), traceId: z.string() }),
  z.object({ type: z.literal('result'), result: answerResponseSchema }),
]);

const nameFields = { name: z.string(), names: z.array(z.string()), description: z.string().optional() };

export const agentsResponseSchema = z.object({
  agents: z.array(z.object({ name: z.string(), description: nameFields.description })),
});

export const metricsResponseSchema = z.object({
  agent: z.string(),
  metrics: z.array(
    z.object({
      ...nameFields,
      format: z.enum(['number', 'currency', 'percent']),
      unit: z.string().optional(),
      hasTime: z.boolean().describe('Whether `period`, `grain` and `compare` apply.'),
      by: z.array(z.string()).describe('The dimensions that it can be grouped by.'),
    }),
  ),
  dimensions: z.array(z.object(nameFields)),
});
