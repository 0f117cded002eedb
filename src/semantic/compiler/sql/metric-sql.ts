import { throwProblem } from '../../../base/problem.js';
import { type Column, isTimeOrDuration } from '../../../sql/schema.js';
import {
  type Additivity,
  combineAdditivity,
  expressionAdditivity,
  isAggregatePiece,
  isAggregateSuffix,
  minMaxColumn,
} from '../../aggregate.js';
import {
  asSingleColumn,
  type CallPiece,
  type ColumnWriter,
  type ExpressionPiece,
  isCall,
  isKeywordPiece,
  type ModelExpression,
  parseModelExpression,
  referencedColumns,
  type SchemaWithDialect,
  writeExpression,
} from '../../expression.js';
import { type Formula, findFormulaMetric, parseFormula, underlyingTableMetrics } from '../../formula.js';
import type { Metric, SemanticModel, TableMetric } from '../../model.js';
import { columnByRef, requireTable } from '../../schema-lookup.js';

export type ModelWithSchema = SchemaWithDialect & { readonly model: SemanticModel };

/** Enough decimals for any currency, and few enough to remove floating-point error. */
const minDecimals = 6;

/** Whether the metric's values for separate groups of rows add up to its value for them all. */
export function isAdditiveMetric(metric: Metric, source: ModelWithSchema): boolean {
  return metricAdditivity(metric, source) === 'sum';
}

/** Whether the metric is 0 when there are no rows. A snapshot metric, such as a balance, is unknown instead. */
export function isZeroWhenEmpty(metric: TableMetric, source: ModelWithSchema): boolean {
  return !metric.overTime && metricAdditivity(metric, source) !== 'other';
}

/** For a metric such as the latest order date or a total of intervals, which is no number. */
export function nonNumericColumn(metric: Metric, source: SchemaWithDialect): Column | undefined {
  if (metric.kind !== 'table') return undefined;
  const expression = parseModelExpression(metric.sql, metric.table, source);
  const picked = minMaxColumn(expression);
  const column = picked ? columnByRef(source.schema, picked) : summedTimeColumn(expression, source);
  return column?.type === 'number' ? undefined : column;
}

function summedTimeColumn([first, ...rest]: ModelExpression, { schema }: SchemaWithDialect): Column | undefined {
  const ref =
    first?.kind === 'call' && isCall(first, 'sum', 'avg') && rest.length === 0 && asSingleColumn(first.inside);
  const column = ref ? columnByRef(schema, ref) : undefined;
  return column && isTimeOrDuration(column) ? column : undefined;
}

/**
 * The metric's aggregate over the rows that pass `condition`. An empty sum is 0, and division never truncates or fails.
 * `scale` changes each row's value before it is aggregated.
 */
export function writeAggregate(
  metric: TableMetric,
  writeSql: ColumnWriter,
  condition: string | undefined,
  source: SchemaWithDialect,
  scale?: (value: string) => string,
): string {
  const word = (text: string, spaced: boolean = false): ExpressionPiece => ({ kind: 'word', text, spaced });
  const call = (name: string, inside: ModelExpression, spaced: boolean): ExpressionPiece => ({
    kind: 'call',
    name,
    inside: [...inside.map((piece, index) => ({ ...piece, spaced: index > 0 && piece.spaced })), word(', 0')],
    spaced,
  });
  const restrict = ({ inside }: CallPiece): ModelExpression => {
    const lead = isKeywordPiece(inside[0], 'distinct', 'all') ? inside.slice(0, 1) : [];
    const value = isKeywordPiece(inside[0], '*')
      ? '1'
      : writeExpression(rewrite(inside.slice(lead.length)), writeSql).trim();
    const scaled = scale?.(value) ?? value;
    return [...lead, word(condition ? `CASE WHEN ${condition} THEN ${scaled} END` : scaled, lead.length > 0)];
  };
  const rewrite = (pieces: ModelExpression, parent?: ExpressionPiece): ModelExpression =>
    pieces.map((piece, index) => {
      if (isKeywordPiece(piece, '/')) return word(source.dialect.divisionOperator, true);
      const dividesBy = isKeywordPiece(pieces[index - 1], '/');
      if (piece.kind !== 'call') return dividesBy ? { ...piece, spaced: true } : piece;
      const aggregates = isAggregatePiece(piece);
      const name = aggregates ? piece.name.toUpperCase() : piece.name;
      const rewritten = {
        ...piece,
        name,
        inside: aggregates && (condition || scale) ? restrict(piece) : rewrite(piece.inside, piece),
      };
      if (isAggregateSuffix(pieces[index + 1]) || isAggregateSuffix(piece)) return rewritten;
      if (dividesBy && !isCall(piece, 'nullif')) return call('NULLIF', [rewritten], true);
      const mayBeNull = isCall(piece, 'sum') && !metric.overTime && !isCall(parent, 'coalesce', 'ifnull', 'nullif');
      return mayBeNull && !summedTimeColumn([piece], source) ? call('COALESCE', [rewritten], piece.spaced) : rewritten;
    });
  const expression = rewrite(parseModelExpression(metric.sql, metric.table, source));
  const text = writeExpression(expression, writeSql);
  return expression.length === 1 ? text : `(${text})`;
}

/** Writes any metric, given the SQL of its table metrics. The result is safe to use as an operand. */
export function writeMetric(metric: Metric, writeSql: (part: TableMetric) => string, source: ModelWithSchema): string {
  if (metric.kind === 'table') return writeSql(metric);
  const write = (formula: Formula): string => {
    if (formula.kind === 'number') return formula.text;
    if (formula.kind === 'metric') return writeMetric(requireMetric(formula.name, source), writeSql, source);
    const [left, right] = [write(formula.left), write(formula.right)];
    return formula.kind === '/' ? writeSafeDivision(left, right, source) : `(${left} ${formula.kind} ${right})`;
  };
  return roundFloatError(write(requireFormula(metric.formula)), metric, source);
}

export function writeSafeDivision(dividend: string, divisor: string, { dialect }: SchemaWithDialect): string {
  const safe = Number(divisor) > 0 ? divisor : `NULLIF(${stripOuterParentheses(divisor)}, 0)`;
  return `(${dividend} ${dialect.divisionOperator} ${safe})`;
}

/** Where decimals are floating point, brings a sum or difference back to the figure that exact arithmetic gives. */
export function roundFloatError(value: string, metric: Metric, source: ModelWithSchema): string {
  if (!source.dialect.hasDynamicTypes || !isAdditiveMetric(metric, source)) return value;
  const types = underlyingTableMetrics(source.model, [metric])
    .flatMap(({ sql, table }) => referencedColumns(parseModelExpression(sql, table, source)))
    .map((ref) => columnByRef(source.schema, ref).nativeType);
  const scales = types
    .filter((type) => /^(dec|num|money)/.test(type))
    .map((type) => Number(/,\s*(\d+)/.exec(type)?.[1] ?? 0));
  if (scales.length === 0 && metric.format !== 'currency') return value;
  // A product has the decimals of both its factors.
  const [widest = 0, second = 0] = scales.sort((a, b) => b - a);
  const decimals = Math.max(minDecimals, widest + second);
  return `ROUND(${stripOuterParentheses(value)}, ${decimals})`;
}

/** An operand without its outer brackets. Every operand written here that starts with a bracket ends with its pair. */
export function stripOuterParentheses(operand: string): string {
  return operand.startsWith('(') ? operand.slice(1, -1) : operand;
}

export function isSnapshotMetric(metric: Metric, model: SemanticModel): boolean {
  return underlyingTableMetrics(model, [metric]).some(({ overTime }) => overTime);
}

function metricAdditivity(metric: Metric, source: ModelWithSchema): Additivity {
  if (nonNumericColumn(metric, source)) return 'other';
  if (metric.kind === 'table') {
    const key = tableKey(metric.table, source);
    const expression = parseModelExpression(metric.sql, metric.table, source);
    return expressionAdditivity(
      expression,
      ({ table, column }) => table === metric.table && key.length === 1 && key[0] === column,
    );
  }
  const formulaAdditivity = (formula: Formula): Additivity => {
    if (formula.kind === 'number') return 'constant';
    if (formula.kind === 'metric') return metricAdditivity(requireMetric(formula.name, source), source);
    const isSign = formula.left.kind === 'number' && Number(formula.left.text) === 0;
    return isSign
      ? formulaAdditivity(formula.right)
      : combineAdditivity(formula.kind, formulaAdditivity(formula.left), formulaAdditivity(formula.right));
  };
  return formulaAdditivity(requireFormula(metric.formula));
}

function tableKey(table: string, { model, schema }: ModelWithSchema): readonly string[] {
  return model.tables.find(({ name }) => name === table)?.key ?? requireTable(schema, table).primaryKey;
}

function requireFormula(text: string): Formula {
  return parseFormula(text) ?? throwProblem('formula_invalid', { text });
}

function requireMetric(name: string, { model }: ModelWithSchema): Metric {
  return findFormulaMetric(model.metrics, name) ?? throwProblem('metric_unknown', { name });
}
