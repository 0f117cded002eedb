import { Problem } from '../base/problem.js';
import { looseIdentifierKey } from '../sql/names.js';
import type { ResolvedReference, ResolvedSql, TableUse } from '../sql/resolver/resolved-query.js';
import type { Column } from '../sql/schema.js';
import { findNodes, pathIdentifiers } from '../sql/tree.js';
import type { AccessPolicy, ColumnPolicy, RowCondition, TablePolicy } from './policy.js';
import { tablePolicyOf } from './resolve-with-policy.js';
import { findNumberConversions } from './rewrite/exact-numbers.js';
import { type ColumnConversion, findTimestampConversions } from './timezone/timestamp-columns.js';

/** What the statement can read through one table reference. */
export interface TableExposure {
  readonly use: TableUse;
  readonly policy: TablePolicy;
  /** The visible columns that the statement might reach. */
  readonly columns: readonly ColumnPolicy[];
  /** Every condition of the person's grants that its rows must meet. */
  readonly rowConditions: readonly RowCondition[];
  /** Whether it might reach a cell that is masked or hidden, or a column added since the schema was read. */
  readonly needsColumnFiltering: boolean;
  readonly masked: readonly ColumnPolicy[];
  readonly revealed: readonly ColumnPolicy[];
  readonly conversions: ReadonlyMap<Column, ColumnConversion>;
}

/** Other names for an integer primary key. */
const rowIdAliases = ['rowid', '_rowid_', '_rowid', 'oid'].map(looseIdentifierKey);

/**
 * The columns that a statement might read are decided from its tokens alone, so a bug in name resolution cannot expose
 * one. Name resolution only decides whether the answer would be correct.
 */
export function computeTableExposures(resolved: ResolvedSql, accessPolicy: AccessPolicy): TableExposure[] {
  const { uses, tokens, references, blocks } = resolved;
  const words = new Set(tokens.map((token) => looseIdentifierKey(token.value)));
  const all = [...references.values()];
  const namesOf = (some: readonly ResolvedReference[]): Set<string> =>
    new Set(some.flatMap(({ path }) => path.slice(-1).map(({ name }) => looseIdentifierKey(name))));
  const unresolvedNames = namesOf(all.filter(({ source }) => !source || source.isFunction));
  const indirect = all.filter(({ source }) => !source?.use);
  const indirectNames = namesOf(indirect);
  // An engine that meets an unknown name suggests real ones.
  const hasUnresolvedName =
    all.some(({ fields }) => fields.length === 0) || rowIdAliases.some((word) => words.has(word));
  const hasUnknownColumn = all.some(
    ({ fields, path }) => fields.length === 0 && !rowIdAliases.includes(looseIdentifierKey(path.at(-1)?.name ?? '')),
  );
  // A newly added column could shadow a column of an outer query or an alias. Aliases used as sort or group keys reveal
  // no cell.
  const rowLevelTokens = new Set(
    blocks.flatMap(({ select }) => findNodes<number>([select.projection, select.selection], 'token')),
  );
  const passed = all.flatMap(({ source, path, passed = [] }) =>
    source || rowLevelTokens.has(path[0]?.token ?? -1) ? passed.map((each) => each.use) : [],
  );
  return uses.map((use) => {
    const policy = tablePolicyOf(use, accessPolicy);
    const name = looseIdentifierKey((use.node.alias?.name ?? pathIdentifiers(use.node.name).at(-1))?.name ?? '');
    const mayNameRow = ({ sameNameSources }: ResolvedReference): boolean =>
      sameNameSources.some((source) => source.use === use);
    const whole = use.whole || hasUnresolvedName || unresolvedNames.has(name) || all.some(mayNameRow);
    const reached = policy.columns.filter(({ column }) => whole || words.has(looseIdentifierKey(column.name)));
    const readsRow = all.some((reference) => reference.wholeRow && mayNameRow(reference));
    const mayReachNewColumns = use.whole || hasUnknownColumn || readsRow || passed.includes(use);
    const mayReadRow = indirect.some(mayNameRow);
    const mayRead = (column: ColumnPolicy): boolean =>
      isRead(column, use) || mayReadRow || indirectNames.has(looseIdentifierKey(column.column.name));
    const narrowing = new Map(
      reached.flatMap((column) => conditionsForUnmaskedValue(column, use)).map((rows) => [rows.key, rows]),
    );
    const narrowed = (column: ColumnPolicy): ColumnPolicy =>
      typeof column.unmasked === 'object' && narrowing.has(column.unmasked.key)
        ? { ...column, present: true, unmasked: true }
        : column;
    const { rows } = policy;
    return {
      use,
      policy,
      columns: reached.filter(({ present }) => present !== false).map(narrowed),
      // The rows where a column is unmasked are a subset of the visible rows.
      rowConditions: narrowing.size > 0 ? [...narrowing.values()] : rows === true ? [] : [rows],
      needsColumnFiltering: mayReachNewColumns || reached.some(({ unmasked }) => unmasked !== true),
      masked: reached.filter((column) => isRead(column, use) && narrowed(column).unmasked !== true),
      revealed: reached.filter((column) => column.sensitive && column.unmasked !== false && mayRead(column)),
      conversions: new Map([
        ...findTimestampConversions(use, resolved, accessPolicy.schema, reached),
        ...findNumberConversions(
          reached.filter((column) => column.unmasked && isRead(column, use)),
          resolved,
          accessPolicy.dialect,
        ),
      ]),
    };
  });
}

function isRead({ column }: ColumnPolicy, { usages }: TableUse): boolean {
  return [...(usages.get(column) ?? [])].some((usage) => usage !== 'counted');
}

/**
 * Computing on masked values gives a wrong number, so the statement is limited to the rows where the value is unmasked.
 * Throws if there are none.
 */
function conditionsForUnmaskedValue(policy: ColumnPolicy, { usages, table }: TableUse): RowCondition[] {
  const usage = usages.get(policy.column);
  const needsValue = usage?.has('computed') || (usage?.has('counted') && policy.present !== true);
  if (!needsValue || policy.unmasked === true) return [];
  if (policy.unmasked) return [policy.unmasked];
  throw new Problem('column_masked', { table: table.name, column: policy.column.name });
}
