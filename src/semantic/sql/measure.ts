import type { Column } from '../../datasources/schema.js';
import { combine, type Growth, growthOf, isAggregate, isSuffix, pickedColumn } from '../aggregate.js';
import {
  type Call,
  type Expression,
  isCall,
  isText,
  type Piece,
  readExpression,
  readsOf,
  type Source,
  type SpellColumn,
  writeExpression,
} from '../expression.js';
import { type Formula, parseFormula, partNamed, tableMetricsOf } from '../formula.js';
import { columnAt, decline, tableNamed } from '../lookup.js';
import type { Metric, SemanticModel, TableMetric } from '../model.js';

export type ModelSource = Source & { readonly model: SemanticModel };

/** Enough decimals for any money, and few enough to shed the error of floating point. */
const MIN_DECIMALS = 6;

/** Whether the metric's values for separate groups of rows add up to its value for them all. */
export function isAdditive(metric: Metric, source: ModelSource): boolean {
  return growthOfMetric(metric, source) === 'sum';
}

/** Whether no rows make 0. With no snapshot, a balance is unknown. */
export function isZeroWhenEmpty(metric: TableMetric, source: ModelSource): boolean {
  return !metric.overTime && growthOfMetric(metric, source) !== 'other';
}

/** For a metric such as the latest order date, which is no number. */
export function nonNumericColumn(metric: Metric, source: Source): Column | undefined {
  const picked = metric.kind === 'table' && pickedColumn(readExpression(metric.sql, metric.table, source));
  const column = picked ? columnAt(source.schema, picked) : undefined;
  return column?.type === 'number' ? undefined : column;
}

/** The metric's aggregate over the rows that pass `only`. Sums of nothing are 0, and no division truncates or fails. */
export function writeAggregate(
  metric: TableMetric,
  spell: SpellColumn,
  only: string | undefined,
  source: Source,
): string {
  const word = (text: string, spaced: boolean = false): Piece => ({ kind: 'word', text, spaced });
  const call = (name: string, inside: Expression, spaced: boolean): Piece => ({
    kind: 'call',
    name,
    inside: [...inside.map((piece, index) => ({ ...piece, spaced: index > 0 && piece.spaced })), word(', 0')],
    spaced,
  });
  const restrict = ({ inside }: Call): Expression => {
    const lead = isText(inside[0], 'distinct', 'all') ? inside.slice(0, 1) : [];
    const value = isText(inside[0], '*') ? '1' : writeExpression(revise(inside.slice(lead.length)), spell).trim();
    return [...lead, word(`CASE WHEN ${only} THEN ${value} END`, lead.length > 0)];
  };
  const revise = (pieces: Expression, parent?: Piece): Expression =>
    pieces.map((piece, index) => {
      if (isText(piece, '/')) return word(source.dialect.dividedBy, true);
      const dividesBy = isText(pieces[index - 1], '/');
      if (piece.kind !== 'call') return dividesBy ? { ...piece, spaced: true } : piece;
      const aggregates = isAggregate(piece);
      const name = aggregates ? piece.name.toUpperCase() : piece.name;
      const revised = { ...piece, name, inside: aggregates && only ? restrict(piece) : revise(piece.inside, piece) };
      if (isSuffix(pieces[index + 1]) || isSuffix(piece)) return revised;
      if (dividesBy && !isCall(piece, 'nullif')) return call('NULLIF', [revised], true);
      const mayBeNull = isCall(piece, 'sum') && !metric.overTime && !isCall(parent, 'coalesce', 'ifnull', 'nullif');
      return mayBeNull ? call('COALESCE', [revised], piece.spaced) : revised;
    });
  const expression = revise(readExpression(metric.sql, metric.table, source));
  const text = writeExpression(expression, spell);
  return expression.length === 1 ? text : `(${text})`;
}

/** Any metric, given how its table metrics are spelled. The result can stand as an operand. */
export function writeMetric(metric: Metric, spell: (part: TableMetric) => string, source: ModelSource): string {
  if (metric.kind === 'table') return spell(metric);
  const write = (formula: Formula): string => {
    if (formula.kind === 'number') return formula.text;
    if (formula.kind === 'metric') return writeMetric(partOf(formula.name, source), spell, source);
    const [left, right] = [write(formula.left), write(formula.right)];
    return formula.kind === '/' ? quotient(left, right, source) : `(${left} ${formula.kind} ${right})`;
  };
  return rounded(write(formulaOf(metric.formula)), metric, source);
}

export function quotient(dividend: string, divisor: string, { dialect }: Source): string {
  const safe = Number(divisor) > 0 ? divisor : `NULLIF(${unbracketed(divisor)}, 0)`;
  return `(${dividend} ${dialect.dividedBy} ${safe})`;
}

/** Where decimals are floating point, brings a sum or difference back to the figure that exact arithmetic gives. */
export function rounded(value: string, metric: Metric, source: ModelSource): string {
  if (!source.dialect.looseTypes || !isAdditive(metric, source)) return value;
  const types = tableMetricsOf(source.model, [metric])
    .flatMap(({ sql, table }) => readsOf(readExpression(sql, table, source)))
    .map((ref) => columnAt(source.schema, ref).nativeType);
  const scales = types
    .filter((type) => /^(dec|num|money)/.test(type))
    .map((type) => Number(/,\s*(\d+)/.exec(type)?.[1] ?? 0));
  if (scales.length === 0 && metric.format !== 'currency') return value;
  // A product has the decimals of both its factors.
  const [widest = 0, second = 0] = scales.sort((a, b) => b - a);
  const decimals = Math.max(MIN_DECIMALS, widest + second);
  return `ROUND(${unbracketed(value)}, ${decimals})`;
}

/** An operand without its outer brackets. Every operand written here that starts with a bracket ends with its pair. */
export function unbracketed(operand: string): string {
  return operand.startsWith('(') ? operand.slice(1, -1) : operand;
}

export function isSnapshot(metric: Metric, model: SemanticModel): boolean {
  return tableMetricsOf(model, [metric]).some(({ overTime }) => overTime);
}

function growthOfMetric(metric: Metric, source: ModelSource): Growth {
  if (metric.kind === 'table') {
    const key = keyOf(metric.table, source);
    const expression = readExpression(metric.sql, metric.table, source);
    return growthOf(expression, ({ table, column }) => table === metric.table && key.length === 1 && key[0] === column);
  }
  const grow = (formula: Formula): Growth => {
    if (formula.kind === 'number') return 'constant';
    if (formula.kind === 'metric') return growthOfMetric(partOf(formula.name, source), source);
    const isSign = formula.left.kind === 'number' && Number(formula.left.text) === 0;
    return isSign ? grow(formula.right) : combine(formula.kind, grow(formula.left), grow(formula.right));
  };
  return grow(formulaOf(metric.formula));
}

function keyOf(table: string, { model, schema }: ModelSource): readonly string[] {
  return model.tables.find(({ name }) => name === table)?.key ?? tableNamed(schema, table).primaryKey;
}

function formulaOf(text: string): Formula {
  return parseFormula(text) ?? decline(`"${text}" is not a formula.`);
}

function partOf(name: string, { model }: ModelSource): Metric {
  return partNamed(model.metrics, name) ?? decline(`There is no metric "${name}".`);
}
