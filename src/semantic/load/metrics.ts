import { problemMessage, throwProblem } from '../../base/problem.js';
import type { ColumnRef, Table } from '../../sql/schema.js';
import { parseAggregateExpression, parseRowExpression } from '../aggregate.js';
import { buildTableMetric } from '../build-metric.js';
import { type ModelExpression, referencedColumns } from '../expression.js';
import { joinsFromColumn } from '../join-path.js';
import { conditionColumns, expressionNature } from '../metric-nature.js';
import { metricParts, replaceParts } from '../metric-parts.js';
import type { Dimension, Metric, SemanticModel, TimeColumn } from '../model.js';
import { distinctColumns, requireColumn, requireTable } from '../schema-lookup.js';
import { holdsDates } from '../time-storage.js';
import { withFormulaMetrics } from './formula-metrics.js';
import { collectMistakes, type ModelLoadContext, parseColumnRef, requireToOnePath } from './load-context.js';
import { readMetricHeading, readNames } from './metric-heading.js';
import type { DimensionEntry, MetricEntry, ModelFile } from './model-file.js';
import { inheritTimeStorage, readTimeColumn } from './time-column.js';

/** `model` holds the tables and joins. */
export function readMetrics(file: ModelFile, model: SemanticModel, loadContext: ModelLoadContext): Metric[] {
  const entries = Object.entries(file.metrics);
  const onTables = entries.flatMap(([name, entry]) =>
    entry.formula ? [] : (readTableMetric(name, entry, model, loadContext) ?? []),
  );
  const parts = metricParts(onTables);
  const times = [...model.tables, ...parts].map(({ time }) => time);
  const timed = parts.map((part) => ({ ...part, time: inheritTimeStorage(part.time, times) }));
  const metrics = withFormulaMetrics(replaceParts(onTables, timed), file, loadContext);
  return entries.flatMap(([name]) => metrics.get(name) ?? []);
}

export function readDimensions(file: ModelFile, model: SemanticModel, loadContext: ModelLoadContext): Dimension[] {
  return Object.entries(file.dimensions).flatMap(([name, entry]) => {
    const path = ['dimensions', name];
    const table = collectMistakes(loadContext, [...path, 'table'], () => requireTable(loadContext.schema, entry.table));
    if (!table) return [];
    const { sql, values } = entry;
    const reads = collectMistakes(loadContext, [...path, 'sql'], () =>
      validateReferencedColumns(parseRowExpression(sql, table.name, loadContext), table, model),
    );
    const via = collectMistakes(loadContext, [...path, 'via'], () => readVia(entry, table, model, loadContext));
    const person = collectMistakes(
      loadContext,
      [...path, 'person'],
      () => entry.person && requireColumn(table, entry.person).name,
    );
    return [{ ...readNames(name, entry), table: table.name, sql, values, via, person, reads: reads ?? [] }];
  });
}

function readTableMetric(
  name: string,
  entry: MetricEntry,
  model: SemanticModel,
  loadContext: ModelLoadContext,
): Metric | undefined {
  const path = ['metrics', name];
  const { sql, filter, overTime } = entry;
  const table = collectMistakes(loadContext, entry.table && sql ? [...path, 'table'] : path, () =>
    entry.table && sql ? requireTable(loadContext.schema, entry.table) : throwProblem('metric_incomplete'),
  );
  if (!table || !sql) return undefined;

  const expression = collectMistakes(loadContext, [...path, 'sql'], () =>
    parseAggregateExpression(sql, table.name, loadContext),
  );
  const reads = [
    collectMistakes(loadContext, [...path, 'sql'], () => validateReferencedColumns(expression ?? [], table, model)),
    collectMistakes(loadContext, [...path, 'filter'], () =>
      filter ? validateReferencedColumns(parseRowExpression(filter, table.name, loadContext), table, model) : [],
    ),
  ];
  const nature = expression && expressionNature(expression, overTime !== undefined);
  // The condition of a rate picks its numerator, and leaves no group out.
  const conditions = expression && nature !== 'average' && nature !== 'ratio' ? conditionColumns(expression) : [];
  const definedBy = distinctColumns([...(reads[1] ?? []), ...conditions]);
  const time =
    readTimeColumn({ path, entry, table }, model, loadContext) ??
    model.tables.find((each) => each.name === table.name)?.time;
  if (overTime && !time && !entry.time)
    loadContext.mistakes.push({
      path: [...path, 'overTime'],
      ...problemMessage('snapshot_needs_time'),
    });
  const snapshotOf = overTime && time && snapshotEntityKey(table, time, model);
  reads.push(snapshotOf?.map((column) => ({ table: table.name, column })));
  if (!expression) return undefined;
  return buildTableMetric(
    readMetricHeading(name, entry),
    {
      reads: distinctColumns(reads.flatMap((refs) => refs ?? [])),
      table: table.name,
      sql,
      filter,
      definedBy,
      time,
      timeRule: overTime ? { kind: 'last', snapshotOf } : { kind: 'within' },
    },
    tableKey(table, model),
    loadContext,
  );
}

function tableKey(table: Table, model: SemanticModel): readonly string[] {
  return model.tables.find(({ name }) => name === table.name)?.key ?? table.primaryKey;
}

/** The other columns of a unique key that includes the time column. Only when that column has a time of day. */
function snapshotEntityKey(table: Table, time: TimeColumn, model: SemanticModel): string[] | undefined {
  if (time.table !== table.name || holdsDates(time)) return undefined;
  const keys = [tableKey(table, model), ...table.uniqueKeys];
  return keys.find((key) => key.includes(time.column))?.filter((column) => column !== time.column);
}

function readVia(
  { via }: DimensionEntry,
  table: Table,
  model: SemanticModel,
  loadContext: ModelLoadContext,
): ColumnRef | undefined {
  if (!via) return undefined;
  const key = parseColumnRef(loadContext.schema, table, via);
  return joinsFromColumn(model.joins, key).length > 0
    ? key
    : throwProblem('via_key_unknown', { table: key.table, column: key.column });
}

function validateReferencedColumns(expression: ModelExpression, table: Table, model: SemanticModel): ColumnRef[] {
  const reads = distinctColumns(referencedColumns(expression));
  for (const ref of reads) requireToOnePath(model, table.name, ref);
  return reads;
}
