import { joinsOfTable } from '../../semantic/join-path.js';
import type { SemanticModel } from '../../semantic/model.js';
import { argumentExprs, type ExprNode, type FunctionCallNode, findNodes, functionName } from '../../sql/tree.js';
import { findOutsideSubqueries, isCommonAggregateCall } from '../sql-analysis/expressions.js';
import {
  type ColumnUse,
  type FromSource,
  findColumnUses,
  resolveColumnUse,
  type SelectScope,
  selectListOutputs,
  sourceColumnNames,
  subqueryOutputs,
  traceToStoredColumn,
} from '../sql-analysis/select-scopes.js';

/** A source that can match one row of the other sources several times. */
export interface FanOutSource {
  readonly source: FromSource;
  /** The table whose rows cause the fan-out. */
  readonly table: string;
  /** It is joined by a declared many-to-one key, and nothing in the query may narrow it to one row. */
  readonly isCertain: boolean;
}

type DeterminedColumns = Map<FromSource, Set<string>>;

/**
 * The sources that repeat a row of `fixed` within one group of the scope. Sources with unknown keys are assumed not to.
 */
export function findFanOutSources(
  fixed: readonly FromSource[],
  scope: SelectScope,
  model: SemanticModel,
): FanOutSource[] {
  const grouped = groupByExpressions(scope).flatMap((expr) => resolveColumnUse(expr, scope) ?? []);
  const determined = dependencyClosure([...fixed.flatMap(allColumnUses), ...grouped], scope, model);
  return scope.sources.flatMap((source) => {
    if (fixed.includes(source) || isSingleRow(source, determined, model)) return [];
    const joined = columnEqualities(scope).filter(
      ([own, other]) => own.source === source && isDetermined(determined, other),
    );
    const origins = joined.flatMap(([own]) => traceToStoredColumn(own) ?? []);
    const table = origins[0]?.table.name;
    if (!table || (source.inner && sourceUniqueKeys(source, model).length === 0 && changesRowSet(source.inner)))
      return [];
    const keys = joinsOfTable(model, table).filter(({ from }) => from === table);
    const holds = (columns: readonly string[], names: readonly string[]): boolean =>
      columns.every((column) => names.includes(column.toLowerCase()));
    const joinedNames = origins.map(({ column }) => column.name.toLowerCase());
    const declared = keys.some(({ columns, oneToOne }) => !oneToOne && holds(columns, joinedNames));
    if (!declared && sourceUniqueKeys(source, model).length === 0) return [];
    // A link table with an id of its own may still hold each pair once.
    const linked = keys.filter(({ columns }) => holds(columns, [...(determined.get(source) ?? [])])).length > 1;
    return [{ source, table, isCertain: declared && !linked && !hasOwnFilter(source, scope) }];
  });
}

/** Whether the groups themselves fix one row of the source. */
export function isUniquePerGroup(source: FromSource, scope: SelectScope, model: SemanticModel): boolean {
  const grouped = groupByExpressions(scope).flatMap((expr) => resolveColumnUse(expr, scope) ?? []);
  return isSingleRow(source, dependencyClosure(grouped, scope, model), model);
}

/** Whether the conditions leave the column only one value. */
export function isConstantColumn(use: ColumnUse, scope: SelectScope, model: SemanticModel): boolean {
  return isDetermined(dependencyClosure([], scope, model), use);
}

/** GROUP BY's expressions, with positions and aliases looked up. */
export function groupByExpressions(scope: SelectScope): ExprNode[] {
  const selected = selectListOutputs(scope);
  const { Expressions: listed, All: all } = scope.select.group_by;
  if (all) return selected.map(({ expr }) => expr).filter((expr) => !containsAggregate(expr));
  return (listed?.[0] ?? []).map((expr) => {
    if (expr.Value) return selected[Number(expr.Value.text) - 1]?.expr ?? expr;
    const alias = resolveColumnUse(expr, scope) ? undefined : expr.Identifier?.name.toLowerCase();
    return selected.find(({ name }) => name === alias)?.expr ?? expr;
  });
}

/**
 * Whether it aggregates, removes duplicates, limits or uses a window, so that its rows are no longer those of its
 * sources.
 */
export function changesRowSet(scope: SelectScope): boolean {
  const { projection, distinct, qualify } = scope.select;
  const windowed = findNodes(projection, 'over').length > 0;
  return (
    scope.limit !== undefined ||
    windowed ||
    Boolean(distinct ?? qualify) ||
    groupByExpressions(scope).length > 0 ||
    containsAggregate(projection)
  );
}

/** Every column that has one value once `given` have, through equalities and keys. */
function dependencyClosure(given: readonly ColumnUse[], scope: SelectScope, model: SemanticModel): DeterminedColumns {
  const determined: DeterminedColumns = new Map(scope.sources.map((source) => [source, new Set()]));
  const pairs = columnEqualities(scope);
  for (let fresh = [...given, ...constantColumns(scope)], first = true; first || fresh.length > 0; first = false) {
    for (const { source, name } of fresh) determined.get(source)?.add(name);
    fresh = [
      ...pairs.filter(([, other]) => isDetermined(determined, other)).map(([own]) => own),
      ...scope.sources.filter((source) => isSingleRow(source, determined, model)).flatMap(allColumnUses),
    ].filter((use) => !isDetermined(determined, use));
  }
  return determined;
}

const uniqueKeyCache = new WeakMap<FromSource, string[][]>();

function sourceUniqueKeys(source: FromSource, model: SemanticModel): string[][] {
  const keys =
    uniqueKeyCache.get(source) ??
    (source.inner ? subqueryUniqueKeys(source, source.inner, model) : tableUniqueKeys(source, model));
  uniqueKeyCache.set(source, keys);
  return keys;
}

function tableUniqueKeys({ table }: FromSource, model: SemanticModel): string[][] {
  if (!table) return [];
  const keys = [
    table.primaryKey,
    ...table.uniqueKeys,
    model.tables.find(({ name }) => name === table.name)?.key ?? [],
    ...joinsOfTable(model, table.name)
      .filter(({ to, fansOut }) => to === table.name && !fansOut)
      .map(({ references }) => references),
  ];
  return keys.filter((key) => key.length > 0).map((key) => key.map((column) => column.toLowerCase()));
}

function subqueryUniqueKeys(source: FromSource, inner: SelectScope, model: SemanticModel): string[][] {
  const outputs = subqueryOutputs(source);
  const grouped = groupByExpressions(inner);
  if (inner.limit === 1 || (grouped.length === 0 && containsAggregate(inner.select.projection))) return [[]];
  // A column is a key if it determines every expression that distinguishes the rows.
  const distinguishing =
    grouped.length > 0 ? grouped : inner.select.distinct ? outputs.map(({ expr }) => expr) : undefined;
  const fixesAll = (uses: readonly ColumnUse[]): boolean => {
    const determined = dependencyClosure(uses, inner, model);
    if (!distinguishing) return inner.sources.every((each) => isSingleRow(each, determined, model));
    return distinguishing.every((expr) => findColumnUses(expr, inner).every((use) => isDetermined(determined, use)));
  };
  if (!distinguishing && fixesAll([])) return [[]];
  const plain = outputs.filter(({ expr }) => !containsAggregate(expr));
  const single = plain
    .filter(({ expr }) => fixesAll([resolveColumnUse(expr, inner) ?? []].flat()))
    .map(({ name }) => [name]);
  const whole = distinguishing && fixesAll(plain.flatMap(({ expr }) => findColumnUses(expr, inner)));
  return whole ? [...single, plain.map(({ name }) => name)] : single;
}

/** The equalities between two columns, each listed in both directions. */
export function columnEqualities(scope: SelectScope): [ColumnUse, ColumnUse][] {
  return scope.conditions.flatMap(({ BinaryOp: test }): [ColumnUse, ColumnUse][] => {
    const [left, right] =
      test?.op === 'Eq' ? [resolveColumnUse(test.left, scope), resolveColumnUse(test.right, scope)] : [];
    return left && right
      ? [
          [left, right],
          [right, left],
        ]
      : [];
  });
}

function constantColumns(scope: SelectScope): ColumnUse[] {
  const fixed = (subject: ExprNode, value: ExprNode): ColumnUse | undefined => {
    // Values that differ only in case count as one value for the user.
    const call = subject.Function;
    const column = call && /^(lower|upper)$/.test(functionName(call)) ? argumentExprs(call)[0] : subject;
    return findColumnUses(value, scope).length === 0 ? resolveColumnUse(column, scope) : undefined;
  };
  return scope.conditions.flatMap(({ BinaryOp: test, In: among }) => {
    if (test?.op === 'Eq') return fixed(test.left, test.right) ?? fixed(test.right, test.left) ?? [];
    const [only, another] = among?.target.List ?? [];
    return (among && !among.negated && only && !another && fixed(among.expr, only)) || [];
  });
}

/** A test of its own columns, such as `is_primary = 1`, may leave one row. */
function hasOwnFilter(source: FromSource, scope: SelectScope): boolean {
  const narrows = (condition: ExprNode): boolean =>
    !(
      condition.BinaryOp?.op === 'Eq' &&
      resolveColumnUse(condition.BinaryOp.left, scope) &&
      resolveColumnUse(condition.BinaryOp.right, scope)
    ) && findColumnUses(condition, scope).some((use) => use.source === source);
  return (
    scope.conditions.some(narrows) ||
    (source.inner !== undefined && (source.inner.limit !== undefined || source.inner.select.selection !== undefined))
  );
}

const containsAggregate = (node: unknown): boolean =>
  findOutsideSubqueries<FunctionCallNode>(node, 'Function').some(isCommonAggregateCall);
const allColumnUses = (source: FromSource): ColumnUse[] => sourceColumnNames(source).map((name) => ({ source, name }));
// A column of an outer query is a constant here.
const isDetermined = (determined: DeterminedColumns, { source, name }: ColumnUse): boolean =>
  determined.get(source)?.has(name) ?? true;
const isSingleRow = (source: FromSource, determined: DeterminedColumns, model: SemanticModel): boolean =>
  sourceUniqueKeys(source, model).some((key) => key.every((name) => isDetermined(determined, { source, name })));
