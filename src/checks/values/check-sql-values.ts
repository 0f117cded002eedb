import type { ValueLookup } from '../../catalog/value-lookup.js';
import type { SelectBlock } from '../../sql/resolver/resolved-query.js';
import type { Column, Table } from '../../sql/schema.js';
import type { ExprNode } from '../../sql/tree.js';
import type { CheckFinding } from '../check-finding.js';
import { type ProbeOptions, runProbeQuery } from '../probe.js';
import { getColumnUse, traceToStoredColumn } from '../sql-analysis/column-uses.js';
import { findOutsideSubqueries } from '../sql-analysis/expressions.js';
import { findEquivalentValues, unknownValueFinding } from './unknown-value.js';

export interface ValueCheckContext extends ProbeOptions {
  readonly values: ValueLookup;
  /** False keeps stored values out of every `repair`. */
  readonly valuesToModel?: boolean;
}

interface TextComparison {
  readonly table: Table;
  readonly column: Column;
  readonly value: string;
  readonly negated: boolean;
  /** The value is a substring, matched with LIKE. */
  readonly partly?: boolean;
}

const maxProbes = 5;

/** Finds text literals that are compared with a column but never occur in it. */
export async function checkSqlValues(
  blocks: readonly SelectBlock[],
  context: ValueCheckContext,
): Promise<CheckFinding[]> {
  const { reader, values, valuesToModel = true } = context;
  const comparisons = blocks.flatMap((block) =>
    findTextComparisons(block, reader.dialect.grammar.allowsDoubleQuotedStrings),
  );
  const distinct = new Map(
    comparisons.map((each) => [JSON.stringify([each.table.name, each.column.name, each.value]), each]),
  );
  let probes = 0;
  const findings = [...distinct.values()].map(
    async ({ table, column, value, negated, partly }): Promise<CheckFinding[]> => {
      const stored = await values.ofColumn({ table: table.name, column: column.name });
      const matches = (each: string): boolean =>
        partly ? each.toLowerCase().includes(value.toLowerCase()) : each === value;
      if (!stored.complete || stored.values.length === 0 || stored.values.some(matches)) return [];
      const dimension = reader.model.dimensions.find(
        ({ reads: [read, ...more] }) => more.length === 0 && read?.table === table.name && read.column === column.name,
      );
      const meant = findEquivalentValues(value, stored.values, dimension?.values ?? {}).find((each) =>
        stored.values.includes(each),
      );
      // Excluding a value that does not exist is harmless, unless a similar value was meant.
      const finding = unknownValueFinding(
        { field: `${table.name}.${column.name}`, value, meant },
        stored.values,
        valuesToModel,
      );
      if ((negated && !('near' in finding)) || ++probes > maxProbes) return [];

      // Only the engine knows the column's collation, and whether the value has arrived since the sample.
      const { quoteName, quoteText } = reader.dialect;
      const test = partly ? `LIKE ${quoteText(`%${value}%`)}` : `= ${quoteText(value)}`;
      const sql = `SELECT 1 FROM ${table.path.map(quoteName).join('.')} WHERE ${quoteName(column.name)} ${test} ${reader.dialect.limitClause(1)}`;
      const found = await runProbeQuery(sql, 'free', context);
      return found?.rows.length ? [] : [{ ...finding, certain: finding.certain && found !== undefined }];
    },
  );
  return (await Promise.all(findings)).flat();
}

function findTextComparisons(block: SelectBlock, looseQuotes: boolean): TextComparison[] {
  const stringLiteralText = (expr: ExprNode): string | undefined => {
    if (expr.Value?.literal === 'string') return expr.Value.text;
    return looseQuotes && expr.Identifier?.quoted && !getColumnUse(expr, block) ? expr.Identifier.name : undefined;
  };
  const compared = (subject: ExprNode, others: readonly ExprNode[], negated: boolean): TextComparison[] => {
    const origin = traceToStoredColumn(getColumnUse(subject, block), block);
    if (origin?.column.type !== 'text' || origin.column.masked) return [];
    // An empty string is tested for as a precaution.
    return others.flatMap((other) => stringLiteralText(other) || []).map((value) => ({ ...origin, value, negated }));
  };
  return [
    ...findOutsideSubqueries<NonNullable<ExprNode['BinaryOp']>>(block.select, 'BinaryOp')
      .filter(({ op }) => op === 'Eq' || op === 'NotEq')
      .flatMap(({ left, op, right }) => [
        ...compared(left, [right], op !== 'Eq'),
        ...compared(right, [left], op !== 'Eq'),
      ]),
    ...findOutsideSubqueries<NonNullable<ExprNode['In']>>(block.select, 'In').flatMap(({ expr, target, negated }) =>
      compared(expr, target.List ?? [], negated ?? false),
    ),
    ...['Like', 'ILike']
      .flatMap((key) => findOutsideSubqueries<NonNullable<ExprNode['Like']>>(block.select, key))
      .flatMap(({ expr, pattern, negated }) => compared(expr, [pattern], negated ?? false))
      .map((each) => ({ ...each, value: each.value.replace(/^%|%$/g, ''), partly: true }))
      .filter(({ value }) => /^[^%_\\]+$/.test(value)),
  ];
}
