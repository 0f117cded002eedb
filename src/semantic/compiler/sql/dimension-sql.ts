import { throwProblem } from '../../../base/problem.js';
import type { ValueType } from '../../../sql/result.js';
import { findDimensionColumn, toStoredNumber } from '../../column-meaning.js';
import {
  asSingleColumn,
  type ColumnWriter,
  parseModelExpression,
  writeExpression,
  writeOperand,
} from '../../expression.js';
import type { Dimension, RelativeRule } from '../../model.js';
import type { MetricBands } from '../../queries/metric-query.js';
import { columnByRef } from '../../schema-lookup.js';
import { bandEdges } from '../bands.js';
import type { CompileContext } from './join-builder.js';
import { type ScopedTimeColumn, writeTimePart } from './time.js';

/** Where a dimension is read: how to write its table's columns, and the time column of the rows that are counted. */
export interface DimensionScope {
  readonly writeColumn: ColumnWriter;
  readonly getTime?: () => ScopedTimeColumn;
  readonly writeRelative?: (dimension: Dimension, rule: RelativeRule, writeColumn: ColumnWriter) => string;
}

/** Keeps 0.3 in the band that starts at 0.3, where the division is in floating point. */
const floatMargin = '0.000000001';

/** What rows are grouped by. For bands it is the band's number, which `bandLabel` reads. */
export function writeGroupKey(dimension: Dimension, scope: DimensionScope, context: CompileContext): string {
  const { bands, timePart, sql, table } = dimension;
  if (bands) return writeBand(writeDimensionOperand(dimension, scope, context), dimension, bands, context);
  return timePart || dimension.relative || (dimension.column && !sql)
    ? writeDimensionOperand(dimension, scope, context)
    : writeExpression(parseModelExpression(sql, table, context), scope.writeColumn);
}

/** The dimension's value in a row, safe to use as an operand. */
export function writeDimensionOperand(dimension: Dimension, scope: DimensionScope, context: CompileContext): string {
  const { name, timePart, column, sql, table } = dimension;
  if (timePart)
    return writeTimePart(scope.getTime?.() ?? throwProblem('dimension_unknown', { name }), timePart, context);
  if (dimension.relative)
    return (
      scope.writeRelative?.(dimension, dimension.relative, scope.writeColumn) ??
      throwProblem('dimension_needs_own_rows', { dimension: name })
    );
  if (!column) return writeOperand(parseModelExpression(sql, table, context), scope.writeColumn);
  const ref = { table, column: column.name };
  // The guard would give the masks, and a test of those says nothing.
  if (columnByRef(context.schema, ref).masked) throwProblem('field_unknown', { name });
  return scope.writeColumn(ref);
}

/** Undefined for an expression, whose type only the engine knows. */
export function dimensionType(
  { timePart, relative, column, sql, table }: Dimension,
  context: CompileContext,
): ValueType | undefined {
  if (timePart) return 'number';
  if (relative) return relative.kind === 'age' ? 'number' : 'text';
  const ref = column ? { table, column: column.name } : asSingleColumn(parseModelExpression(sql, table, context));
  return ref && columnByRef(context.schema, ref).type;
}

function writeBand(operand: string, dimension: Dimension, bands: MetricBands, context: CompileContext): string {
  if ((dimensionType(dimension, context) ?? 'number') !== 'number' || dimension.timeUsedAsNumber)
    throwProblem('bands_need_number', { field: dimension.name });
  const scale = findDimensionColumn(context.model, dimension)?.scale;
  if (bands.step && !bands.edges)
    return `FLOOR(${operand} ${context.dialect.divisionOperator} ${toStoredNumber(bands.step, scale)} + ${floatMargin})`;
  const edges = bandEdges(bands).map((edge) => toStoredNumber(edge, scale));
  const cases = edges.map((edge, index) => `WHEN ${operand} < ${edge} THEN ${index}`);
  return `CASE ${cases.join(' ')} WHEN ${operand} IS NOT NULL THEN ${edges.length} END`;
}
