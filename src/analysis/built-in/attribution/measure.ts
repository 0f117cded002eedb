import { Exact, exactOf } from '../../../results/exact.js';
import type { Cell } from '../../../results/result.js';
import { type Formula, parseFormula, partNamed, tableMetricsOf } from '../../../semantic/formula.js';
import type { Metric, SemanticModel, TableMetric } from '../../../semantic/model.js';

/** A metric as a weighted sum of aggregates, or as one such sum over another: the forms whose change can be split. */
export interface Measure {
  readonly metric: Metric;
  /** The metrics to fetch. */
  readonly parts: readonly string[];
  readonly top: Terms;
  readonly bottom?: Terms;
  /** `top` is an average over the rows that `bottom` counts. */
  readonly averaged?: boolean;
}

/** What a set of rows comes to. The bottom of a sum is 0. */
export interface Amount {
  readonly top: Exact;
  readonly bottom: Exact;
}

/** Each aggregate's factor. */
type Terms = ReadonlyMap<string, Exact>;
type Form = Pick<Measure, 'top' | 'bottom'>;

const zero = new Exact(0);
const one = new Exact(1);

/** Nothing for a maximum, a median, a product, or an average whose rows no metric counts. */
export function measureOf(metric: Metric, model: SemanticModel): Measure | undefined {
  const form = formOf({ kind: 'metric', name: metric.name }, model);
  if (form && 'top' in form) return { metric, parts: tableMetricsOf(model, [metric]).map(({ name }) => name), ...form };
  if (
    metric.kind !== 'table' ||
    !/^\s*(round\s*\(\s*)?avg\s*\(|\/[\s(]*(nullif[\s(]*)?count\s*\(\s*\*/i.test(metric.sql)
  )
    return undefined;
  const count = model.metrics.find((other) => other.kind === 'table' && countsRowsOf(other, metric));
  if (!count) return undefined;
  return { metric, parts: [metric.name, count.name], top: only(metric), bottom: only(count), averaged: true };
}

/** `cells` are in the order of the measure's parts. */
export function amountOf({ parts, top, bottom, averaged }: Measure, cells: readonly Cell[]): Amount {
  const add = (terms: Terms | undefined): Exact =>
    parts.reduce((total, part, index) => {
      const factor = terms?.get(part);
      return factor ? total.plus(factor.times(exactOf(cells[index]) ?? 0)) : total;
    }, zero);
  const below = add(bottom);
  return { top: averaged ? add(top).times(below) : add(top), bottom: below };
}

/** Whether an aggregate sums or counts, so that no rows make 0. A distinct count does, though it may not add up. */
export function accumulates({ sql }: TableMetric): boolean {
  const aggregate = '(sum|total|count|count_?if|approx_count_distinct)\\s*\\(';
  const other = `\\b(avg|min|max|median)\\s*\\(|\\)[^+-]*[*/][\\s(]*((nullif|cast|coalesce)[\\s(]*)*${aggregate}`;
  return new RegExp(`\\b${aggregate}`, 'i').test(sql) && !new RegExp(other, 'i').test(sql);
}

function formOf(formula: Formula | undefined, model: SemanticModel): Form | Exact | undefined {
  if (!formula) return undefined;
  if (formula.kind === 'number') return new Exact(formula.text);
  if (formula.kind === 'metric') {
    const part = partNamed(model.metrics, formula.name);
    if (part?.kind === 'formula') return formOf(parseFormula(part.formula), model);
    return part && accumulates(part) ? { top: only(part) } : undefined;
  }
  const [left, right] = [formOf(formula.left, model), formOf(formula.right, model)];
  if (!left || !right) return undefined;
  if (formula.kind === '+' || formula.kind === '-')
    return added(left, formula.kind === '-' ? scaled(right, one.neg()) : right);
  if (!('top' in right)) {
    if (formula.kind === '*') return scaled(left, right);
    return right.isZero() ? undefined : scaled(left, one.div(right));
  }
  if (!('top' in left)) return formula.kind === '*' ? scaled(right, left) : undefined;
  return formula.kind === '/' && !left.bottom && !right.bottom ? { top: left.top, bottom: right.top } : undefined;
}

function added(left: Form | Exact, right: Form | Exact): Form | Exact | undefined {
  if (!('top' in left)) return 'top' in right ? added(right, left) : left.plus(right);
  if (!('top' in right)) {
    if (right.isZero()) return left;
    // 1 - a / b is (b - a) / b.
    return left.bottom && { ...left, top: merged(left.top, times(left.bottom, right)) };
  }
  const alike = String([...(left.bottom ?? [])]) === String([...(right.bottom ?? [])]);
  return alike ? { ...left, top: merged(left.top, right.top) } : undefined;
}

function scaled(form: Form | Exact, factor: Exact): Form | Exact {
  return 'top' in form ? { ...form, top: times(form.top, factor) } : form.times(factor);
}

function times(terms: Terms, factor: Exact): Terms {
  return new Map([...terms].map(([name, own]) => [name, own.times(factor)]));
}

function merged(left: Terms, right: Terms): Terms {
  return new Map([...left, ...[...right].map(([name, factor]) => [name, factor.plus(left.get(name) ?? 0)] as const)]);
}

function only({ name }: Metric): Terms {
  return new Map([[name, one]]);
}

function countsRowsOf(count: TableMetric, average: TableMetric): boolean {
  const rowsOf = ({ table, filter, time, overTime }: TableMetric): string =>
    JSON.stringify([table, filter, time, overTime]);
  return /^\s*count\s*\((?!\s*distinct\b)[^()]*\)\s*$/i.test(count.sql) && rowsOf(count) === rowsOf(average);
}
