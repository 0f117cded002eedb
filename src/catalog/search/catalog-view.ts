import type { SemanticModel } from '../../semantic/model.js';
import type { Schema, Table } from '../../sql/schema.js';
import { countIndexEntries, type IndexedTable } from './indexed-table.js';
import { buildTableGraph, type TableGraph } from './table-graph.js';

/** The part of the index that one person may see. Tables are numbered by their place in that person's schema. */
export interface CatalogView {
  readonly tables: readonly Table[];
  readonly tableNumbers: ReadonlyMap<string, number>;
  /** The index entries of each table, including those that the person may not see. */
  readonly indexedTables: readonly (IndexedTable | undefined)[];
  /** The table number of each entry, or -1 for a hidden entry, so that hidden entries cannot affect the ranking. */
  readonly tableOfEntry: Int32Array;
  readonly graph: TableGraph;
}

export function buildCatalogView(all: readonly IndexedTable[], schema: Schema, model: SemanticModel): CatalogView {
  const { tables } = schema;
  const numbers = new Map(tables.map(({ name }, number) => [name, number]));
  const metrics = new Set(model.metrics.map(({ name }) => name));
  const dimensions = new Set(model.dimensions.map(({ name }) => name));
  const last = all.at(-1);
  const tableOfEntry = new Int32Array(last ? last.firstEntry + countIndexEntries(last) : 0).fill(-1);
  const indexedTables = new Array<IndexedTable | undefined>(tables.length);
  for (const indexedTable of all) {
    const number = numbers.get(indexedTable.table.name);
    const visibleTable = tables[number ?? -1];
    if (number === undefined || visibleTable === undefined) continue;
    indexedTables[number] = indexedTable;
    const columns = new Set(visibleTable.columns.map(({ name }) => name));
    let entry = indexedTable.firstEntry;
    const show = (visible: boolean): void => {
      tableOfEntry[entry++] = visible ? number : -1;
    };
    show(true);
    for (const { name } of indexedTable.table.columns) show(columns.has(name));
    for (const each of indexedTable.fields) show(('parts' in each ? metrics : dimensions).has(each.name));
  }
  return {
    tables,
    tableNumbers: numbers,
    indexedTables,
    tableOfEntry,
    graph: buildTableGraph(tables, model.joins, numbers),
  };
}
