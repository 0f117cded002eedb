import { groupBy } from '../../base/group-by.js';
import type { ColumnVerdict } from '../../semantic/sensitivity/classify-column.js';
import type { ColumnRef } from '../../sql/schema.js';

const reasons: Readonly<Record<ColumnVerdict['basis'], string>> = {
  declared: 'because they are marked sensitive',
  name: 'because of their names',
  comment: 'because of their comments',
  values: 'because of what their values look like',
  'not sampled': 'until their values can be sampled (to open one now, set sensitive: false)',
  'unreadable JSON': 'because their JSON is empty or cannot be read (to open one, set sensitive: false)',
  source: 'because of what they are computed from (to open one, name it in reveal)',
  'no definition':
    "because their view's definition cannot be read (grant the account SHOW VIEW, or set sensitive: false on each)",
};

/** The names of the columns, under a heading that says what happens to them and why. */
export function groupByReason(columns: readonly (ColumnRef & ColumnVerdict)[]): [string, string[]][] {
  const groups = groupBy(
    columns,
    ({ sensitivity, basis }) => `${sensitivity === 'secret' ? 'hidden' : 'masked'} ${reasons[basis]}`,
  );
  return [...groups].map(([reason, some]) => [
    reason,
    some.map(({ table, column, detail }) => `${table}.${column}${detail ? ` (${detail})` : ''}`),
  ]);
}
