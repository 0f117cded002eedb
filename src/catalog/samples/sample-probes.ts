import type { Access } from '../../access/access.js';
import { throwProblem } from '../../base/problem.js';
import { parseModelExpression, referencedColumns, writeExpression } from '../../semantic/expression.js';
import { findJoinPath, toOneSteps } from '../../semantic/join-path.js';
import type { Dimension } from '../../semantic/model.js';
import { requireTable } from '../../semantic/schema-lookup.js';
import { qualifiedTableName } from '../../sql/names.js';
import type { Result } from '../../sql/result.js';
import type { Column, Table } from '../../sql/schema.js';
import type { StoredValues } from '../value-lookup.js';

/**
 * A query with row and time limits, and a function that turns its result into one list of values per sampled column.
 */
export interface SampleProbe {
  readonly sql: string;
  readonly maxRows: number;
  readonly timeoutMs: number;
  extractValues(result: Result): StoredValues[];
}

export const noStoredValues: StoredValues = { values: [], complete: false };

/** Every read stops after this many rows, and only then groups or sorts them. */
const maxRowsPerColumn = 100_000;
const maxValuesPerColumn = 5000;
export const maxValueLength = 120;
const nonTextTypes = /json|blob|bytea|binary|xml|uuid|array|\[\]|struct|map|geo|point|polygon|vector/;

export function isPlainTextColumn({ type, nativeType }: Column): boolean {
  return type === 'text' && (/^enum/.test(nativeType) || !nonTextTypes.test(nativeType));
}

export function buildColumnProbe(table: Table, column: Column, access: Access): SampleProbe {
  const { dialect } = access;
  return buildValueCountProbe(dialect.quoteName(column.name), qualifiedTableName(table, dialect), access);
}

export function buildDimensionProbe(dimension: Dimension, access: Access): SampleProbe {
  const { value, from } = dimensionSql(dimension, access);
  return buildValueCountProbe(value, from, access);
}

/** The dimension's expression, and the FROM clause that it needs. */
export function dimensionSql(dimension: Dimension, access: Access): { value: string; from: string } {
  const { schema, model, dialect } = access;
  const aliases = new Map([[dimension.table, 't0']]);
  const source = (table: string): string =>
    `${qualifiedTableName(requireTable(schema, table), dialect)} ${aliases.get(table)}`;
  const qualifyColumn = (table: string, column: string = ''): string =>
    `${aliases.get(table)}.${dialect.quoteName(column)}`;
  const expression = parseModelExpression(dimension.sql, dimension.table, access);
  const from = [source(dimension.table)];
  for (const { table } of referencedColumns(expression).filter((ref) => ref.table !== dimension.table)) {
    for (const step of toOneSteps(findJoinPath(model, dimension.table, table)) ??
      throwProblem('table_out_of_reach', { table })) {
      if (aliases.has(step.to)) continue;
      aliases.set(step.to, `t${aliases.size}`);
      const on = step.columns.map(
        (column, at) => `${qualifyColumn(step.from, column)} = ${qualifyColumn(step.to, step.references[at])}`,
      );
      from.push(`LEFT JOIN ${source(step.to)} ON ${on.join(' AND ')}`);
    }
  }
  return {
    value: writeExpression(expression, ({ table, column }) => qualifyColumn(table, column)),
    from: from.join(' '),
  };
}

function buildValueCountProbe(value: string, from: string, access: Access): SampleProbe {
  const rows = `SELECT ${value} AS v FROM ${from} ${access.dialect.limitClause(maxRowsPerColumn + 1)}`;
  const sql = `SELECT v, COUNT(*) AS n FROM (${rows}) s GROUP BY v ORDER BY n DESC ${access.dialect.limitClause(maxValuesPerColumn + 1)}`;
  const includesRareValues = access.guard(sql, 'defined').minGroupSize === undefined;
  return {
    sql,
    maxRows: maxValuesPerColumn + 1,
    timeoutMs: 3000,
    extractValues({ columns, rows: groups, truncated }: Result): StoredValues[] {
      if (columns[0]?.type !== 'text' && groups.some(([cell]) => cell !== null)) return [noStoredValues];
      const counts = groups.map(([cell = null, count]) => [cell, Number(count)] as const);
      const seen = counts.reduce((sum, [, count]) => sum + count, 0);
      const complete =
        includesRareValues && !truncated && counts.length <= maxValuesPerColumn && seen <= maxRowsPerColumn;
      return [sortByFrequency(counts.slice(0, maxValuesPerColumn), complete)];
    },
  };
}

/** Most frequent first. Ties are sorted here, so the order does not depend on the engine. */
export function sortByFrequency(
  counts: readonly (readonly [string | null, number])[],
  complete: boolean,
): StoredValues {
  const present = counts.filter((each): each is [string, number] => each[0] !== null);
  const short = present.filter(([value]) => value.length <= maxValueLength);
  return {
    values: short.sort(([a, m], [b, n]) => n - m || (a < b ? -1 : 1)).map(([value]) => value),
    complete: complete && short.length === present.length,
  };
}
