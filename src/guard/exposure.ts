import { Problem } from '../problem.js';
import { blur } from './names.js';
import type { ColumnPolicy, Condition } from './policy.js';
import type { Reading, TableUse } from './reading.js';
import { namesIn } from './tree.js';

/** What one mention of a table gives the statement. */
export interface Exposure {
  readonly use: TableUse;
  /** The visible columns that the statement might reach. */
  readonly columns: readonly ColumnPolicy[];
  /** Every condition of the person's grants that its rows must meet. */
  readonly limits: readonly Condition[];
  /** Whether the statement might reach a cell that is masked or hidden. */
  readonly conceals: boolean;
}

/** Other names for an integer primary key. */
const rowIds = ['rowid', '_rowid_', '_rowid', 'oid'].map(blur);

/**
 * Which columns a statement might reach is judged from its words alone, so that no slip in following names through
 * scopes can uncover one. That finer reading only decides whether the answer would be right.
 */
export function exposures({ uses, tokens, references }: Reading): Exposure[] {
  const words = new Set(tokens.map((token) => blur(token.value)));
  const all = [...references.values()];
  const values = new Set(all.map(({ path }) => blur(path.at(-1)?.name ?? '')));
  // An engine that meets an unknown name suggests real ones.
  const strays = all.some(({ fields }) => fields.length === 0) || rowIds.some((word) => words.has(word));
  return uses.map((use) => {
    const name = use.node.alias?.name ?? namesIn(use.node.name).at(-1);
    const whole = use.whole || strays || values.has(blur(name?.name ?? ''));
    const reached = use.policy.columns.filter(({ column }) => whole || words.has(blur(column.name)));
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
      conceals: reached.some(({ clear }) => clear !== true),
    };
  });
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
