import type { StatementAliases } from './syntax/aliases.js';
import { asSubquery, derivedTable, type SelectClauses, withSqlAlias, writeSelect } from './syntax/select.js';

// For MySQL 5.7, in its own syntax. Each form reads the groups' totals a second time.

/** The rows that a window is taken over. Expressions are of their unqualified columns. */
interface WindowRows {
  readonly from: readonly string[];
  readonly partition: readonly string[];
}

interface WindowSort {
  readonly sql: string;
  readonly direction: 'asc' | 'desc';
}

/**
 * The sum over a row's partition; with `sorts`, only up to that row. The subquery's columns get new names, so that the
 * original names mean the outer row.
 */
export function writeSumSubquery(
  value: string,
  { from, partition }: WindowRows,
  sorts: readonly WindowSort[],
  aliases: StatementAliases,
): string {
  const columns: string[] = [];
  const other = (sql: string): string => {
    const name = aliases.newColumn('other');
    columns.push(withSqlAlias(sql, name));
    return name;
  };
  const sum = `SUM(${other(value)})`;
  const where = partition.map((key) => `${other(key)} <=> ${key}`);
  // NULL comes last either way.
  const isUpToRow = sorts.reduceRight((later: string, { sql, direction }) => {
    const name = other(sql);
    const isBefore = `COALESCE(${name} ${direction === 'asc' ? '<' : '>'} ${sql}, ${name} IS NOT NULL)`;
    return `IF(${name} <=> ${sql}, ${later}, ${isBefore})`;
  }, 'TRUE');
  if (sorts.length > 0) where.push(isUpToRow);
  const rows = derivedTable({ columns, from }, 'others');
  // An operand's outer brackets may be dropped, and a subquery needs its own.
  return `(${asSubquery(writeSelect({ columns: [sum], from: [rows], where }))})`;
}

interface WindowRanking {
  readonly partition: readonly string[];
  /** The keys that tell the rows of a partition apart. */
  readonly keys: readonly string[];
  readonly orderBy: string;
  readonly limit: number;
}

/**
 * Joins each row to the list of its partition's first rows, in which its place is its rank, or NULL. That takes one
 * sort, where counting the rows before each would compare every pair.
 */
export function joinRanks(
  { from, where }: SelectClauses,
  { partition, keys, orderBy, limit }: WindowRanking,
  aliases: StatementAliases,
): { from: string[]; rank: string } {
  const id = `CONCAT_WS('-', 'row', ${keys.map((key) => `IFNULL(HEX(CAST(${key} AS CHAR)), 'null')`).join(', ')})`;
  const list = aliases.newColumn('first_rows');
  const named = partition.map((key) => ({ key, name: aliases.newColumn('within') }));
  const leaders = writeSelect({
    columns: [
      ...named.map(({ key, name }) => withSqlAlias(key, name)),
      `SUBSTRING_INDEX(GROUP_CONCAT(${id} ORDER BY ${orderBy}), ',', ${limit}) AS ${list}`,
    ],
    from,
    where,
    groupBy: partition,
  });
  const on = named.map(({ key, name }) => `${name} <=> ${key}`).join(' AND ');
  return {
    from: [...from, `JOIN ${asSubquery(leaders)} AS leaders ON ${on}`],
    rank: `NULLIF(FIND_IN_SET(${id}, ${list}), 0)`,
  };
}
