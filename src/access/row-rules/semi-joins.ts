import type { Dialect } from '../../sql/dialect.js';
import { qualifiedTableName } from '../../sql/names.js';
import type { Table } from '../../sql/schema.js';
import type { TableLink } from './table-links.js';

/** Writes the tests of related rows for one condition. `depth` is the number of such tests around this one. */
export interface SemiJoinWriter {
  /** The parent row meets the condition. */
  parentMatch(link: TableLink, condition: string, depth: number): string;
  /** Some row with the same key meets the condition. The link leads from a table to itself. */
  sameKeyMatch(link: TableLink, condition: string, depth: number): string;
  /** Conditions to join with OR. All the links point at the same columns. */
  childMatches(children: readonly (readonly [TableLink, string])[], depth: number): string[];
}

export function createSemiJoinWriter(dialect: Dialect): SemiJoinWriter {
  const { semiJoin, limitsNesting } = dialect.grammar;
  const cteNames = new Map<string, string>();
  const columnsOf = (table: Table, names: readonly string[]): string[] =>
    names.map((name) => qualifiedColumn(table, name, dialect));
  const rowsOf = (table: Table, condition: string): string =>
    `FROM ${qualifiedTableName(table, dialect)} WHERE ${condition}`;

  /** Inner subqueries become CTEs of the outermost, so that a chain of any length is nested equally deep. */
  function flatten(select: string, depth: number): string {
    if (depth > 0) {
      if (!cteNames.has(select)) cteNames.set(select, `tabletalk_keys_${cteNames.size}`);
      return `SELECT * FROM ${cteNames.get(select)}`;
    }
    const ctes = [...cteNames].map(([sql, name]) => `${name} AS (${sql})`);
    return ctes.length > 0 ? `WITH ${ctes.join(', ')} ${select}` : select;
  }

  function parentMatch({ child, columns, parent, references }: TableLink, condition: string, depth: number): string {
    const [keys, targets] = [columnsOf(child, columns), columnsOf(parent, references)];
    if (semiJoin === 'exists')
      return `EXISTS (SELECT 1 ${rowsOf(parent, condition)} AND ${keys.map((key, at) => `${key} = ${targets[at]}`).join(' AND ')})`;
    const select = `SELECT ${targets.join(', ')} ${rowsOf(parent, condition)}`;
    return `(${keys.join(', ')}) IN (${limitsNesting ? flatten(select, depth) : select})`;
  }

  return {
    parentMatch,
    sameKeyMatch(link, condition, depth) {
      if (semiJoin === 'in') return parentMatch(link, condition, depth);
      const keys = columnsOf(link.parent, link.references);
      const rows = `SELECT ${keys.map((key, at) => `${key} AS k${at}`).join(', ')} ${rowsOf(link.parent, condition)}`;
      return `EXISTS (SELECT 1 FROM (${rows}) same_key WHERE ${keys.map((key, at) => `same_key.k${at} = ${key}`).join(' AND ')})`;
    },
    childMatches(children, depth) {
      const [first] = children[0] ?? [];
      if (!first || children.length === 1 || semiJoin === 'in')
        return children.map(([{ child, columns, parent, references }, condition]) =>
          parentMatch({ child: parent, columns: references, parent: child, references: columns }, condition, depth),
        );
      // PostgreSQL cannot turn EXISTS into a join under an OR.
      const selects = children.map(
        ([{ child, columns }, condition]) =>
          `SELECT ${columnsOf(child, columns).join(', ')} ${rowsOf(child, condition)}`,
      );
      return [`(${columnsOf(first.parent, first.references).join(', ')}) IN (${selects.join(' UNION ALL ')})`];
    },
  };
}

/** Empty when the key cannot be NULL. */
export function keyIsNullSql({ child, columns }: TableLink, dialect: Dialect): string {
  const nullable = columns.filter((name) => child.columns.some((column) => column.name === name && column.nullable));
  return nullable.map((name) => `${qualifiedColumn(child, name, dialect)} IS NULL`).join(' OR ');
}

function qualifiedColumn(table: Table, column: string, dialect: Dialect): string {
  return `${qualifiedTableName(table, dialect)}.${dialect.quoteName(column)}`;
}
