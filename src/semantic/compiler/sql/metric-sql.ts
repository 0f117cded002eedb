import {
  type CallPiece,
  type ColumnWriter,
  type ExpressionPiece,
  isCall,
  isKeywordPiece,
  type ModelExpression,
  parseModelExpression,
  type SchemaWithDialect,
  writeExpression,
} from '../../expression.js';
import { asPercentile, isAggregatePiece, isAggregateSuffix, summedTimeColumn } from '../../metrics/aggregate.js';
import { type Formula, findFormulaMetric } from '../../metrics/formula.js';
import type { Metric, MetricPart, MetricTraits } from '../../model.js';

export interface AggregateOptions {
  /** Only the rows that pass it count. */
  readonly condition?: string;
  /** Changes each row's value before it is aggregated. */
  readonly scale?: (value: string) => string;
  /** Writes a percentile where the engine has no such aggregate. */
  readonly percentile?: (call: CallPiece) => string;
}

/**
 * A part's SQL, safe to use as an operand. Division never truncates or fails.
 */
export function writeAggregate(
  { sql, table, timeRule }: MetricPart,
  writeSql: ColumnWriter,
  source: SchemaWithDialect,
  options: AggregateOptions,
): string {
  return writeArithmetic(parseModelExpression(sql, table, source), timeRule.kind !== 'last', writeSql, source, options);
}

function writeArithmetic(
  parsed: ModelExpression,
  emptySumIsZero: boolean,
  writeSql: ColumnWriter,
  source: SchemaWithDialect,
  { condition, scale, percentile }: AggregateOptions,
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
      const asked = asPercentile(piece);
      if (asked) {
        const own = source.dialect.percentile?.(writeRowValue(asked.value, writeSql, source), asked.fraction);
        const value = word(own ?? percentile?.(piece) ?? '', piece.spaced);
        return dividesBy ? call('NULLIF', [value], true) : value;
      }
      const aggregates = isAggregatePiece(piece);
      const name = aggregates ? piece.name.toUpperCase() : piece.name;
      const rewritten = {
        ...piece,
        name,
        inside: aggregates && (condition || scale) ? restrict(piece) : rewrite(piece.inside, piece),
      };
      if (isAggregateSuffix(pieces[index + 1]) || isAggregateSuffix(piece)) return rewritten;
      if (dividesBy && !isCall(piece, 'nullif')) return call('NULLIF', [rewritten], true);
      const mayBeNull = isCall(piece, 'sum') && emptySumIsZero && !isCall(parent, 'coalesce', 'ifnull', 'nullif');
      return mayBeNull && !summedTimeColumn([piece], source.schema)
        ? call('COALESCE', [rewritten], piece.spaced)
        : rewritten;
    });
  const expression = rewrite(parsed);
  const text = writeExpression(expression, writeSql);
  return expression.length === 1 ? text.trim() : `(${text})`;
}

/** An aggregate's argument, in which division does not truncate. */
export function writeRowValue(value: ModelExpression, writeSql: ColumnWriter, source: SchemaWithDialect): string {
  return stripOuterParentheses(writeArithmetic(value, false, writeSql, source, {})).trim();
}

/** Writes any metric, given the SQL of its parts. The result is safe to use as an operand. */
export function writeMetric(metric: Metric, writeSql: (part: MetricPart) => string, source: SchemaWithDialect): string {
  const write = (formula: Formula): string => {
    if (formula.kind === 'number') return formula.text;
    if (formula.kind === 'metric') return writeSql(findFormulaMetric(metric.parts, formula.name) as MetricPart);
    const [left, right] = [write(formula.left), write(formula.right)];
    const value = formula.kind === '/' ? writeSafeDivision(left, right, source) : `(${left} ${formula.kind} ${right})`;
    return roundFloatError(value, formula);
  };
  return write(metric.arithmetic);
}

export function writeSafeDivision(dividend: string, divisor: string, { dialect }: SchemaWithDialect): string {
  const safe = Number(divisor) > 0 ? divisor : `NULLIF(${stripOuterParentheses(divisor)}, 0)`;
  return `(${dividend} ${dialect.divisionOperator} ${safe})`;
}

/** Where decimals are floating point, brings a sum or difference back to the figure that exact arithmetic gives. */
export function roundFloatError(value: string, { exactDecimals }: Pick<MetricTraits, 'exactDecimals'>): string {
  return exactDecimals === undefined ? value : `ROUND(${stripOuterParentheses(value)}, ${exactDecimals})`;
}

/** An operand without its outer brackets. Every operand written here that starts with a bracket ends with its pair. */
export function stripOuterParentheses(operand: string): string {
  return operand.startsWith('(') ? operand.slice(1, -1) : operand;
}
