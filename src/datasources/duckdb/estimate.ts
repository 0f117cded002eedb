import type { ReadRows } from '../engine.js';

interface Operator {
  readonly name: string;
  readonly children: readonly Operator[];
  readonly extra_info?: { readonly Table?: string; readonly 'Estimated Cardinality'?: string };
}

const pairsEveryRow = /^(CROSS_PRODUCT|NESTED_LOOP_JOIN|BLOCKWISE_NL_JOIN)/;

const tableSizes = "SELECT concat_ws('.', database_name, schema_name, table_name), estimated_size FROM duckdb_tables()";

export async function estimate(sql: string, read: ReadRows): Promise<number> {
  const plan = (await read(`EXPLAIN (FORMAT JSON) ${sql}`))[0]?.[1] ?? '[]';
  // A plan counts the rows that a scan keeps, not those it reads.
  const sizes = new Map((await read(tableSizes)).map(([name, rows]) => [name ?? '', Number(rows)]));
  return sum((JSON.parse(plan) as Operator[]).map((operator) => rowsRead(operator, sizes)));
}

function rowsRead(operator: Operator, sizes: ReadonlyMap<string, number>): number {
  const scanned = sizes.get(operator.extra_info?.Table?.replaceAll('"', '') ?? '') ?? 0;
  return Math.max(scanned, rowsOut(operator), sum(operator.children.map((child) => rowsRead(child, sizes))));
}

function rowsOut({ name, children, extra_info }: Operator): number {
  if (pairsEveryRow.test(name)) return children.reduce((product, child) => product * rowsOut(child), 1);
  const stated = extra_info?.['Estimated Cardinality'];
  if (stated !== undefined) return Number(stated);
  return name.includes('AGGREGATE') ? 1 : sum(children.map(rowsOut));
}

function sum(numbers: readonly number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}
