import { unrestrictedAccess } from '../../access/people/roster.js';
import { Problem } from '../../base/problem.js';
import { createRefreshingCache } from '../../base/refreshing-cache.js';
import type { Datasource } from '../../datasources/datasource.js';
import type { QueryLane } from '../../datasources/query-lanes.js';
import type { SemanticModel, TableModel } from '../../semantic/model.js';
import { requireTable } from '../../semantic/schema-lookup.js';
import { qualifiedTableName } from '../../sql/names.js';
import { isEnforcedUnique, type Schema } from '../../sql/schema.js';

/** A check reads the whole table, and most warehouses are loaded less often than this. */
const verdictMs = 3_600_000;

/**
 * Declines a query that may join on a declared key unless no two rows share it, since its totals would be too high. Keys
 * that the database enforces need no check.
 */
export function withKeysChecked(
  datasource: Datasource,
  schema: Schema,
  model: SemanticModel,
  now: () => number,
): Datasource {
  const unproven = model.tables.filter(
    ({ name, key, checkKey }) =>
      key.length > 0 && checkKey !== false && !isEnforcedUnique(requireTable(schema, name), key),
  );
  if (unproven.length === 0) return datasource;
  const { dialect } = datasource;
  const access = unrestrictedAccess(schema, model, dialect);
  const verdicts = createRefreshingCache<boolean>(verdictMs, now);

  async function repeats({ name, key }: TableModel, lane: QueryLane | undefined): Promise<boolean> {
    const columns = key.map((column) => dialect.quoteName(column));
    const sql = `SELECT COUNT(*) AS n FROM ${qualifiedTableName(requireTable(schema, name), dialect)}
      WHERE ${columns.map((column) => `${column} IS NOT NULL`).join(' AND ')}
      GROUP BY ${columns.join(', ')} HAVING COUNT(*) > 1 ${dialect.limitClause(1)}`;
    try {
      return (await datasource.runUncached(access.guard(sql, 'defined'), { lane })).rows.length > 0;
    } catch (error) {
      throw isTooLarge(error) ? new Problem('key_unchecked', { table: name, columns: key.join(', ') }) : error;
    }
  }

  return {
    ...datasource,
    async run(sql, options) {
      const reads = (table: string): boolean => sql.tables.includes(table);
      const joined = unproven.filter(
        ({ name }) => reads(name) && model.joins.some(({ from, to }) => to === name && from !== name && reads(from)),
      );
      for (const table of joined)
        if (await verdicts.get(table.name, () => repeats(table, options?.lane)))
          throw new Problem('key_repeats', { table: table.name, columns: table.key.join(', ') });
      return datasource.run(sql, options);
    },
  };
}

function isTooLarge(error: unknown): boolean {
  return error instanceof Problem && (error.code === 'query_timeout' || error.detail.code === 'partition_not_bounded');
}
