import { ignoreProblem } from '../../../base/problem.js';
import { findNumberOperands, isTimeText, mayHoldTimeText, timeTextFunction } from '../../../sql/number-operands.js';
import { parseSqlExpression } from '../../../sql/parser/parse.js';
import type { ColumnRef } from '../../../sql/schema.js';
import { columnPath } from '../../../sql/tree.js';
import { metricParts, replaceParts } from '../../metrics/metric-parts.js';
import type { Dimension, MetricPart, SemanticModel } from '../../model.js';
import { columnByRef } from '../../schema-lookup.js';
import { readTimeValues, type TimeValueReader } from './time-values.js';

/** Marks each metric and dimension that adds or subtracts times which are stored as text. No value is kept. */
export async function detectTimeArithmetic(model: SemanticModel, reader: TimeValueReader): Promise<SemanticModel> {
  const { dialect, schema } = reader;
  if (!dialect.readsTimesAsDigits) return model;

  const holdsTimeText = async (ref: ColumnRef): Promise<boolean> => {
    if (!mayHoldTimeText(columnByRef(schema, ref), dialect)) return false;
    const values = await readTimeValues(
      ref,
      reader,
      ({ name, rows, asStored }) => `SELECT ${asStored(name)} ${rows} ${dialect.limitClause(2)}`,
    );
    return values?.some(isTimeText) ?? false;
  };
  const mark = async <T extends MetricPart | Dimension>(definition: T): Promise<T> => {
    const operands = [definition.sql, 'filter' in definition ? definition.filter : undefined].flatMap((sql) =>
      sql ? findNumberOperands(ignoreProblem(() => parseSqlExpression(sql, dialect.grammar).expr)) : [],
    );
    const [call] = operands.flatMap((expr) => timeTextFunction(expr, dialect) ?? []);
    if (call) return { ...definition, timeUsedAsNumber: call };
    const names = new Set(operands.map((expr) => columnPath(expr)?.at(-1)?.name.toLowerCase()));
    for (const ref of definition.reads)
      if (names.has(ref.column.toLowerCase()) && (await holdsTimeText(ref)))
        return { ...definition, timeUsedAsNumber: ref.column };
    return definition;
  };
  const [parts, dimensions] = await Promise.all([
    Promise.all(metricParts(model.metrics).map(mark)),
    Promise.all(model.dimensions.map(mark)),
  ]);
  return { ...model, metrics: replaceParts(model.metrics, parts), dimensions };
}
