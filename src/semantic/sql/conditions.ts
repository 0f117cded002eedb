import type { ValueType } from '../../results/result.js';
import { bareColumn, readExpression, writeOperand } from '../expression.js';
import { columnAt, decline } from '../lookup.js';
import type { MetricFilter } from '../metric-query.js';
import type { Dimension } from '../model.js';
import type { Step } from '../route.js';
import { type Scope, selectFrom, type Writing } from './scope.js';
import { bracketed, writeSelect } from './select.js';

/** A filter on a dimension, and the way to that dimension. */
interface RoutedFilter {
  readonly dimension: Dimension;
  readonly filter: MetricFilter;
  readonly steps: readonly Step[];
}

type Value = MetricFilter['values'][number];

const numeral = /^-?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;

/**
 * The conditions for filters on dimensions. Across a to-many join, a row is kept when one related row passes all such
 * filters, and `not_in` keeps the rows that `in` would not.
 */
export function dimensionConditions(filters: readonly RoutedFilter[], scope: Scope, writing: Writing): string[] {
  const direct = filters.filter(({ steps }) => !steps.some((step) => step.toMany));
  const branches = new Map<unknown, RoutedFilter[]>();
  for (const each of filters.filter((other) => !direct.includes(other))) {
    const key = each.filter.op === 'not_in' ? each : JSON.stringify(each.steps.slice(0, forkOf(each) + 1));
    branches.set(key, [...(branches.get(key) ?? []), each]);
  }
  return [
    ...direct.map(({ dimension, filter, steps }) => {
      const expression = readExpression(dimension.sql, dimension.table, writing);
      const column = bareColumn(expression);
      const type = column && columnAt(writing.schema, column).type;
      return comparison(writeOperand(expression, scope.at(steps)), type, filter, writing);
    }),
    ...[...branches.values()].flatMap((branch) => semiJoin(branch, scope, writing)),
  ];
}

/** `type` is left out for an expression, whose type only the engine knows. */
export function comparison(
  subject: string,
  type: ValueType | undefined,
  filter: MetricFilter,
  writing: Writing,
): string {
  const { field, op, values } = filter;
  // With loose types, an expression is compared as it is: 2026 is not '2026'.
  const isLooseNumber = (value: Value): boolean => !type && writing.dialect.looseTypes && numeral.test(String(value));
  if (op === 'in' || op === 'not_in') {
    const literals = new Set(
      values.flatMap((value) => [
        literal(value, type, field, writing),
        ...(isLooseNumber(value) ? [String(value)] : []),
      ]),
    );
    const [equal, differ, list] =
      literals.size === 1 ? ['=', '<>', [...literals].join('')] : ['IN', 'NOT IN', `(${[...literals].join(', ')})`];
    return op === 'in' ? `${subject} ${equal} ${list}` : `(${subject} ${differ} ${list} OR ${subject} IS NULL)`;
  }
  const wanted = op === 'between' ? 2 : 1;
  if (values.length !== wanted)
    decline(`The filter "${field} ${op}" takes ${wanted === 1 ? 'one value' : 'two values'}.`);
  if (values.every(isLooseNumber)) return comparison(`CAST(${subject} AS NUMERIC)`, 'number', filter, writing);
  const literals = values.map((value) => literal(value, type, field, writing));
  return `${subject} ${op.toUpperCase()} ${literals.join(' AND ')}`;
}

/** `(a, b)` or just `a`. */
export function tuple(columns: readonly string[]): string {
  return columns.length === 1 ? columns.join('') : `(${columns.join(', ')})`;
}

function semiJoin(branch: readonly RoutedFilter[], scope: Scope, writing: Writing): string[] {
  const [first] = branch;
  const step = first?.steps[forkOf(first)];
  if (!first || !step) return [];
  const fork = forkOf(first);
  const excludes = first.filter.op === 'not_in';
  const onward = branch.map(({ dimension, filter, steps }) => ({
    dimension,
    filter: excludes ? { ...filter, op: 'in' as const } : filter,
    steps: steps.slice(fork + 1),
  }));
  const related = selectFrom(step.to, writing, (inner) => {
    const columns = step.references.map((column) => inner.at([])({ table: step.to, column }));
    return { columns, where: dimensionConditions(onward, inner, writing), groupBy: excludes ? columns : [] };
  });
  const query = bracketed(writeSelect(related));
  const keys = step.columns.map((column) => scope.at(first.steps.slice(0, fork))({ table: step.from, column }));
  if (!excludes) return [`${tuple(keys)} IN ${query}`];
  // NOT IN fails on NULL keys, and NOT EXISTS reads the whole table for each row where SQLite has no index.
  const on = keys.map((key, index) => [key, step.references[index] ?? ''] as const);
  return [`${scope.attach(query, on)} IS NULL`];
}

function forkOf({ steps }: RoutedFilter): number {
  return steps.findIndex((step) => step.toMany);
}

function literal(value: Value, type: ValueType | undefined, field: string, { dialect }: Writing): string {
  const text = String(value);
  const refuse = (kind: string): never =>
    decline(`${field} is compared with ${kind}, and "${text.slice(0, 40)}" is not one.`);
  if (text.includes('\0')) decline(`A value for ${field} holds a NUL character.`);
  if (type === 'boolean' || (typeof value === 'boolean' && !type)) {
    if (!/^(true|false|0|1)$/i.test(text)) refuse('true or false');
    return /^(true|1)$/i.test(text) ? 'TRUE' : 'FALSE';
  }
  if (type === 'number' && typeof value === 'boolean') return value ? '1' : '0';
  if (type === 'number') return numeral.test(text) ? text : refuse('a number');
  if ((type === 'date' || type === 'datetime') && !/^\d{4}-\d\d-\d\d/.test(text)) refuse('a date such as 2026-03-01');
  return dialect.quoteText(text);
}
