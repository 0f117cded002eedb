import pluralize from 'pluralize';
import { columnNameToWords } from '../../../text/column-name-hints.js';
import {
  cannotImport,
  convertOrOmit,
  type ImportConversion,
  type ImportOmission,
  type ImportTarget,
  importedDimensionNames,
} from '../conversion.js';
import { convertDbtConversion } from './dbt-funnels.js';
import { buildDbtGraph, type DbtGraph, type DbtModelWithTable, dbtMemberSql } from './dbt-graph.js';
import type { DbtManifest } from './dbt-manifest.js';
import { convertDbtMetric, dbtTimeColumn } from './dbt-metrics.js';

export function convertDbtManifest(manifest: DbtManifest, target: ImportTarget): ImportConversion {
  const omissions: ImportOmission[] = [];
  const graph = buildDbtGraph(manifest.semantic_models, target, omissions);
  const context = {
    graph,
    metrics: new Map(manifest.metrics.map((metric) => [metric.name, metric])),
    conversionStack: [],
  };
  const funnels = manifest.metrics
    .filter(({ type }) => type === 'conversion')
    .flatMap((metric) => {
      const funnel = convertOrOmit(omissions, `metric ${metric.name}`, () => convertDbtConversion(metric, context));
      return funnel ? [[metric.name, funnel] as const] : [];
    });
  const metrics = manifest.metrics.flatMap((metric) => {
    if (metric.type === 'conversion') return [];
    const { name, label, description } = metric;
    const what = `metric ${name}`;
    const converted = convertOrOmit(omissions, what, () => {
      const { entry, parts } = convertDbtMetric(metric, name, [], context);
      const taken = parts.find(({ key }) => context.metrics.has(key));
      if (taken) cannotImport(`A part of it would be named ${taken.key}, as another metric is.`);
      const own = {
        key: name,
        names: [label ?? [], columnNameToWords(name)].flat(),
        entry: { description: description?.trim(), ...entry },
      };
      return [own, ...parts].map((candidate) => ({ ...candidate, what }));
    });
    return converted ?? [];
  });
  const dimensions = graph.models.flatMap((model) => convertDimensions(model, graph, omissions));
  const tables = graph.models.map((model) => [
    model.table,
    {
      names: [modelNoun(model)],
      description: model.description?.trim(),
      time: convertOrOmit(omissions, `the time of ${model.name}`, () =>
        dbtTimeColumn(model, model.defaults?.agg_time_dimension, graph),
      ),
    },
  ]);
  return {
    tables: Object.fromEntries(tables),
    joins: graph.joinModel.joins,
    metrics,
    dimensions,
    funnels: Object.fromEntries(funnels),
    omissions: [...omissions, ...findUnusedDefinitions(manifest, graph)],
    lostPolicies: findAccessPolicies(manifest),
  };
}

function convertDimensions(
  model: DbtModelWithTable,
  { target }: DbtGraph,
  omissions: ImportOmission[],
): ImportConversion['dimensions'] {
  const times = [model.defaults, ...model.measures].map((each) => each?.agg_time_dimension);
  return model.dimensions
    .filter(({ name }) => !times.includes(name))
    .flatMap((dimension) => {
      const { name, type, label, description } = dimension;
      const what = `dimension ${model.name}.${name}`;
      const sql = convertOrOmit(omissions, what, () =>
        type === 'time'
          ? cannotImport('Periods apply to one time for each metric, and no measure has this one.')
          : dbtMemberSql(dimension, target),
      );
      const entry = { description: description?.trim(), table: model.table, sql };
      return sql ? { what, ...importedDimensionNames(name, label, modelNoun(model)), entry } : [];
    });
}

function modelNoun({ name }: DbtModelWithTable): string {
  return pluralize.singular(columnNameToWords(name).replace(/^(dim|fct|fact|stg) /, ''));
}

function findUnusedDefinitions({ metrics, saved_queries }: DbtManifest, { models }: DbtGraph): ImportOmission[] {
  const used = new Set(
    metrics.flatMap(({ type_params: { measure, conversion_type_params: conversion } }) =>
      [measure, conversion?.base_measure, conversion?.conversion_measure].map((input) => input?.name),
    ),
  );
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
function findAccessPolicies({ semantic_models: models, metrics }: DbtManifest): ImportOmission[] {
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
