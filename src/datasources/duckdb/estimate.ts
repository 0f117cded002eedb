import { sum } from '../../base/distribution.js';
import type { ReadRows } from '../sessions/engine.js';

interface DuckdbPlanNode {
  readonly name: string;
  readonly children: readonly DuckdbPlanNode[];
  readonly extra_info?: { readonly Table?: string; readonly 'Estimated Cardinality'?: string };
}

const crossProductOperators = /^(CROSS_PRODUCT|NESTED_LOOP_JOIN|BLOCKWISE_NL_JOIN)/;

const tableSizesSql =
  "SELECT concat_ws('.', database_name, schema_name, table_name), estimated_size FROM duckdb_tables()";

export async function estimateRowsRead(sql: string, read: ReadRows): Promise<number> {
  const plan = (await read(`EXPLAIN (FORMAT JSON) ${sql}`))[0]?.[1] ?? '[]';
  // A plan counts the rows that a scan keeps, not those it reads.
  const sizes = new Map((await read(tableSizesSql)).map(([name, rows]) => [name ?? '', Number(rows)]));
  return sum((JSON.parse(plan) as DuckdbPlanNode[]).map((operator) => rowsRead(operator, sizes)));
}

function rowsRead(operator: DuckdbPlanNode, sizes: ReadonlyMap<string, number>): number {
  const scanned = sizes.get(operator.extra_info?.Table?.replaceAll('"', '') ?? '') ?? 0;
  return Math.max(scanned, outputRows(operator), sum(operator.children.map((child) => rowsRead(child, sizes))));
}

function outputRows({ name, children, extra_info }: DuckdbPlanNode): number {
  if (crossProductOperators.test(name)) return children.reduce((product, child) => product * outputRows(child), 1);
  const stated = extra_info?.['Estimated Cardinality'];
  if (stated !== undefined) return Number(stated);
  return name.includes('AGGREGATE') ? 1 : sum(children.map(outputRows));
}
