import { throwProblem } from '../../base/problem.js';
import type { ColumnRef } from '../../sql/schema.js';
import { columnNameToWords } from '../../text/column-name-hints.js';
import { pickLabel } from '../../text/language.js';
import { findColumnMeaning, plainColumnOf } from '../column-meaning.js';
import { writeIdentifier } from '../compiler/sql/syntax/identifiers.js';
import { parseModelExpression, type SchemaWithDialect, writeExpression } from '../expression.js';
import { findJoinPath, toOneSteps } from '../join-path.js';
import { findKeyColumns, findTitleColumn, requireListTable } from '../lists/list-fields.js';
import { buildTableMetric, type MetricHeading, type PartDefinition } from '../metrics/build-metric.js';
import { findPathToDimension } from '../metrics/metric-capabilities.js';
import { countedRowsKey, metricParts } from '../metrics/metric-parts.js';
import type { Dimension, Metric, MetricPart, SemanticModel } from '../model.js';
import { findTableModel, tableKeyOf } from '../model-lookup.js';
import { requireColumn, requireTable } from '../schema-lookup.js';
import type { WrittenAggregate } from './written-text.js';

/** A value times `scale` is the value as people see it, in `format` and `unit`. */
export interface TermStyle extends Pick<Metric, 'format' | 'unit'> {
  readonly scale: number;
}

/** An operand of a written metric. It has no `style` if nothing says what its column holds. */
export interface WrittenTerm {
  readonly metric: Metric;
  readonly style?: TermStyle;
}

export const plainNumber: TermStyle = { format: 'number', scale: 1 };

const callWords: Readonly<Record<string, readonly [english: string, chinese: string]>> = {
  count: ['count', '数'],
  sum: ['total', '合计'],
  avg: ['average', '平均值'],
  min: ['minimum', '最小值'],
  max: ['maximum', '最大值'],
  median: ['median', '中位数'],
};

/** The English name and the Chinese one. */
export function bothLabels(names: readonly string[]): [english: string, chinese: string] {
  return [pickLabel(names, 'en'), pickLabel(names, 'zh-CN')];
}

/** One aggregate over all the rows of a table, dated as that table's metrics are. */
export function aggregateTerm(written: WrittenAggregate, model: SemanticModel, source: SchemaWithDialect): WrittenTerm {
  const { call, isDistinct, of } = written;
  const dot = call === 'count' && !isDistinct && !isColumnName(of, source) ? of.length : of.lastIndexOf('.');
  if (dot < 0) throwProblem('written_metric_invalid', { text: `${call}(${of})` });
  const table = requireListTable(of.slice(0, dot), { model, schema: source.schema });
  const column = dot < of.length ? requireColumn(table, of.slice(dot + 1)) : undefined;
  if (column?.masked) throwProblem('field_unknown', { name: of });
  if (call !== 'count' && (isDistinct || column?.type !== 'number'))
    throwProblem('written_metric_invalid', { text: `${call}(${of})` });

  const entry = findTableModel(model, table.name);
  const own = metricParts(model.metrics).filter((part) => part.table === table.name);
  // The rows of a table of snapshots repeat from day to day, whichever column is read.
  const snapshot = own.find(({ timeRule }) => timeRule.kind === 'last');
  const meaning = column && findColumnMeaning(model, table, column.name);
  const subject = column?.name ?? table.path[1];
  const words = column ? meaning?.names : entry?.names;
  const [english, chinese] = bothLabels(words?.length ? words : [columnNameToWords(subject) || subject]);
  const [englishCall, chineseCall] = callWords[call] ?? [];
  const inside = (name: string): string => `${call}(${isDistinct ? 'distinct ' : ''}${name})`;
  const heading: MetricHeading = {
    name: inside(column ? `${table.name}.${column.name}` : table.name),
    alias: `${call}_${subject}`,
    names: [call === 'count' ? `${english} ${englishCall}` : `${englishCall} ${english}`, `${chinese}${chineseCall}`],
    format: 'number',
  };
  const definition: PartDefinition = {
    table: table.name,
    sql: inside(column ? writeIdentifier(column.name, source.dialect) : '*'),
    reads: column ? [{ table: table.name, column: column.name }] : [],
    time: snapshot?.time ?? entry?.time,
    timeRule: snapshot?.timeRule ?? { kind: 'within' },
  };
  const { format = 'number', unit, scale = 1, role } = meaning ?? {};
  return {
    metric: buildTableMetric(heading, definition, tableKeyOf(model, table), source),
    style: call === 'count' ? plainNumber : role === 'measure' ? { format, unit, scale } : undefined,
  };
}

function isColumnName(name: string, { schema }: SchemaWithDialect): boolean {
  return name.includes('.') && !schema.tables.some((table) => table.name.toLowerCase() === name.toLowerCase());
}

/** How many values of a dimension the metric's own rows have: for revenue and store, the stores that sold something. */
export function entityCountTerm(
  metric: Metric,
  dimension: Dimension,
  model: SemanticModel,
  source: SchemaWithDialect,
): WrittenTerm {
  const part = metric.parts[0] as MetricPart;
  const steps = toOneSteps(findPathToDimension(model, part, dimension));
  const isSound =
    metric.additivity !== 'other' &&
    new Set(metric.parts.map(countedRowsKey)).size === 1 &&
    !dimension.relative &&
    !dimension.timePart &&
    steps !== undefined &&
    JSON.stringify(steps) === JSON.stringify(toOneSteps(findJoinPath(model, part.table, dimension.table)));
  if (!isSound) throwProblem('per_entity_unavailable', { metric: metric.name, dimension: dimension.name });

  const write = ({ table, column }: ColumnRef): string =>
    [...(table === part.table ? [] : table.split('.')), column]
      .map((name) => writeIdentifier(name, source.dialect))
      .join('.');
  const counted = findEntityKey(dimension, model, source) ?? (dimension.column && dimension.reads[0]);
  const value = counted
    ? write(counted)
    : writeExpression(parseModelExpression(dimension.sql, dimension.table, source), write);
  const { table, filter, time, timeRule, definedBy, outOfReach } = part;
  const reads = [...part.reads, ...(counted ? [counted] : dimension.reads)];
  const heading: MetricHeading = {
    name: `count(distinct ${dimension.name}) with ${part.name}`,
    alias: `${dimension.column?.name ?? dimension.name}_count`,
    names: dimension.names,
    format: 'number',
  };
  const definition = { table, filter, time, timeRule, definedBy, outOfReach, reads, sql: `count(distinct ${value})` };
  return { metric: buildTableMetric(heading, definition, [], source), style: plainNumber };
}

/** Two managers of one name are two people. */
function findEntityKey(
  dimension: Dimension,
  model: SemanticModel,
  { schema }: SchemaWithDialect,
): ColumnRef | undefined {
  const table = requireTable(schema, dimension.table);
  const [key, second] = findKeyColumns(table, model);
  const title = findTitleColumn(table, model);
  const isTitle = title && plainColumnOf(dimension)?.column === title.name;
  return isTitle && key && !second && !key.masked ? { table: table.name, column: key.name } : undefined;
}
