import type { Schema, Table } from '../datasources/schema.js';
import type { SemanticModel } from '../semantic/model.js';
import { type Shelf, sizeOf } from './entries.js';
import { type Graph, graphOf } from './graph.js';

/** The part of the index that one person may see. Tables are numbered by their place in that person's schema. */
export interface View {
  readonly tables: readonly Table[];
  readonly numbers: ReadonlyMap<string, number>;
  /** The shelf of each table, which also holds what the person may not see. */
  readonly shelves: readonly (Shelf | undefined)[];
  /** The table of each entry, or -1 for a hidden one, which so has no say even in the order of tables. */
  readonly tableOfEntry: Int32Array;
  readonly graph: Graph;
}

export function viewOf(all: readonly Shelf[], schema: Schema, model: SemanticModel): View {
  const { tables } = schema;
  const numbers = new Map(tables.map(({ name }, number) => [name, number]));
  const metrics = new Set(model.metrics.map(({ name }) => name));
  const dimensions = new Set(model.dimensions.map(({ name }) => name));
  const last = all.at(-1);
  const tableOfEntry = new Int32Array(last ? last.first + sizeOf(last) : 0).fill(-1);
  const shelves = new Array<Shelf | undefined>(tables.length);
  for (const shelf of all) {
    const number = numbers.get(shelf.table.name);
    const seen = tables[number ?? -1];
    if (number === undefined || seen === undefined) continue;
    shelves[number] = shelf;
    const columns = new Set(seen.columns.map(({ name }) => name));
    let entry = shelf.first;
    const show = (visible: boolean): void => {
      tableOfEntry[entry++] = visible ? number : -1;
    };
    show(true);
    for (const { name } of shelf.table.columns) show(columns.has(name));
    for (const each of shelf.named) show(('kind' in each ? metrics : dimensions).has(each.name));
  }
  return { tables, numbers, shelves, tableOfEntry, graph: graphOf(tables, model.joins, numbers) };
}
