import { joinsOfTable } from '../../semantic/join-path.js';
import type { SemanticModel } from '../../semantic/model.js';
import { findTableModel } from '../../semantic/model-lookup.js';
import { findColumn } from '../../sql/names.js';
import { type FromItem, getResolvedReference, type SelectBlock } from '../../sql/resolver/resolved-query.js';
import type { Column } from '../../sql/schema.js';
import { argumentExprs, type ExprNode, findNodes, functionName, groupByKeys } from '../../sql/tree.js';
import {
  type BlockValue,
  type ColumnUse,
  exprValue,
  findColumnUses,
  getColumnUse,
  outputValue,
  sourceColumnNames,
  traceToStoredColumn,
} from '../sql-analysis/column-uses.js';
import { containsAggregate } from '../sql-analysis/expressions.js';
import { rowConditions, rowLimit } from '../sql-analysis/select-blocks.js';

/** A source that can match one row of the other sources several times. */
export interface FanOutSource {
  readonly source: FromItem;
  /** The table whose rows cause the fan-out. */
  readonly table: string;
  /** It is joined by a declared many-to-one key, and nothing in the query may narrow it to one row. */
  readonly isCertain: boolean;
}

type DeterminedColumns = Map<FromItem, Set<string>>;

/**
 * The sources that repeat a row of `fixed` within one group of the block. Sources with unknown keys are assumed not to.
 */
export function findFanOutSources(
  fixed: readonly FromItem[],
  block: SelectBlock,
  model: SemanticModel,
): FanOutSource[] {
  const grouped = groupingKeys(block).flatMap(({ column }) => column ?? []);
  const determined = dependencyClosure([...fixed.flatMap(allColumnUses), ...grouped], block, model);
  return block.sources.flatMap((source) => {
    if (!(source.use || source.inner) || fixed.includes(source) || isSingleRow(source, determined, model)) return [];
    const joined = columnEqualities(block).filter(
      ([own, other]) => own.source === source && isDetermined(determined, other),
    );
    const origins = joined.flatMap(([own]) => traceToStoredColumn(own, block) ?? []);
    const table = origins[0]?.table.name;
    if (!table || (source.inner && sourceUniqueKeys(source, model).length === 0 && changesRowSet(source.inner)))
      return [];
    const keys = joinsOfTable(model, table).filter(({ from }) => from === table);
    const holds = (columns: readonly string[], names: readonly string[]): boolean =>
      columns.every((column) => names.some((name) => name.toLowerCase() === column.toLowerCase()));
    const joinedNames = origins.map(({ column }) => column.name);
    const declared = keys.some(({ columns, oneToOne }) => !oneToOne && holds(columns, joinedNames));
    if (!declared && sourceUniqueKeys(source, model).length === 0) return [];
    // A link table with an id of its own may still hold each pair once.
    const linked = keys.filter(({ columns }) => holds(columns, [...(determined.get(source) ?? [])])).length > 1;
    const isCertain = declared && !linked && !hasOwnFilter(source, block);
    // Whoever removed the duplicates has seen to the join.
    return !isCertain && source.inner?.select.distinct ? [] : [{ source, table, isCertain }];
  });
}

/** Whether the groups themselves fix one row of the source. */
export function isUniquePerGroup(source: FromItem, block: SelectBlock, model: SemanticModel): boolean {
  const grouped = groupingKeys(block).flatMap(({ column }) => column ?? []);
  return isSingleRow(source, dependencyClosure(grouped, block, model), model);
}

/** Whether the conditions leave the column only one value. */
export function isConstantColumn(use: ColumnUse, block: SelectBlock, model: SemanticModel): boolean {
  return isDetermined(dependencyClosure([], block, model), use);
}

/** The keys of GROUP BY, with positions and aliases looked up. */
export function groupingKeys(block: SelectBlock): BlockValue[] {
  const { select, outputs, statement } = block;
  if (select.group_by.All)
    return outputs.map((field) => outputValue(field, block)).filter(({ expr }) => !containsAggregate(expr, block));
  return groupByKeys(select).map((expr) => {
    const { source, fields } = getResolvedReference(expr, statement) ?? {};
    const output = expr.Value ? outputs[Number(expr.Value.text) - 1] : source ? undefined : fields?.[0];
    return output ? outputValue(output, block) : exprValue(expr, block);
  });
}

/**
 * Whether it aggregates, removes duplicates, limits or uses a window, so that its rows are no longer those of its
 * sources.
 */
export function changesRowSet(block: SelectBlock): boolean {
  const { projection, distinct, qualify } = block.select;
  const windowed = findNodes(projection, 'over').length > 0;
  return (
    rowLimit(block) !== undefined ||
    windowed ||
    Boolean(distinct ?? qualify) ||
    groupingKeys(block).length > 0 ||
    containsAggregate(projection, block)
  );
}

/** Every column that has one value once `given` have, through equalities and keys. */
function dependencyClosure(given: readonly ColumnUse[], block: SelectBlock, model: SemanticModel): DeterminedColumns {
  const determined: DeterminedColumns = new Map(block.sources.map((source) => [source, new Set()]));
  const pairs = columnEqualities(block);
  for (let fresh = [...given, ...constantColumns(block)], first = true; first || fresh.length > 0; first = false) {
    for (const { source, name } of fresh) determined.get(source)?.add(name);
    fresh = [
      ...pairs.filter(([, other]) => isDetermined(determined, other)).map(([own]) => own),
      ...block.sources.filter((source) => isSingleRow(source, determined, model)).flatMap(allColumnUses),
    ].filter((use) => !isDetermined(determined, use));
  }
  return determined;
}

const uniqueKeyCache = new WeakMap<FromItem, string[][]>();

function sourceUniqueKeys(source: FromItem, model: SemanticModel): string[][] {
  const keys =
    uniqueKeyCache.get(source) ??
    (source.inner ? subqueryUniqueKeys(source, source.inner, model) : tableUniqueKeys(source, model));
  uniqueKeyCache.set(source, keys);
  return keys;
}

function tableUniqueKeys({ use, fields }: FromItem, model: SemanticModel): string[][] {
  if (!use) return [];
  const { table } = use;
  const fieldName = (column: string): string =>
    fields[table.columns.indexOf(findColumn(table, column) as Column)]?.name ?? column;
  const keys = [
    table.primaryKey,
    ...table.uniqueKeys,
    findTableModel(model, table.name)?.key ?? [],
    ...joinsOfTable(model, table.name)
      .filter(({ to, fansOut }) => to === table.name && !fansOut)
      .map(({ references }) => references),
  ];
  return keys.filter((key) => key.length > 0).map((key) => key.map(fieldName));
}

function subqueryUniqueKeys(source: FromItem, inner: SelectBlock, model: SemanticModel): string[][] {
  const outputs = inner.outputs.map((field, at) => ({
    ...outputValue(field, inner),
    name: source.fields[at]?.name ?? '',
  }));
  const grouped = groupingKeys(inner);
  if (rowLimit(inner) === 1 || (grouped.length === 0 && containsAggregate(inner.select.projection, inner))) return [[]];
  // A column is a key if it determines every expression that distinguishes the rows.
  const { distinct } = inner.select;
  const distinctOn = typeof distinct === 'object' ? distinct.On.map((expr) => exprValue(expr, inner)) : undefined;
  const distinguishing = distinctOn ?? (grouped.length > 0 ? grouped : distinct ? outputs : undefined);
  const fixesAll = (uses: readonly ColumnUse[]): boolean => {
    const determined = dependencyClosure(uses, inner, model);
    if (!distinguishing) return inner.sources.every((each) => isSingleRow(each, determined, model));
    return distinguishing.every(({ reads }) => reads.every((use) => isDetermined(determined, use)));
  };
  if (!distinguishing && fixesAll([])) return [[]];
  const plain = outputs.filter(({ expr }) => !containsAggregate(expr, inner));
  const single = plain.filter(({ column }) => fixesAll(column ? [column] : [])).map(({ name }) => [name]);
  const whole = distinguishing && fixesAll(plain.flatMap(({ reads }) => reads));
  return whole ? [...single, plain.map(({ name }) => name)] : single;
}

/** The equalities between two columns, each listed in both directions. */
export function columnEqualities(block: SelectBlock): [ColumnUse, ColumnUse][] {
  const written = rowConditions(block).map(({ BinaryOp: test }) =>
    test?.op === 'Eq' ? [getColumnUse(test.left, block), getColumnUse(test.right, block)] : [],
  );
  const shared = block.sharedColumns.map(({ name, left, right }) => [left, right].map((source) => ({ source, name })));
  return [...written, ...shared].flatMap(([left, right]): [ColumnUse, ColumnUse][] =>
    left && right
      ? [
          [left, right],
          [right, left],
        ]
      : [],
  );
}

function constantColumns(block: SelectBlock): ColumnUse[] {
  const fixed = (subject: ExprNode, value: ExprNode): ColumnUse | undefined => {
    // Values that differ only in case count as one value for the user.
    const call = subject.Function;
    const column = call && /^(lower|upper)$/.test(functionName(call)) ? argumentExprs(call)[0] : subject;
    return findColumnUses(value, block).length === 0 ? getColumnUse(column, block) : undefined;
  };
  return rowConditions(block).flatMap(({ BinaryOp: test, In: among }) => {
    if (test?.op === 'Eq') return fixed(test.left, test.right) ?? fixed(test.right, test.left) ?? [];
    const [only, another] = among?.target.List ?? [];
    return (among && !among.negated && only && !another && fixed(among.expr, only)) || [];
  });
}

/** A test of its own columns, such as `is_primary = 1`, may leave one row. */
function hasOwnFilter(source: FromItem, block: SelectBlock): boolean {
  const narrows = (condition: ExprNode): boolean =>
    !(
      condition.BinaryOp?.op === 'Eq' &&
      getColumnUse(condition.BinaryOp.left, block) &&
      getColumnUse(condition.BinaryOp.right, block)
    ) && findColumnUses(condition, block).some((use) => use.source === source);
  return (
    rowConditions(block).some(narrows) ||
    (source.inner !== undefined &&
      (rowLimit(source.inner) !== undefined || source.inner.select.selection !== undefined))
  );
}

const allColumnUses = (source: FromItem): ColumnUse[] => sourceColumnNames(source).map((name) => ({ source, name }));
// A column of an outer query is a constant here.
const isDetermined = (determined: DeterminedColumns, { source, name }: ColumnUse): boolean =>
  determined.get(source)?.has(name) ?? true;
const isSingleRow = (source: FromItem, determined: DeterminedColumns, model: SemanticModel): boolean =>
  sourceUniqueKeys(source, model).some((key) => key.every((name) => isDetermined(determined, { source, name })));
