import type { Values } from '../../catalog/values.js';
import type { Column, Table } from '../../datasources/schema.js';
import type { Expr } from '../../guard/tree.js';
import { findOwn } from './expressions.js';
import type { Finding } from './finding.js';
import { meantBy, unknownValue } from './near-value.js';
import { type Prober, probe } from './probe.js';
import { originOf, type Scope, useOf } from './scopes.js';

export interface ValueContext extends Prober {
  readonly values: Values;
  /** False keeps stored values out of every `repair`. */
  readonly valuesToModel?: boolean;
}

interface Comparison {
  readonly table: Table;
  readonly column: Column;
  readonly value: string;
  readonly negated: boolean;
  /** It is looked for with LIKE, as a part of a value. */
  readonly partly?: boolean;
}

const mostProbes = 5;

/** Text that a column is compared with but never holds. */
export async function unknownValuesIn(scopes: readonly Scope[], context: ValueContext): Promise<Finding[]> {
  const { reader, values, valuesToModel = true } = context;
  const comparisons = scopes.flatMap((scope) => comparisonsIn(scope, reader.dialect.grammar.looseQuotes));
  const distinct = new Map(
    comparisons.map((each) => [JSON.stringify([each.table.name, each.column.name, each.value]), each]),
  );
  let probes = 0;
  const findings = [...distinct.values()].map(async ({ table, column, value, negated, partly }): Promise<Finding[]> => {
    const stored = await values.ofColumn({ table: table.name, column: column.name });
    const holds = (each: string): boolean =>
      partly ? each.toLowerCase().includes(value.toLowerCase()) : each === value;
    if (!stored.complete || stored.values.length === 0 || stored.values.some(holds)) return [];
    const dimension = reader.model.dimensions.find(
      ({ reads: [read, ...more] }) => more.length === 0 && read?.table === table.name && read.column === column.name,
    );
    const meant = meantBy(value, stored.values, dimension?.values ?? {}).find((each) => stored.values.includes(each));
    // Leaving out a value that is not there does no harm, unless another was meant.
    const finding = unknownValue({ field: `${table.name}.${column.name}`, value, meant }, stored.values, valuesToModel);
    if ((negated && !('near' in finding)) || ++probes > mostProbes) return [];

    // Only the engine knows the column's collation, and whether the value has arrived since the sample.
    const { quoteName, quoteText } = reader.dialect;
    const test = partly ? `LIKE ${quoteText(`%${value}%`)}` : `= ${quoteText(value)}`;
    const sql = `SELECT 1 FROM ${table.path.map(quoteName).join('.')} WHERE ${quoteName(column.name)} ${test} LIMIT 1`;
    const found = await probe(sql, 'free', context);
    return found?.rows.length ? [] : [{ ...finding, certain: finding.certain && found !== undefined }];
  });
  return (await Promise.all(findings)).flat();
}

function comparisonsIn(scope: Scope, looseQuotes: boolean): Comparison[] {
  const textOf = (expr: Expr): string | undefined => {
    if (expr.Value?.literal === 'string') return expr.Value.text;
    return looseQuotes && expr.Identifier?.quoted && !useOf(expr, scope) ? expr.Identifier.name : undefined;
  };
  const compared = (subject: Expr, others: readonly Expr[], negated: boolean): Comparison[] => {
    const origin = originOf(useOf(subject, scope));
    if (origin?.column.type !== 'text' || origin.column.masked) return [];
    // An empty string is tested for as a precaution.
    return others.flatMap((other) => textOf(other) || []).map((value) => ({ ...origin, value, negated }));
  };
  return [
    ...findOwn<NonNullable<Expr['BinaryOp']>>(scope.select, 'BinaryOp')
      .filter(({ op }) => op === 'Eq' || op === 'NotEq')
      .flatMap(({ left, op, right }) => [
        ...compared(left, [right], op !== 'Eq'),
        ...compared(right, [left], op !== 'Eq'),
      ]),
    ...findOwn<NonNullable<Expr['In']>>(scope.select, 'In').flatMap(({ expr, target, negated }) =>
      compared(expr, target.List ?? [], negated ?? false),
    ),
    ...['Like', 'ILike']
      .flatMap((key) => findOwn<NonNullable<Expr['Like']>>(scope.select, key))
      .flatMap(({ expr, pattern, negated }) => compared(expr, [pattern], negated ?? false))
      .map((each) => ({ ...each, value: each.value.replace(/^%|%$/g, ''), partly: true }))
      .filter(({ value }) => /^[^%_\\]+$/.test(value)),
  ];
}
