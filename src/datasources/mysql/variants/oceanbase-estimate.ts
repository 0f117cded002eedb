import type { ReadRows } from '../../sessions/engine.js';

interface OceanbaseOperator {
  readonly depth: number;
  readonly name: string;
  /** The rows that it passes on. */
  readonly rows: number;
  /** The rows that it reads from a table, before its filter. */
  readonly scanned: number;
  readonly details: string;
  readonly children: OceanbaseOperator[];
}

/** The plan is a drawing: a table of indented operators, then the details of each, then the rows of each table. */
export async function estimateRowsRead(sql: string, read: ReadRows): Promise<number> {
  const plan = (await read(`EXPLAIN EXTENDED_NOADDR ${sql}`)).join('\n');
  const rangeRows = new Map<string, number>();
  for (const [, table = '', rows] of plan.matchAll(/^ *(.+):\n *table_rows:\d+\n *physical_range_rows:(\d+)/gm))
    rangeRows.set(table, Math.max(Number(rows), rangeRows.get(table) ?? 0));

  const detailsById = plan.split(/^ *\d+ - (?=output)/m).slice(1);
  const operators: OceanbaseOperator[] = [];
  for (const [, indent = '', name = '', table = '', rows] of plan.matchAll(
    /^\|\d+ *\|([^A-Z]*)([^|]+)\|([^|(]*)[^|]*\|(\d+|more than [\d.e+]+)/gm,
  )) {
    const details = detailsById[operators.length] ?? '';
    const stopsEarly = /filter\(nil\)/.test(details) && /\blimit\(\d/.test(details);
    const scanned = name.includes('TABLE') && !stopsEarly ? (rangeRows.get(table.trim()) ?? 0) : 0;
    const operator = { depth: indent.length, name: name.trim(), rows: Number(rows), scanned, details, children: [] };
    operators.findLast(({ depth }) => depth < operator.depth)?.children.push(operator);
    operators.push(operator);
  }
  return operators[0] ? rowsRead(operators[0]) : Number.NaN;
}

function rowsRead({ name, rows, scanned, details, children }: OceanbaseOperator): number {
  const [outer, ...inner] = children;
  const repeats =
    name.startsWith('NESTED-LOOP') || (name === 'SUBPLAN FILTER' && !details.includes('exec_params_(nil)'));
  const again = inner.reduce((sum, child) => sum + (child.name === 'MATERIAL' ? child.rows : rowsRead(child)), 0);
  const once = children.reduce((sum, child) => sum + rowsRead(child), scanned);
  return Math.max(rows, once + (repeats && outer ? Math.max(0, outer.rows - 1) * again : 0));
}
