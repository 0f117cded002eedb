import type { Cell } from '../sql/result.js';
import { ExactDecimal, parseDecimal } from '../text/exact-decimal.js';
import { type Formula, findFormulaMetric, parseFormula, underlyingTableMetrics } from './formula.js';
import type { Metric, SemanticModel, TableMetric } from './model.js';

/**
 * A metric as a weighted sum of aggregates, or as a ratio of two such sums (`top` is the numerator, `bottom` the
 * denominator). Only these forms can be split into contributions.
 */
export interface DecomposedMetric {
  readonly metric: Metric;
  /** The metrics to fetch. */
  readonly parts: readonly string[];
  readonly top: WeightedTerms;
  readonly bottom?: WeightedTerms;
  /** `top` is an average over the rows that `bottom` counts. */
  readonly averaged?: boolean;
}

/** The numerator (`top`) and denominator (`bottom`) for a set of rows. `bottom` is 0 when the metric is not a ratio. */
export interface RatioAmount {
  readonly top: ExactDecimal;
  readonly bottom: ExactDecimal;
}

/** Each aggregate's factor. */
type WeightedTerms = ReadonlyMap<string, ExactDecimal>;
type LinearForm = Pick<DecomposedMetric, 'top' | 'bottom'>;

const zero = new ExactDecimal(0);
const one = new ExactDecimal(1);

/** Returns undefined for a maximum, a median, a product, or an average whose rows no metric counts. */
export function decomposeMetric(metric: Metric, model: SemanticModel): DecomposedMetric | undefined {
  const form = toLinearForm({ kind: 'metric', name: metric.name }, model);
  if (form && 'top' in form)
    return { metric, parts: underlyingTableMetrics(model, [metric]).map(({ name }) => name), ...form };
  if (
    metric.kind !== 'table' ||
    !/^\s*(round\s*\(\s*)?avg\s*\(|\/[\s(]*(nullif[\s(]*)?count\s*\(\s*\*/i.test(metric.sql)
  )
    return undefined;
  const count = model.metrics.find((other) => other.kind === 'table' && countsSameRows(other, metric));
  if (!count) return undefined;
  return {
    metric,
    parts: [metric.name, count.name],
    top: singleTerm(metric),
    bottom: singleTerm(count),
    averaged: true,
  };
}

/** `cells` are in the order of the measure's parts. */
export function evaluateAmount(
  { parts, top, bottom, averaged }: DecomposedMetric,
  cells: readonly Cell[],
): RatioAmount {
  const add = (terms: WeightedTerms | undefined): ExactDecimal =>
    parts.reduce((total, part, index) => {
      const factor = terms?.get(part);
      return factor ? total.plus(factor.times(parseDecimal(cells[index]) ?? 0)) : total;
    }, zero);
  const denominator = add(bottom);
  return { top: averaged ? add(top).times(denominator) : add(top), bottom: denominator };
}

/**
 * Whether the aggregate is a sum or a count, so that no rows means 0. This includes a distinct count, although it is
 * not additive.
 */
export function isSumOrCount({ sql }: TableMetric): boolean {
  const aggregate = '(sum|total|count|count_?if|approx_count_distinct)\\s*\\(';
  const other = `\\b(avg|min|max|median)\\s*\\(|\\)[^+-]*[*/][\\s(]*((nullif|cast|coalesce)[\\s(]*)*${aggregate}`;
  return new RegExp(`\\b${aggregate}`, 'i').test(sql) && !new RegExp(other, 'i').test(sql);
}

function toLinearForm(formula: Formula | undefined, model: SemanticModel): LinearForm | ExactDecimal | undefined {
  if (!formula) return undefined;
  if (formula.kind === 'number') return new ExactDecimal(formula.text);
  if (formula.kind === 'metric') {
    const part = findFormulaMetric(model.metrics, formula.name);
    if (part?.kind === 'formula') return toLinearForm(parseFormula(part.formula), model);
    return part && isSumOrCount(part) ? { top: singleTerm(part) } : undefined;
  }
  const [left, right] = [toLinearForm(formula.left, model), toLinearForm(formula.right, model)];
  if (!left || !right) return undefined;
  if (formula.kind === '+' || formula.kind === '-')
    return addForms(left, formula.kind === '-' ? scaleForm(right, one.neg()) : right);
  if (!('top' in right)) {
    if (formula.kind === '*') return scaleForm(left, right);
    return right.isZero() ? undefined : scaleForm(left, one.div(right));
  }
  if (!('top' in left)) return formula.kind === '*' ? scaleForm(right, left) : undefined;
  return formula.kind === '/' && !left.bottom && !right.bottom ? { top: left.top, bottom: right.top } : undefined;
}

function addForms(
  left: LinearForm | ExactDecimal,
  right: LinearForm | ExactDecimal,
): LinearForm | ExactDecimal | undefined {
  if (!('top' in left)) return 'top' in right ? addForms(right, left) : left.plus(right);
  if (!('top' in right)) {
    if (right.isZero()) return left;
    // 1 - a / b is (b - a) / b.
    return left.bottom && { ...left, top: addTerms(left.top, scaleTerms(left.bottom, right)) };
  }
  const alike = String([...(left.bottom ?? [])]) === String([...(right.bottom ?? [])]);
  return alike ? { ...left, top: addTerms(left.top, right.top) } : undefined;
}

function scaleForm(form: LinearForm | ExactDecimal, factor: ExactDecimal): LinearForm | ExactDecimal {
  return 'top' in form ? { ...form, top: scaleTerms(form.top, factor) } : form.times(factor);
}

function scaleTerms(terms: WeightedTerms, factor: ExactDecimal): WeightedTerms {
  return new Map([...terms].map(([name, own]) => [name, own.times(factor)]));
}

function addTerms(left: WeightedTerms, right: WeightedTerms): WeightedTerms {
  return new Map([...left, ...[...right].map(([name, factor]) => [name, factor.plus(left.get(name) ?? 0)] as const)]);
}

function singleTerm({ name }: Metric): WeightedTerms {
  return new Map([[name, one]]);
}

function countsSameRows(count: TableMetric, average: TableMetric): boolean {
  const rowsOf = ({ table, filter, time, overTime }: TableMetric): string =>
    JSON.stringify([table, filter, time, overTime]);
  return /^\s*count\s*\((?!\s*distinct\b)[^()]*\)\s*$/i.test(count.sql) && rowsOf(count) === rowsOf(average);
}
