import { Problem } from '../../base/problem.js';
import type { ResolvedSql } from '../../sql/resolver/resolved-query.js';
import type { Schema } from '../../sql/schema.js';

/** Throws if the statement reads a part of a view that a MySQL server without time zone tables would get wrong. */
export function checkOffsetViews({ uses }: ResolvedSql, { noZoneTables }: Schema): void {
  for (const { table, usages } of uses) {
    const found = noZoneTables?.views?.find(({ view }) => view === table.name);
    if (!found) continue;
    const column = [...usages.keys()].find(({ name }) => found.columns.includes(name));
    if (!found.rows && !column) continue;
    const name = column ? `${table.name}.${column.name}` : table.name;
    throw new Problem('view_needs_zone_tables', { name, unread: found.unread === true });
  }
}
