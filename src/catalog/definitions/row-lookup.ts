import type { Access } from '../../access/access.js';
import { writeComparison } from '../../semantic/compiler/sql/conditions.js';
import { asSingleColumn, parseModelExpression } from '../../semantic/expression.js';
import type { Dimension } from '../../semantic/model.js';
import { columnByRef, requireTable } from '../../semantic/schema-lookup.js';
import { qualifiedTableName } from '../../sql/names.js';
import type { ValueType } from '../../sql/result.js';
import { dimensionSql, type SampleProbe } from '../samples/sample-probes.js';
import type { NamedRows } from './example-filters.js';

interface LookupColumn {
  readonly sql: string;
  readonly type?: ValueType;
  readonly values: readonly string[];
}

const maxFoundRows = 5000;

/** Equal for a row as it was asked for and as an engine returns it. */
export function foundRowKey(cells: readonly (string | null)[]): string {
  const normalize = (cell: string): string =>
    cell
      .trimEnd()
      .toLowerCase()
      .replace(/^(-?\d+)\.0+$/, '$1')
      .replace(/^true$/, '1')
      .replace(/^false$/, '0');
  return JSON.stringify(cells.map((cell) => cell && normalize(cell)));
}

export function buildDimensionLookup(dimension: Dimension, values: readonly string[], access: Access): SampleProbe {
  const { value, from } = dimensionSql(dimension, access);
  const column = asSingleColumn(parseModelExpression(dimension.sql, dimension.table, access));
  return buildLookup(
    from,
    [{ sql: `(${value})`, type: column && columnByRef(access.schema, column).type, values }],
    access,
  );
}

export function buildRowLookup({ table, columns, values }: NamedRows, access: Access): SampleProbe {
  return buildLookup(
    qualifiedTableName(requireTable(access.schema, table), access.dialect),
    columns.map((column, at) => ({
      sql: access.dialect.quoteName(column),
      type: columnByRef(access.schema, { table, column }).type,
      values: values[at] ?? [],
    })),
    access,
  );
}

/** Its one list holds the `foundRowKey` of each combination of the values that a row has. */
function buildLookup(from: string, columns: readonly LookupColumn[], access: Access): SampleProbe {
  const conditions = columns.map(({ sql, type, values }) =>
    writeComparison(sql, type, { field: sql, op: 'in', values: [...new Set(values)] }, access),
  );
  const combinations = columns.reduce((count, { values }) => count * new Set(values).size, 1);
  const maxRows = Math.min(combinations, maxFoundRows);
  return {
    sql: `SELECT DISTINCT ${columns.map(({ sql }) => sql).join(', ')} FROM ${from} WHERE ${conditions.join(' AND ')} ${access.dialect.limitClause(maxRows)}`,
    maxRows,
    timeoutMs: 3000,
    extractValues: ({ rows }) => [{ values: rows.map(foundRowKey), complete: true }],
  };
}
