import {
  isKeywordPiece,
  parseModelExpression,
  referencedColumns,
  splitPieces,
  writeCondition,
} from '../../semantic/expression.js';
import { findTableModel } from '../../semantic/model-lookup.js';
import { distinctColumns } from '../../semantic/schema-lookup.js';
import type { Column, ColumnRef, Table } from '../../sql/schema.js';
import type { ModelReader } from './model-reader.js';
import { findFilterColumns, type ReachedTable, writeModelColumn } from './search-columns.js';

/** Something that a scan groups by. `sql` is written as in a metric on the scanned table. */
export type ScanFacet = { readonly sql: string } & (
  | { readonly kind: 'values'; readonly column: Column; readonly rank: number; readonly isExcluded: boolean }
  /** The others are conditions. This one is not in use yet. */
  | { readonly kind: 'mark'; readonly rank: number }
  /** `onlyColumn` is the SQL of the one column that it tests, if it tests just one. */
  | { readonly kind: 'metric_filter'; readonly onlyColumn?: string }
  | { readonly kind: 'table_filter'; readonly table: string; readonly text: string }
);

/** Each condition of a metric's filter, so that a search can leave out any of them. */
export function metricFilterFacets(filter: string, table: Table, reader: ModelReader): ScanFacet[] {
  const write = (ref: ColumnRef): string => writeModelColumn(ref, table, reader);
  const expression = parseModelExpression(filter, table.name, reader);
  const isPlainList = !expression.some((piece) => isKeywordPiece(piece, 'or', 'xor', '||', 'between', 'case'));
  return (isPlainList ? splitPieces(expression, 'and') : [expression]).map((pieces) => {
    const [only, ...others] = distinctColumns(referencedColumns(pieces));
    const onlyColumn = only && others.length === 0 ? write(only) : undefined;
    return { kind: 'metric_filter', sql: writeCondition(pieces, write).trim(), onlyColumn };
  });
}

/** As the guard applies them: a row that points at nothing is kept. */
export function tableFilterFacets(table: Table, reached: readonly ReachedTable[], reader: ModelReader): ScanFacet[] {
  const write = (ref: ColumnRef): string => writeModelColumn(ref, table, reader);
  return reached.flatMap(({ table: { name }, key }) => {
    const filter = findTableModel(reader.model, name)?.filter;
    if (!filter) return [];
    const test = writeCondition(parseModelExpression(filter, name, reader), write);
    const sql = key ? `${write({ table: name, column: key })} IS NULL OR ${test}` : test;
    return { kind: 'table_filter', sql, table: name, text: `${name}: ${filter}` };
  });
}

/** The most likely first. */
export function columnFacets(table: Table, reached: readonly ReachedTable[], reader: ModelReader): ScanFacet[] {
  return findFilterColumns(reached, reader.model).map(({ ref, column, rank, isExcluded, isMark }) => {
    const sql = writeModelColumn(ref, table, reader);
    if (!isMark) return { kind: 'values', sql, column, rank, isExcluded };
    return { kind: 'mark', rank, sql: column.type === 'number' ? `coalesce(${sql}, 0) = 0` : `${sql} IS NULL` };
  });
}
