import type { Cell } from '../../sql/result.js';
import { ExactDecimal, parseDecimal } from '../../text/exact-decimal.js';
import type { Metric, MetricPart, SemanticModel } from '../model.js';
import { type Formula, findFormulaMetric } from './formula.js';
import { countedRowsKey, metricParts, ownPart } from './metric-parts.js';

/**
 * A metric as a weighted sum of aggregates, or as a ratio of two such sums.
 * Only these forms can be split into contributions.
 */
export interface DecomposedMetric {
  readonly metric: Metric;
  /** The metrics to fetch. */
  readonly parts: readonly string[];
  readonly numerator: WeightedTerms;
  readonly denominator?: WeightedTerms;
  /** `numerator` is an average over the rows that `denominator` counts. */
  readonly averaged?: boolean;
}

/** The two sums for a set of rows. `denominator` is 0 when the metric is not a ratio. */
export interface RatioAmount {
  readonly numerator: ExactDecimal;
  readonly denominator: ExactDecimal;
}

/** Each aggregate's factor. */
type WeightedTerms = ReadonlyMap<string, ExactDecimal>;
type LinearForm = Pick<DecomposedMetric, 'numerator' | 'denominator'>;

const zero = new ExactDecimal(0);
const one = new ExactDecimal(1);

/** Returns undefined for a maximum, a median, a product, or an average whose rows no metric counts. */
export function decomposeMetric(metric: Metric, model: SemanticModel): DecomposedMetric | undefined {
  const form = toLinearForm(metric.arithmetic, metric.parts);
  if (form && 'numerator' in form) return { metric, parts: metric.parts.map(({ name }) => name), ...form };
  const average = ownPart(metric);
  if (!average || !/^\s*(round\s*\(\s*)?avg\s*\(|\/[\s(]*(nullif[\s(]*)?count\s*\(\s*\*/i.test(average.sql))
    return undefined;
  const count = metricParts(model.metrics).find((other) => countsSameRows(other, average));
  if (!count) return undefined;
  return {
    metric,
    parts: [metric.name, count.name],
    numerator: singleTerm(metric),
    denominator: singleTerm(count),
    averaged: true,
  };
}

/** `cells` are in the order of the measure's parts. */
export function evaluateAmount(
  { parts, numerator, denominator, averaged }: DecomposedMetric,
  cells: readonly Cell[],
): RatioAmount {
  const add = (terms: WeightedTerms | undefined): ExactDecimal =>
    parts.reduce((total, part, index) => {
      const factor = terms?.get(part);
      return factor ? total.plus(factor.times(parseDecimal(cells[index]) ?? 0)) : total;
    }, zero);
  const divisor = add(denominator);
  return { numerator: averaged ? add(numerator).times(divisor) : add(numerator), denominator: divisor };
}

function toLinearForm(formula: Formula, parts: readonly MetricPart[]): LinearForm | ExactDecimal | undefined {
  if (formula.kind === 'number') return new ExactDecimal(formula.text);
  if (formula.kind === 'metric') {
    const part = findFormulaMetric(parts, formula.name);
    return part && part.additivity !== 'other' ? { numerator: singleTerm(part) } : undefined;
  }
  const [left, right] = [toLinearForm(formula.left, parts), toLinearForm(formula.right, parts)];
  if (!left || !right) return undefined;
  if (formula.kind === '+' || formula.kind === '-')
    return addForms(left, formula.kind === '-' ? scaleForm(right, one.neg()) : right);
  if (!('numerator' in right)) {
    if (formula.kind === '*') return scaleForm(left, right);
    return right.isZero() ? undefined : scaleForm(left, one.div(right));
  }
  if (!('numerator' in left)) return formula.kind === '*' ? scaleForm(right, left) : undefined;
  return formula.kind === '/' && !left.denominator && !right.denominator
    ? { numerator: left.numerator, denominator: right.numerator }
    : undefined;
}

function addForms(
  left: LinearForm | ExactDecimal,
  right: LinearForm | ExactDecimal,
): LinearForm | ExactDecimal | undefined {
  if (!('numerator' in left)) return 'numerator' in right ? addForms(right, left) : left.plus(right);
  if (!('numerator' in right)) {
    if (right.isZero()) return left;
    // 1 - a / b is (b - a) / b.
    return left.denominator && { ...left, numerator: addTerms(left.numerator, scaleTerms(left.denominator, right)) };
  }
  const alike = String([...(left.denominator ?? [])]) === String([...(right.denominator ?? [])]);
  return alike ? { ...left, numerator: addTerms(left.numerator, right.numerator) } : undefined;
}

function scaleForm(form: LinearForm | ExactDecimal, factor: ExactDecimal): LinearForm | ExactDecimal {
  return 'numerator' in form ? { ...form, numerator: scaleTerms(form.numerator, factor) } : form.times(factor);
}

function scaleTerms(terms: WeightedTerms, factor: ExactDecimal): WeightedTerms {
  return new Map([...terms].map(([name, own]) => [name, own.times(factor)]));
}

function addTerms(left: WeightedTerms, right: WeightedTerms): WeightedTerms {
  return new Map([...left, ...[...right].map(([name, factor]) => [name, factor.plus(left.get(name) ?? 0)] as const)]);
}

function singleTerm({ name }: Metric | MetricPart): WeightedTerms {
  return new Map([[name, one]]);
}

function countsSameRows(count: MetricPart, average: MetricPart): boolean {
  // The average of daily averages is not weighted by rows.
  if (count.per || count.timeRule.kind === 'average') return false;
  return (
    /^\s*count\s*\((?!\s*distinct\b)[^()]*\)\s*$/i.test(count.sql) && countedRowsKey(count) === countedRowsKey(average)
  );
}
