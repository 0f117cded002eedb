import type { Column, Schema } from '../datasources/schema.js';
import { Problem } from '../problem.js';
import { blur } from './names.js';
import type { ColumnPolicy, Condition } from './policy.js';
import type { Reading, Reference, TableUse } from './reading.js';
import { findAll, namesIn } from './tree.js';
import { type Shift, shiftsOf } from './zone-columns.js';

/** What one mention of a table gives the statement. */
export interface Exposure {
  readonly use: TableUse;
  /** The visible columns that the statement might reach. */
  readonly columns: readonly ColumnPolicy[];
  /** Every condition of the person's grants that its rows must meet. */
  readonly limits: readonly Condition[];
  /** Whether it might reach a cell that is masked or hidden, or a column added since the schema was read. */
  readonly conceals: boolean;
  readonly masked: readonly ColumnPolicy[];
  readonly revealed: readonly ColumnPolicy[];
  readonly shifts: ReadonlyMap<Column, Shift>;
}

/** Other names for an integer primary key. */
const rowIds = ['rowid', '_rowid_', '_rowid', 'oid'].map(blur);

/**
 * Which columns a statement might reach is judged from its words alone, so that no slip in following names through
 * scopes can uncover one. That finer reading only decides whether the answer would be right.
 */
export function exposures(reading: Reading, schema: Schema): Exposure[] {
  const { uses, tokens, references, blocks } = reading;
  const words = new Set(tokens.map((token) => blur(token.value)));
  const all = [...references.values()];
  const namesOf = (some: readonly Reference[]): Set<string> =>
    new Set(some.flatMap(({ path }) => path.slice(-1).map(({ name }) => blur(name))));
  const unsure = namesOf(all.filter(({ source }) => !source || source.isFunction));
  const indirect = all.filter(({ source }) => !source?.use);
  const indirectNames = namesOf(indirect);
  // An engine that meets an unknown name suggests real ones.
  const strays = all.some(({ fields }) => fields.length === 0) || rowIds.some((word) => words.has(word));
  const unknown = all.some(
    ({ fields, path }) => fields.length === 0 && !rowIds.includes(blur(path.at(-1)?.name ?? '')),
  );
  // A new column would take a name away from an outer query or an alias. Aliases as sort and group keys show no cell.
  const inRows = new Set(
    blocks.flatMap(({ select }) => findAll<number>([select.projection, select.selection], 'token')),
  );
  const passed = all.flatMap(({ source, path, passed = [] }) =>
    source || inRows.has(path[0]?.token ?? -1) ? passed.map((each) => each.use) : [],
  );
  return uses.map((use) => {
    const name = blur((use.node.alias?.name ?? namesIn(use.node.name).at(-1))?.name ?? '');
    const namesRow = ({ namesakes }: Reference): boolean => namesakes.some((source) => source.use === use);
    const whole = use.whole || strays || unsure.has(name) || all.some(namesRow);
    const reached = use.policy.columns.filter(({ column }) => whole || words.has(blur(column.name)));
    const readsRow = all.some((reference) => reference.wholeRow && namesRow(reference));
    const openEnded = use.whole || unknown || readsRow || passed.includes(use);
    const mayReadRow = indirect.some(namesRow);
    const mayRead = (column: ColumnPolicy): boolean =>
      isRead(column, use) || mayReadRow || indirectNames.has(blur(column.column.name));
    const narrowing = new Map(reached.flatMap((column) => mustBeClear(column, use)).map((rows) => [rows.key, rows]));
    const narrowed = (column: ColumnPolicy): ColumnPolicy =>
      typeof column.clear === 'object' && narrowing.has(column.clear.key)
        ? { ...column, present: true, clear: true }
        : column;
    const { rows } = use.policy;
    return {
      use,
      columns: reached.filter(({ present }) => present !== false).map(narrowed),
      // The rows on which a column is clear are some of the visible rows.
      limits: narrowing.size > 0 ? [...narrowing.values()] : rows === true ? [] : [rows],
      conceals: openEnded || reached.some(({ clear }) => clear !== true),
      masked: reached.filter((column) => isRead(column, use) && narrowed(column).clear !== true),
      revealed: reached.filter((column) => column.sensitive && column.clear !== false && mayRead(column)),
      shifts: shiftsOf(use, reading, schema, reached),
    };
  });
}

function isRead(column: ColumnPolicy, { touches }: TableUse): boolean {
  return [...(touches.get(column) ?? [])].some((how) => how !== 'counted');
}

/** Computing on a mask gives a wrong number, so the statement keeps to the rows where the value is clear, if any. */
function mustBeClear(policy: ColumnPolicy, { touches, policy: { table } }: TableUse): Condition[] {
  const how = touches.get(policy);
  const needsValue = how?.has('computed') || (how?.has('counted') && policy.present !== true);
  if (!needsValue || policy.clear === true) return [];
  if (policy.clear) return [policy.clear];
  throw new Problem(
    'masked_column',
    `The column "${table.name}.${policy.column.name}" is masked for you: it can be listed as it is or tested for ` +
      'NULL, but not filtered, joined, grouped, sorted or computed on.',
  );
}
