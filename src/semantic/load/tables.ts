import type { Table } from '../../datasources/schema.js';
import { rowExpression } from '../aggregate.js';
import { readsOf } from '../expression.js';
import { columnNamed, decline, tableNamed } from '../lookup.js';
import type { TableModel } from '../model.js';
import type { DescribedTable } from './joins.js';
import type { ModelFile, TableEntry } from './model-file.js';
import { attempt, type Reading } from './reading.js';

/** All that the file says of tables, but for joins and times, which need every table's key. */
export function readTables(file: ModelFile, reading: Reading): DescribedTable[] {
  const seen = new Set<Table>();
  return Object.entries(file.tables).flatMap(([name, entry]) => {
    const path = ['tables', name];
    const table = attempt(reading, path, () => {
      const found = tableNamed(reading.schema, name);
      return seen.has(found) ? decline(`${found.name} is described twice.`) : found;
    });
    if (!table) return [];
    seen.add(table);
    return [{ path, entry, table, model: tableModel(table, entry, path, reading) }];
  });
}

function tableModel(table: Table, entry: TableEntry, path: readonly string[], reading: Reading): TableModel {
  const { names, description, filter } = entry;
  const key = attempt(reading, [...path, 'key'], () =>
    entry.key?.flatMap((list) => list.split(',')).map((name) => columnNamed(table, name.trim()).name),
  );
  const filterReads = attempt(reading, [...path, 'filter'], () => {
    if (!filter) return undefined;
    return readsOf(rowExpression(filter, table.name, reading)).map((ref) =>
      ref.table === table.name
        ? ref.column
        : decline(`A table's filter names only its own columns, not ${ref.table}'s.`),
    );
  });
  const columns = Object.entries(entry.columns).flatMap(
    ([name, notes]) =>
      attempt(reading, [...path, 'columns', name], () => ({ ...notes, name: columnNamed(table, name).name })) ?? [],
  );
  return { name: table.name, names, description, key: key ?? table.primaryKey, filter, filterReads, columns };
}
