import type { Dialect } from '../../../../sql/dialect.js';
import { hasSqlFeature } from '../../../../sql/grammar.js';

/** One SELECT, in pieces of SQL. */
export interface SelectClauses {
  readonly columns: readonly string[];
  /** The table, then its joins. */
  readonly from: readonly string[];
  readonly where?: readonly string[];
  readonly groupBy?: readonly string[];
  readonly having?: readonly string[];
  readonly orderBy?: readonly string[];
  /** From the dialect's `limitClause`. */
  readonly limit?: string;
}

/** About what a code block on a card shows without wrapping. */
const lineWidth = 72;

/** Marks a line break of ours, so that indenting leaves those inside string literals alone. SQL holds no NUL. */
export const lineBreakMarker = '\0';

export function writeSelect({
  columns,
  from,
  where = [],
  groupBy = [],
  having = [],
  orderBy = [],
  limit = '',
}: SelectClauses): string {
  return [
    writeListClause('SELECT', columns),
    `FROM ${from.join(lineBreakMarker)}`,
    writeConditionClause('WHERE', where),
    writeListClause('GROUP BY', groupBy),
    writeConditionClause('HAVING', having),
    writeListClause('ORDER BY', orderBy),
    limit,
  ]
    .filter((clause) => clause !== '')
    .join(lineBreakMarker);
}

export function asSubquery(query: string): string {
  return `(${indent(lineBreakMarker + query)}${lineBreakMarker})`;
}

/** A subquery in FROM. MySQL 5.7 has no CTEs. */
export function derivedTable(select: SelectClauses, alias: string): string {
  return `${asSubquery(writeSelect(select))} AS ${alias}`;
}

export function withSqlAlias(expression: string, alias: string): string {
  return expression === alias ? alias : `${expression} AS ${alias}`;
}

/** A step of a statement that later steps read: a CTE, or a derived table where the engine has no WITH. */
export function defineStage(
  name: string,
  query: string,
  { grammar }: Dialect,
): { from: string; ctes: (readonly [name: string, query: string])[] } {
  return hasSqlFeature(grammar, 'WITH')
    ? { from: name, ctes: [[name, query]] }
    : { from: `${asSubquery(query)} AS ${name}`, ctes: [] };
}

/** The final SQL of a query and its CTEs. */
export function writeStatement(query: string, ctes: readonly (readonly [name: string, query: string])[] = []): string {
  const before = ctes.map(([name, inner]) => `${name} AS ${asSubquery(inner)}`).join(`,${lineBreakMarker}`);
  return (before ? `WITH ${before}${lineBreakMarker}${query}` : query).replaceAll(lineBreakMarker, '\n');
}

function writeListClause(keyword: string, items: readonly string[]): string {
  if (items.length === 0) return '';
  const line = `${keyword} ${items.join(', ')}`;
  return items.length === 1 || line.length <= lineWidth
    ? line
    : keyword + indent(lineBreakMarker + items.join(`,${lineBreakMarker}`));
}

function writeConditionClause(keyword: string, items: readonly string[]): string {
  return items.length === 0 ? '' : `${keyword} ${indent(items.join(`${lineBreakMarker}AND `))}`;
}

function indent(text: string): string {
  return text.replaceAll(lineBreakMarker, `${lineBreakMarker}  `);
}

/** Whether the SQL is one column and nothing more. */
export function isColumnReference(sql: string): boolean {
  return /^(?:(?:[a-z]\w*|"[^"]+"|`[^`]+`)(?:\.|$))+$/i.test(sql);
}
