import type { ReadRows } from '../engine.js';

interface Operator {
  readonly name: string;
  readonly children: readonly Operator[];
  readonly extra_info?: { readonly 'Estimated Cardinality'?: string };
}

const pairsEveryRow = /^(CROSS_PRODUCT|NESTED_LOOP_JOIN|BLOCKWISE_NL_JOIN)/;

export async function estimate(sql: string, read: ReadRows): Promise<number> {
  const plan = (await read(`EXPLAIN (FORMAT JSON) ${sql}`))[0]?.[1] ?? '[]';
  return sum((JSON.parse(plan) as Operator[]).map(rowsRead));
}

function rowsRead(operator: Operator): number {
  return Math.max(sum(operator.children.map(rowsRead)), rowsOut(operator));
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
