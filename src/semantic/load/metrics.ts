import type { ColumnRef, Table } from '../../datasources/schema.js';
import { didYouMean } from '../../nearest.js';
import { aggregateExpression, rowExpression } from '../aggregate.js';
import { type Expression, readsOf } from '../expression.js';
import { namesIn, parseFormula, partNamed, withParts } from '../formula.js';
import { decline, tableNamed } from '../lookup.js';
import type { Dimension, FormulaMetric, Metric, Named, SemanticModel, TimeColumn } from '../model.js';
import { joinsOn } from '../route.js';
import type { DimensionEntry, MetricEntry, ModelFile } from './model-file.js';
import { attempt, checkReach, type Reading, refWritten } from './reading.js';
import { readTime, settledLike } from './time-column.js';

/** `model` holds the tables and joins. */
export function readMetrics(file: ModelFile, model: SemanticModel, reading: Reading): Metric[] {
  const metrics = Object.entries(file.metrics).flatMap(
    ([name, entry]) => readMetric(name, entry, model, reading) ?? [],
  );
  const times = [...model.tables, ...metrics.filter((metric) => metric.kind === 'table')].map(({ time }) => time);
  return metrics.map((metric) => {
    if (metric.kind === 'table') return { ...metric, time: settledLike(metric.time, times) };
    attempt(reading, ['metrics', metric.name, 'formula'], () =>
      checkFormula(metric, metrics, Object.keys(file.metrics)),
    );
    return { ...metric, reads: distinct(withParts({ metrics }, [metric]).flatMap((part) => part.reads)) };
  });
}

export function readDimensions(file: ModelFile, model: SemanticModel, reading: Reading): Dimension[] {
  return Object.entries(file.dimensions).flatMap(([name, entry]) => {
    const path = ['dimensions', name];
    const table = attempt(reading, [...path, 'table'], () => tableNamed(reading.schema, entry.table));
    if (!table) return [];
    const { sql, values } = entry;
    const reads = attempt(reading, [...path, 'sql'], () =>
      reached(rowExpression(sql, table.name, reading), table, model),
    );
    const via = attempt(reading, [...path, 'via'], () => readVia(entry, table, model, reading));
    return [{ ...named(name, entry), table: table.name, sql, values, via, reads: reads ?? [] }];
  });
}

function readMetric(name: string, entry: MetricEntry, model: SemanticModel, reading: Reading): Metric | undefined {
  const path = ['metrics', name];
  const { formula, sql, filter, overTime, format, unit } = entry;
  if (formula) {
    for (const key of ['table', 'sql', 'filter', 'time', 'storage', 'overTime'] as const)
      if (entry[key])
        reading.mistakes.push({ path: [...path, key], message: `A formula has no ${key}; its parts do.` });
    return { kind: 'formula', ...named(name, entry), format, unit, formula };
  }
  const table = attempt(reading, entry.table && sql ? [...path, 'table'] : path, () =>
    entry.table && sql ? tableNamed(reading.schema, entry.table) : decline('A metric needs table and sql, or formula.'),
  );
  if (!table || !sql) return undefined;

  const reads = [
    attempt(reading, [...path, 'sql'], () => reached(aggregateExpression(sql, table.name, reading), table, model)),
    attempt(reading, [...path, 'filter'], () =>
      filter ? reached(rowExpression(filter, table.name, reading), table, model) : [],
    ),
  ];
  const time =
    readTime({ path, entry, table }, model, reading) ?? model.tables.find((each) => each.name === table.name)?.time;
  if (overTime && !time && !entry.time)
    reading.mistakes.push({
      path: [...path, 'overTime'],
      message: 'The last snapshot needs a time, on the metric or its table.',
    });
  const snapshotOf = overTime && time && subjectOf(table, time, model);
  reads.push(snapshotOf?.map((column) => ({ table: table.name, column })));
  return {
    kind: 'table',
    ...named(name, entry),
    reads: distinct(reads.flatMap((refs) => refs ?? [])),
    format,
    unit,
    table: table.name,
    sql,
    filter,
    time,
    overTime,
    snapshotOf,
  };
}

/** The rest of a key that holds the time column, if that can tell one moment of a day from another. */
function subjectOf(table: Table, time: TimeColumn, model: SemanticModel): string[] | undefined {
  if (time.table !== table.name || time.storage === 'date' || time.storage === 'yyyymmdd') return undefined;
  const keys = [model.tables.find(({ name }) => name === table.name)?.key ?? table.primaryKey, ...table.uniqueKeys];
  return keys.find((key) => key.includes(time.column))?.filter((column) => column !== time.column);
}

function checkFormula(metric: FormulaMetric, metrics: readonly Metric[], declared: readonly string[]): void {
  const parts = (each: Metric): string[] => (each.kind === 'formula' ? namesIn(parseFormula(each.formula)) : []);
  if (parts(metric).length === 0) decline('A formula is made of metrics, numbers, + - * / and brackets.');
  const unknown = parts(metric).filter((name) => !declared.some((other) => other.toLowerCase() === name.toLowerCase()));
  if (unknown.length > 0)
    decline(unknown.map((name) => `There is no metric "${name}".${didYouMean(name, declared)}`).join('\n'));
  const closing = withParts({ metrics }, [metric]).find((each) =>
    parts(each).some((name) => partNamed([metric], name)),
  );
  if (closing) decline(`${metric.name} depends on itself${closing === metric ? '' : `, through ${closing.name}`}.`);
}

function readVia({ via }: DimensionEntry, table: Table, model: SemanticModel, reading: Reading): ColumnRef | undefined {
  if (!via) return undefined;
  const key = refWritten(reading.schema, table, via);
  return joinsOn(model.joins, key).length > 0
    ? key
    : decline(`No foreign key or join starts at ${key.table}.${key.column}.`);
}

function reached(expression: Expression, table: Table, model: SemanticModel): ColumnRef[] {
  const reads = distinct(readsOf(expression));
  for (const ref of reads) checkReach(model, table.name, ref);
  return reads;
}

function named(name: string, { names, description }: MetricEntry | DimensionEntry): Named {
  return { name, names: names.length > 0 ? names : [name.replaceAll('_', ' ')], description, reads: [] };
}

function distinct(refs: readonly ColumnRef[]): ColumnRef[] {
  return [...new Map(refs.map((ref) => [`${ref.table}\0${ref.column}`, ref])).values()];
}
