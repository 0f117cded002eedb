/** One SELECT, in pieces of SQL. */
export interface Select {
  readonly columns: readonly string[];
  /** The table, then its joins. */
  readonly from: readonly string[];
  readonly where?: readonly string[];
  readonly groupBy?: readonly string[];
  readonly having?: readonly string[];
  readonly orderBy?: readonly string[];
  readonly limit?: number;
}

/** About what a code block on a card shows without wrapping. */
const LINE_WIDTH = 72;

/** Marks a line break of ours, so that indenting leaves those inside string literals alone. SQL holds no NUL. */
export const BREAK = '\0';

export function writeSelect({
  columns,
  from,
  where = [],
  groupBy = [],
  having = [],
  orderBy = [],
  limit,
}: Select): string {
  return [
    list('SELECT', columns),
    `FROM ${from.join(BREAK)}`,
    conditions('WHERE', where),
    list('GROUP BY', groupBy),
    conditions('HAVING', having),
    list('ORDER BY', orderBy),
    limit === undefined ? '' : `LIMIT ${limit}`,
  ]
    .filter((clause) => clause !== '')
    .join(BREAK);
}

export function bracketed(query: string): string {
  return `(${indent(BREAK + query)}${BREAK})`;
}

export function aliased(expression: string, alias: string): string {
  return expression === alias ? alias : `${expression} AS ${alias}`;
}

/** The finished text of a query and the named queries before it. */
export function writeStatement(query: string, named: readonly (readonly [name: string, query: string])[] = []): string {
  const before = named.map(([name, inner]) => `${name} AS ${bracketed(inner)}`).join(`,${BREAK}`);
  return (before ? `WITH ${before}${BREAK}${query}` : query).replaceAll(BREAK, '\n');
}

function list(keyword: string, items: readonly string[]): string {
  if (items.length === 0) return '';
  const line = `${keyword} ${items.join(', ')}`;
  return items.length === 1 || line.length <= LINE_WIDTH ? line : keyword + indent(BREAK + items.join(`,${BREAK}`));
}

function conditions(keyword: string, items: readonly string[]): string {
  return items.length === 0 ? '' : `${keyword} ${indent(items.join(`${BREAK}AND `))}`;
}

function indent(text: string): string {
  return text.replaceAll(BREAK, `${BREAK}  `);
}
