import { throwProblem } from '../../base/problem.js';
import type { Table } from '../../sql/schema.js';
import { referencedColumns } from '../expression.js';
import { parseRowExpression } from '../metrics/aggregate.js';
import type { TableModel } from '../model.js';
import { requireColumn, requireTable } from '../schema-lookup.js';
import type { DeclaredTable } from './joins.js';
import { collectMistakes, type ModelLoadContext } from './load-context.js';
import type { ModelFile, TableEntry } from './model-file.js';

/** Reads the table entries except joins and time columns, which need every table's key first. */
export function readTables(file: ModelFile, loadContext: ModelLoadContext): DeclaredTable[] {
  const seen = new Set<Table>();
  return Object.entries(file.tables).flatMap(([name, entry]) => {
    const path = ['tables', name];
    const table = collectMistakes(loadContext, path, () => {
      const found = requireTable(loadContext.schema, name);
      return seen.has(found) ? throwProblem('described_twice', { name: found.name }) : found;
    });
    if (!table) return [];
    seen.add(table);
    return [{ path, entry, table, model: buildTableModel(table, entry, path, loadContext) }];
  });
}

function buildTableModel(
  table: Table,
  entry: TableEntry,
  path: readonly string[],
  loadContext: ModelLoadContext,
): TableModel {
  const { names, description, filter } = entry;
  const key = collectMistakes(loadContext, [...path, 'key'], () =>
    entry.key?.flatMap((list) => list.split(',')).map((name) => requireColumn(table, name.trim()).name),
  );
  const filterReads = collectMistakes(loadContext, [...path, 'filter'], () => {
    if (!filter) return undefined;
    return referencedColumns(parseRowExpression(filter, table.name, loadContext)).map((ref) =>
      ref.table === table.name ? ref.column : throwProblem('table_filter_uses_other_table', { table: ref.table }),
    );
  });
  const columns = Object.entries(entry.columns).flatMap(
    ([name, { storage: _storage, ...notes }]) =>
      collectMistakes(loadContext, [...path, 'columns', name], () => {
        const column = requireColumn(table, name);
        if (notes.scale && column.type !== 'number')
          throwProblem('scale_needs_number', { column: column.name, type: column.nativeType });
        return { ...notes, name: column.name };
      }) ?? [],
  );
  const title = collectMistakes(
    loadContext,
    [...path, 'title'],
    () => entry.title && requireColumn(table, entry.title).name,
  );
  return {
    name: table.name,
    names,
    description,
    key: key ?? table.primaryKey,
    checkKey: entry.checkKey,
    filter,
    filterReads,
    columns,
    title,
    details: entry.details,
  };
}
