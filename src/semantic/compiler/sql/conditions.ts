import { addToGroup } from '../../../base/group-by.js';
import { throwProblem } from '../../../base/problem.js';
import { typedLiteral } from '../../../sql/dialect.js';
import type { ValueType } from '../../../sql/result.js';
import { characterVariants } from '../../../text/spellings.js';
import { findColumnModel, plainColumnOf, toStoredNumber } from '../../column-meaning.js';
import type { JoinStep } from '../../join-path.js';
import type { Dimension, MetricPart, SemanticModel } from '../../model.js';
import { isRangeOperator, type MetricFilter, negatedOperators } from '../../queries/metric-query.js';
import { requireTable } from '../../schema-lookup.js';
import { type ResolvedFilter, requireJoinPath } from '../plan.js';
import { type DimensionScope, dimensionType, writeDimensionOperand } from './dimension-sql.js';
import { type JoinBuilder, type SqlWriteContext, selectFrom } from './join-builder.js';
import { writeIdentifier } from './syntax/identifiers.js';
import { asSubquery, writeSelect } from './syntax/select.js';

/** A filter on a dimension, and the way to that dimension. */
interface FilterWithJoinPath {
  readonly dimension: Dimension;
  readonly filter: MetricFilter;
  readonly steps: readonly JoinStep[];
}

type MetricFilterValue = MetricFilter['values'][number];

const numberPattern = /^-?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;

export function withJoinPaths(
  filters: readonly ResolvedFilter<Dimension>[],
  part: MetricPart,
  model: SemanticModel,
): FilterWithJoinPath[] {
  return filters.map(({ on, filter }) => ({
    dimension: on,
    filter,
    steps: requireJoinPath(model, part, on, 'filtered'),
  }));
}

/**
 * The conditions for filters on dimensions. Across a to-many join, a row is kept when one related row passes all such
 * filters, and `not_in` keeps the rows that `in` would not.
 */
export function writeDimensionConditions(
  filters: readonly FilterWithJoinPath[],
  scope: JoinBuilder,
  writeContext: SqlWriteContext,
  counted?: Omit<DimensionScope, 'writeColumn'>,
): string[] {
  const direct = filters.filter(({ steps }) => !steps.some((step) => step.toMany));
  const branches = new Map<unknown, FilterWithJoinPath[]>();
  for (const each of filters.filter((other) => !direct.includes(other))) {
    const key = negatedOperators[each.filter.op]
      ? each
      : JSON.stringify(each.steps.slice(0, firstToManyIndex(each) + 1));
    addToGroup(branches, key, each);
  }
  return [
    ...direct.map(({ dimension, filter, steps }) =>
      writeDimensionCondition(dimension, filter, { writeColumn: scope.columnWriter(steps), ...counted }, writeContext),
    ),
    ...[...branches.values()].flatMap((branch) => writeSemiJoin(branch, scope, writeContext)),
  ];
}

function writeDimensionCondition(
  dimension: Dimension,
  filter: MetricFilter,
  scope: DimensionScope,
  writeContext: SqlWriteContext,
): string {
  if (filter.op === 'me') return writeAskerCondition(dimension, scope, writeContext);
  // A dimension's own values are picked from those that are stored, and a bound is typed.
  const ref = isRangeOperator(filter.op) ? plainColumnOf(dimension) : undefined;
  const scale = (dimension.column ?? (ref && findColumnModel(writeContext.model, ref)))?.scale;
  const values = filter.values.map((value) =>
    scale && numberPattern.test(String(value)) ? toStoredNumber(String(value), scale) : value,
  );
  const operand = writeDimensionOperand(dimension, scope, writeContext);
  return writeComparison(operand, dimensionType(dimension, writeContext), { ...filter, values }, writeContext);
}

/** By the person's name where that is theirs alone, and otherwise by the key of their row. */
function writeAskerCondition(dimension: Dimension, scope: DimensionScope, writeContext: SqlWriteContext): string {
  const { name: field, names, table, person } = dimension;
  if (!person) throwProblem('me_needs_person', { field });
  const { values = [], shared } = writeContext.askerRows?.get(field) ?? {};
  if (!shared && values.length === 0) throwProblem('asker_has_no_row', { names });
  if (!shared) return writeDimensionCondition(dimension, { field, op: 'in', values: [...values] }, scope, writeContext);
  const key = requireTable(writeContext.schema, table).columns.find(
    ({ name, masked }) => name === shared.column && !masked,
  );
  if (!key || !shared.keys?.length) throwProblem('asker_row_unclear', { names });
  const keys = { field, op: 'in' as const, values: [...shared.keys] };
  return writeComparison(scope.writeColumn({ table, column: key.name }), key.type, keys, writeContext);
}

/** `type` is left out for an expression, whose type only the engine knows. */
export function writeComparison(
  operand: string,
  type: ValueType | undefined,
  filter: MetricFilter,
  writeContext: Pick<SqlWriteContext, 'dialect'>,
): string {
  const { field, op, values } = filter;
  const { text } = writeContext.dialect;
  if (op === 'me') throwProblem('me_needs_person', { field });
  if (op === 'empty' || op === 'not_empty') {
    // Only text can be blank, but where types are loose any column can hold text.
    const mayBeBlank = (type ?? 'text') === 'text' || writeContext.dialect.hasDynamicTypes;
    const value = mayBeBlank ? `NULLIF(TRIM(${text.exact(operand)}), '')` : operand;
    return `${value} IS ${op === 'empty' ? '' : 'NOT '}NULL`;
  }
  if (values.length === 0) throwProblem('filter_value_missing', { field, op });
  if (op === 'contains' || op === 'not_contains') {
    const tests = values.map((value) => {
      if (String(value).includes('\0')) throwProblem('filter_value_has_nul', { field });
      const characters = characterVariants(String(value));
      if (characters.length === 0) throwProblem('filter_value_missing', { field, op });
      return text.matches(text.exact(operand), { characters, whole: false });
    });
    return op === 'contains' ? `(${tests.join(' OR ')})` : `(NOT (${tests.join(' OR ')}) OR ${operand} IS NULL)`;
  }
  if (!type && writeContext.dialect.comparesStrictly) {
    const isNumber = values.every((value) => String(Number(value)) === String(value));
    const cast = isNumber ? `TRY_CAST(${operand} AS DOUBLE)` : writeContext.dialect.text.exact(operand);
    return writeComparison(cast, isNumber ? 'number' : 'text', filter, writeContext);
  }
  // With loose types, an expression is compared as it is: 2026 is not '2026'.
  const isLooseNumber = (value: MetricFilterValue): boolean =>
    !type && writeContext.dialect.hasDynamicTypes && numberPattern.test(String(value));
  if (op === 'in' || op === 'not_in') {
    const literals = new Set(
      values.flatMap((value) => [
        writeLiteral(value, type, field, writeContext),
        ...(isLooseNumber(value) ? [String(value)] : []),
      ]),
    );
    const [equal, differ, list] =
      literals.size === 1 ? ['=', '<>', [...literals].join('')] : ['IN', 'NOT IN', `(${[...literals].join(', ')})`];
    return op === 'in' ? `${operand} ${equal} ${list}` : `(${operand} ${differ} ${list} OR ${operand} IS NULL)`;
  }
  const expectedCount = op === 'between' ? 2 : 1;
  if (values.length !== expectedCount) throwProblem('filter_value_count_wrong', { field, op, count: expectedCount });
  if (values.every(isLooseNumber))
    return writeComparison(`CAST(${operand} AS NUMERIC)`, 'number', filter, writeContext);
  const literals = values.map((value) => writeLiteral(value, type, field, writeContext));
  return `${operand} ${op.toUpperCase()} ${literals.join(' AND ')}`;
}

/** `(a, b)` or just `a`. */
export function writeTuple(columns: readonly string[]): string {
  return columns.length === 1 ? columns.join('') : `(${columns.join(', ')})`;
}

function writeSemiJoin(
  branch: readonly FilterWithJoinPath[],
  scope: JoinBuilder,
  writeContext: SqlWriteContext,
): string[] {
  const [first] = branch;
  const step = first?.steps[firstToManyIndex(first)];
  if (!first || !step) return [];
  const toManyIndex = firstToManyIndex(first);
  const excludes = negatedOperators[first.filter.op];
  const onward = branch.map(({ dimension, filter, steps }) => ({
    dimension,
    filter: excludes ? { ...filter, op: excludes } : filter,
    steps: steps.slice(toManyIndex + 1),
  }));
  const related = selectFrom(step.to, writeContext, (inner) => {
    const columns = step.references.map((column) => inner.columnWriter([])({ table: step.to, column }));
    return { columns, where: writeDimensionConditions(onward, inner, writeContext), groupBy: excludes ? columns : [] };
  });
  const query = asSubquery(writeSelect(related));
  const keys = step.columns.map((column) =>
    scope.columnWriter(first.steps.slice(0, toManyIndex))({ table: step.from, column }),
  );
  if (!excludes) return [`${writeTuple(keys)} IN ${query}`];
  const on = keys.map((key, index) => [key, step.references[index] ?? ''] as const);
  return [writeAntiJoin(query, on, scope, writeContext)];
}

/** NOT IN fails on NULL keys, and NOT EXISTS reads the whole table for each row where SQLite has no index. */
export function writeAntiJoin(
  query: string,
  on: readonly (readonly [outer: string, column: string])[],
  scope: JoinBuilder,
  { dialect }: SqlWriteContext,
): string {
  return `${scope.joinSubquery(query, 'excluded_rows', on)}.${writeIdentifier(on[0]?.[1] ?? '', dialect)} IS NULL`;
}

function firstToManyIndex({ steps }: FilterWithJoinPath): number {
  return steps.findIndex((step) => step.toMany);
}

export function writeLiteral(
  value: MetricFilterValue,
  type: ValueType | undefined,
  field: string,
  { dialect }: Pick<SqlWriteContext, 'dialect'>,
): string {
  const text = String(value);
  const refuse = (kind: 'boolean' | 'number' | 'date'): never =>
    throwProblem(`filter_value_not_${kind}`, { field, value: text.slice(0, 40) });
  if (text.includes('\0')) throwProblem('filter_value_has_nul', { field });
  if (type === 'boolean' || (typeof value === 'boolean' && !type)) {
    if (!/^(true|false|0|1)$/i.test(text)) refuse('boolean');
    return /^(true|1)$/i.test(text) ? 'TRUE' : 'FALSE';
  }
  if (type === 'number' && typeof value === 'boolean') return value ? '1' : '0';
  if (type === 'number') return numberPattern.test(text) ? text : refuse('number');
  if ((type === 'date' || type === 'datetime') && !/^\d{4}-\d\d-\d\d/.test(text)) refuse('date');
  return typedLiteral(text, type, dialect);
}
