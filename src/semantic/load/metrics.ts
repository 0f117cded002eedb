import { throwProblem } from '../../base/problem.js';
import { parseAggregateExpression } from '../metrics/aggregate.js';
import { buildTableMetric } from '../metrics/build-metric.js';
import { conditionColumns, expressionNature } from '../metrics/metric-nature.js';
import { metricParts, replaceParts } from '../metrics/metric-parts.js';
import type { EntityTest, Metric, SemanticModel } from '../model.js';
import { tableKeyOf } from '../model-lookup.js';
import { distinctColumns, requireTable } from '../schema-lookup.js';
import { withFormulaMetrics } from './formula-metrics.js';
import {
  collectMistakes,
  type ModelLoadContext,
  parseToOneColumn,
  validateReferencedColumns,
  validateRowExpression,
} from './load-context.js';
import { readMetricHeading } from './metric-heading.js';
import { requireKey, withFinerTables } from './metric-references.js';
import type { MetricEntry, ModelFile } from './model-file.js';
import { checkTargets } from './targets.js';
import { type MetricPlace, readTiming } from './time/metric-timing.js';
import { inheritTimeStorage } from './time/time-column.js';

const havingPattern = /^(([<>]=?|=|<>|!=) *|between -?\d+(\.\d+)? and )-?\d+(\.\d+)?$/i;

/** `model` holds the tables and joins. */
export function readMetrics(file: ModelFile, model: SemanticModel, loadContext: ModelLoadContext): Metric[] {
  const entries = Object.entries(file.metrics);
  const onTables = entries.flatMap(([name, entry]) =>
    entry.formula ? [] : (readTableMetric(name, entry, model, loadContext) ?? []),
  );
  const parts = withFinerTables(metricParts(onTables), file, model, loadContext);
  const times = [...model.tables, ...parts].map(({ time }) => time);
  const timed = parts.map((part) => ({ ...part, time: inheritTimeStorage(part.time, times) }));
  const metrics = withFormulaMetrics(replaceParts(onTables, timed), file, loadContext);
  for (const [name, { explainBy = [] }] of entries)
    for (const dimension of explainBy)
      collectMistakes(loadContext, ['metrics', name, 'explainBy'], () => requireKey(dimension, file, 'dimension'));
  checkTargets(file, [...metrics.values()], loadContext);
  return entries.flatMap(([name]) => metrics.get(name) ?? []);
}

function readTableMetric(
  name: string,
  entry: MetricEntry,
  model: SemanticModel,
  loadContext: ModelLoadContext,
): Metric | undefined {
  const path = ['metrics', name];
  const { sql, filter, alsoFrom } = entry;
  const table = collectMistakes(loadContext, entry.table && sql ? [...path, 'table'] : path, () =>
    entry.table && sql ? requireTable(loadContext.schema, entry.table) : throwProblem('metric_incomplete'),
  );
  if (!table || !sql) return undefined;

  const expression = collectMistakes(loadContext, [...path, 'sql'], () =>
    parseAggregateExpression(sql, table.name, loadContext),
  );
  const reads = [
    collectMistakes(loadContext, [...path, 'sql'], () => validateReferencedColumns(expression ?? [], table, model)),
    collectMistakes(loadContext, [...path, 'filter'], () => validateRowExpression(filter, table, model, loadContext)),
  ];
  const nature = expression && expressionNature(expression);
  // The condition of a rate picks its numerator, and leaves no group out.
  const conditions = expression && nature !== 'average' && nature !== 'ratio' ? conditionColumns(expression) : [];
  const definedBy = distinctColumns([...(reads[1] ?? []), ...conditions]);
  const key = tableKeyOf(model, table);
  const timing = readTiming({ path, entry, table }, key, model, loadContext);
  const per = readEntityTest({ path, entry, table }, model, loadContext);
  reads.push([...timing.reads], per && [per.column]);
  if (!expression) return undefined;
  return buildTableMetric(
    readMetricHeading(name, entry),
    {
      reads: distinctColumns(reads.flatMap((refs) => refs ?? [])),
      table: table.name,
      sql,
      filter,
      definedBy,
      time: timing.time,
      timeRule: timing.timeRule,
      per,
      alsoFrom,
    },
    key,
    loadContext,
  );
}

function readEntityTest(
  { path, entry: { per, having }, table }: MetricPlace,
  model: SemanticModel,
  loadContext: ModelLoadContext,
): EntityTest | undefined {
  if (!per && !having) return undefined;
  return collectMistakes(loadContext, [...path, per && !having ? 'per' : 'having'], () => {
    if (!per || !having || !havingPattern.test(having)) return throwProblem('per_needs_having');
    const column = collectMistakes(loadContext, [...path, 'per'], () =>
      parseToOneColumn(per, table, model, loadContext),
    );
    return column && { column, having: having.toUpperCase().replace('!=', '<>') };
  });
}
