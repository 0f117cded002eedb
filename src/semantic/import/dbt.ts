import pluralize from 'pluralize';
import { wordsOf } from '../../results/column-names.js';
import { decline } from '../lookup.js';
import { type Conversion, carry, dimensionNames, type Omission, type Target } from './conversion.js';
import { type Graph, graphOf, type Placed, sqlOf } from './dbt-graph.js';
import type { Manifest } from './dbt-manifest.js';
import { convertMetric, timeOf } from './dbt-metrics.js';

export function fromDbt(manifest: Manifest, target: Target): Conversion {
  const omissions: Omission[] = [];
  const graph = graphOf(manifest.semantic_models, target, omissions);
  const context = { graph, metrics: new Map(manifest.metrics.map((metric) => [metric.name, metric])), within: [] };
  const metrics = manifest.metrics.flatMap((metric) => {
    const { name, label, description } = metric;
    const what = `metric ${name}`;
    const converted = carry(omissions, what, () => {
      const { entry, parts } = convertMetric(metric, name, [], context);
      const taken = parts.find(({ key }) => context.metrics.has(key));
      if (taken) decline(`A part of it would be named ${taken.key}, as another metric is.`);
      const own = {
        key: name,
        names: [label ?? [], wordsOf(name)].flat(),
        entry: { description: description?.trim(), ...entry },
      };
      return [own, ...parts].map((candidate) => ({ ...candidate, what }));
    });
    return converted ?? [];
  });
  const dimensions = graph.models.flatMap((model) => dimensionsOf(model, graph, omissions));
  const tables = graph.models.map((model) => [
    model.table,
    {
      names: [nounOf(model)],
      description: model.description?.trim(),
      time: carry(omissions, `the time of ${model.name}`, () =>
        timeOf(model, model.defaults?.agg_time_dimension, graph),
      ),
    },
  ]);
  return {
    tables: Object.fromEntries(tables),
    joins: graph.joined.joins,
    metrics,
    dimensions,
    omissions: [...omissions, ...unusedIn(manifest, graph)],
    lostPolicies: policiesIn(manifest),
  };
}

function dimensionsOf(model: Placed, { target }: Graph, omissions: Omission[]): Conversion['dimensions'] {
  const times = [model.defaults, ...model.measures].map((each) => each?.agg_time_dimension);
  return model.dimensions
    .filter(({ name }) => !times.includes(name))
    .flatMap((dimension) => {
      const { name, type, label, description } = dimension;
      const what = `dimension ${model.name}.${name}`;
      const sql = carry(omissions, what, () =>
        type === 'time'
          ? decline('Periods apply to one time for each metric, and no measure has this one.')
          : sqlOf(dimension, target),
      );
      const entry = { description: description?.trim(), table: model.table, sql };
      return sql ? { what, ...dimensionNames(name, label, nounOf(model)), entry } : [];
    });
}

function nounOf({ name }: Placed): string {
  return pluralize.singular(wordsOf(name).replace(/^(dim|fct|fact|stg) /, ''));
}

function unusedIn({ metrics, saved_queries }: Manifest, { models }: Graph): Omission[] {
  const used = new Set(metrics.map(({ type_params }) => type_params.measure?.name));
  return [
    ...models.flatMap(({ name: model, measures }) =>
      measures
        .filter(({ name }) => !used.has(name))
        .map(({ name }) => ({ what: `measure ${model}.${name}`, why: 'No simple metric uses it.' })),
    ),
    ...saved_queries.map(({ name }) => ({ what: `saved query ${name}`, why: 'Ask its question instead.' })),
  ];
}

/** dbt leaves access to the warehouse, but teams note their rules in `meta` for other tools to enforce. */
function policiesIn({ semantic_models: models, metrics }: Manifest): Omission[] {
  const all = [
    ...models,
    ...metrics,
    ...models.flatMap((model) => [...model.dimensions, ...model.measures, ...model.entities]),
  ];
  return all.flatMap(({ name, config }) =>
    Object.keys(config?.meta ?? {})
      .filter((key) => /access|polic|grant|restrict|secur|sql_filter|required_attributes/i.test(key))
      .map((key) => ({
        what: `meta.${key} of ${name}`,
        why: 'It looks like an access rule, whose meaning dbt does not define.',
      })),
  );
}
