import { z } from 'zod';
import { durationSchema } from '../../base/config-file/duration.js';
import { schemaMessage } from '../../base/config-file/schema-issue.js';
import { parseFigure } from '../../text/parse-figure.js';
import { grains } from '../../text/periods/period.js';

const text = z.string().trim().min(1);
/** YAML reads `2026` as a number, and one word is easily written without its brackets. */
const word = z.union([text, z.number().transform(String)]);
const words = z.preprocess((value) => (value === undefined || Array.isArray(value) ? value : [value]), z.array(word));
/** A key with nothing under it is null in YAML. */
const mapOf = <T extends z.ZodType>(entry: T): z.ZodPreprocess<z.ZodRecord<z.ZodString, T>> =>
  z.preprocess((value) => value ?? {}, z.record(z.string(), entry));

const namingFields = { names: words.default([]), description: text.optional() };
const timeFields = {
  time: text.optional(),
  storage: z.enum(['epoch', 'epoch_ms', 'yyyymmdd', 'yyyymm', 'month', 'date', 'text', 'zoned_text']).optional(),
  covers: z.enum(grains).optional(),
};

const numberFormat = z.enum(['number', 'currency', 'percent']);

const column = z.strictObject({
  ...namingFields,
  sensitive: z.boolean().optional(),
  storage: timeFields.storage,
  format: numberFormat.optional(),
  unit: text.optional(),
  scale: z.number().positive().optional(),
  values: mapOf(words).optional(),
});

const table = z.strictObject({
  ...namingFields,
  ...timeFields,
  key: words.optional(),
  checkKey: z.boolean().optional(),
  filter: text.optional(),
  joins: mapOf(words).default({}),
  columns: mapOf(column).default({}),
  title: text.optional(),
  details: words.optional(),
});

/** The keys of a metric on a table, which a formula cannot have. */
const partFields = {
  table: text.optional(),
  sql: text.optional(),
  filter: text.optional(),
  ...timeFields,
  overTime: z.enum(['last', 'average']).optional(),
  between: words.pipe(z.array(z.string()).min(1).max(2)).optional(),
  includesEnd: z.boolean().optional(),
  per: text.optional(),
  having: word.optional(),
  alsoFrom: words.optional(),
};

export const metricPartKeys = z.object(partFields).keyof().options;

const metric = z.strictObject({
  ...namingFields,
  ...partFields,
  explainBy: words.optional(),
  better: z.enum(['higher', 'lower']).optional(),
  formula: text.optional(),
  target: text.optional(),
  format: numberFormat.default('number'),
  unit: text.optional(),
});

const dimension = z.strictObject({
  ...namingFields,
  table: text,
  sql: text.optional(),
  daysSince: text.optional(),
  bands: z.array(z.int()).min(1).max(30).optional(),
  firstTime: text.optional(),
  filter: text.optional(),
  values: mapOf(words).default({}),
  via: text.optional(),
  person: text.optional(),
});

const period = z.strictObject({
  ...namingFields,
  from: text.optional(),
  to: text.optional(),
  dates: mapOf(words).default({}),
  table: text.optional(),
  name: text.optional(),
  year: text.optional(),
  filter: text.optional(),
});

const stepFields = { table: text, who: text.optional(), filter: text.optional(), ...timeFields };
const funnelStep = z.strictObject({ names: words.pipe(z.array(z.string()).min(1)), ...stepFields });

const funnel = z.strictObject({
  ...namingFields,
  who: text.optional(),
  within: durationSchema.pipe(z.number().positive()).optional(),
  steps: z.array(funnelStep).min(2).max(10),
});

const retention = z.strictObject({
  ...namingFields,
  who: text.optional(),
  cohort: z.enum(['first', 'active']).optional(),
  start: z.strictObject(stepFields),
  back: z.strictObject(stepFields),
});

const overview = z.strictObject({
  ...namingFields,
  metrics: words.pipe(z.array(z.string()).min(1).max(12)),
  by: words.pipe(z.array(z.string()).max(3)).default([]),
});

/** A figure that the company trusts. `to` is the last day. */
const check = z.strictObject({
  metric: text,
  from: z.iso.date(),
  to: z.iso.date(),
  equals: word.refine(parseFigure, schemaMessage('trusted_figure_invalid')),
});

export const modelFileSchema = z.strictObject({
  tables: mapOf(table).default({}),
  metrics: mapOf(metric).default({}),
  dimensions: mapOf(dimension).default({}),
  periods: mapOf(period).default({}),
  funnels: mapOf(funnel).default({}),
  retention: mapOf(retention).default({}),
  overviews: mapOf(overview).default({}),
  terms: z.array(z.strictObject({ names: words.pipe(z.array(z.string()).min(1)), means: text })).nullish(),
  examples: z.array(z.strictObject({ question: text, sql: text })).nullish(),
  checks: z.array(check).nullish(),
});

export type ModelFile = z.output<typeof modelFileSchema>;
export type CheckEntry = z.output<typeof check>;
export type StepEntry = z.output<typeof funnelStep>;
export type TableEntry = z.output<typeof table>;
export type MetricEntry = z.output<typeof metric>;
export type PeriodEntry = z.output<typeof period>;
export type DimensionEntry = z.output<typeof dimension>;
