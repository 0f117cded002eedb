import { z } from 'zod';
import { ConfigError } from '../../../base/config-file/diagnostic.js';
import { parseWithSchema, readTextFile, readYaml } from '../../../base/config-file/yaml-file.js';
import { usageMessage } from '../../../base/problem.js';

const list = <T extends z.ZodType>(item: T): z.ZodDefault<z.ZodArray<T>> => z.array(item).default([]);
const expr = z.union([z.string(), z.number(), z.boolean()]).transform(String).optional();
const lowerCase = z.string().toLowerCase();
const commonFields = {
  name: z.string(),
  description: z.string().optional(),
  label: z.string().optional(),
  config: z.object({ meta: z.record(z.string(), z.unknown()).default({}) }).optional(),
};
const where = z.object({ where_sql_template: z.string() }).transform((each) => each.where_sql_template);
/** dbt 1.6 has one filter, and later versions a list. */
const filter = z
  .union([
    z.object({ where_filters: z.array(where) }).transform((each) => each.where_filters),
    where.transform((one) => [one]),
  ])
  .default([]);

const aggregation = z.object({
  agg: lowerCase,
  expr,
  agg_time_dimension: z.string().optional(),
  non_additive_dimension: z
    .object({ name: z.string(), window_choice: lowerCase.default('min'), window_groupings: list(z.string()) })
    .optional(),
  agg_params: z
    .object({
      percentile: z.number().optional(),
      use_discrete_percentile: z.boolean().optional(),
      use_approximate_percentile: z.boolean().optional(),
    })
    .optional(),
});

const semanticModel = z.object({
  ...commonFields,
  node_relation: z.object({ alias: z.string(), schema_name: z.string().optional() }),
  defaults: z.object({ agg_time_dimension: z.string().optional() }).optional(),
  primary_entity: z.string().optional(),
  entities: list(z.object({ ...commonFields, type: lowerCase, expr })),
  measures: list(aggregation.extend(commonFields)),
  dimensions: list(
    z.object({
      ...commonFields,
      type: lowerCase,
      expr,
      type_params: z.object({ time_granularity: lowerCase.optional() }).optional(),
    }),
  ),
});

const input = z.object({
  name: z.string(),
  alias: z.string().optional(),
  filter,
  fill_nulls_with: z.number().optional(),
  offset_window: z.unknown().optional(),
  offset_to_grain: z.unknown().optional(),
});

const cumulativeWindow = { window: z.unknown().optional(), grain_to_date: z.unknown().optional() };

const metric = z.object({
  ...commonFields,
  type: lowerCase,
  filter,
  type_params: z.object({
    measure: input.optional(),
    numerator: input.optional(),
    denominator: input.optional(),
    metrics: list(input),
    expr,
    fill_nulls_with: z.number().optional(),
    ...cumulativeWindow,
    cumulative_type_params: z
      .object({ ...cumulativeWindow, period_agg: lowerCase.optional(), metric: input.optional() })
      .optional(),
    conversion_type_params: z
      .object({
        entity: z.string(),
        base_measure: input.optional(),
        conversion_measure: input.optional(),
        base_metric: input.optional(),
        conversion_metric: input.optional(),
        window: z.object({ count: z.number().positive(), granularity: lowerCase }).optional(),
        constant_properties: list(z.unknown()),
      })
      .optional(),
    /** From dbt 1.12 on, in place of a measure. */
    metric_aggregation_params: aggregation.extend({ semantic_model: z.string() }).optional(),
  }),
});

const manifest = z.object({
  semantic_models: z.array(
    semanticModel,
    "This is not dbt's semantic_manifest.json, which `dbt parse` writes into target/.",
  ),
  metrics: list(metric),
  saved_queries: list(z.object({ name: z.string() })),
});

export type DbtManifest = z.output<typeof manifest>;
export type DbtModel = z.output<typeof semanticModel>;
export type DbtMetric = z.output<typeof metric>;
export type DbtAggregation = z.output<typeof aggregation>;
export type DbtMetricInput = z.output<typeof input>;

/** Throws a `ConfigError`. */
export function readDbtManifest(file: string): DbtManifest {
  const text = readTextFile(file);
  let content: unknown;
  try {
    // dbt writes null for everything that is not set.
    content = JSON.parse(text, (_key, value: unknown) => value ?? undefined);
  } catch (error) {
    const offset = Number(/position (\d+)/.exec((error as Error).message)?.[1] ?? text.length);
    const message = 'This is not whole JSON. Run `dbt parse` to write it again.';
    throw new ConfigError([{ file, line: text.slice(0, offset).split('\n').length, ...usageMessage(message) }]);
  }
  const { value, mistakes } = parseWithSchema(content, manifest);
  if (value) return value;
  // JSON is valid YAML, so the YAML reader can supply line numbers.
  throw new ConfigError(mistakes.slice(0, 10).map(readYaml(file).locate));
}
