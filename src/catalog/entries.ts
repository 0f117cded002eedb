import type { Schema, Table } from '../datasources/schema.js';
import type { Dimension, Metric, Named, SemanticModel, TableModel } from '../semantic/model.js';
import { append, type Label } from './term-index.js';

/** What can be found by name: each table, followed by its columns and then by the metrics and dimensions that read it. */
export interface Shelf {
  readonly table: Table;
  readonly described?: TableModel;
  readonly named: readonly (Metric | Dimension)[];
  /** The number of the table's own entry. */
  readonly first: number;
}

const weights = {
  table: 1,
  tableComment: 0.9,
  family: 0.5,
  column: 0.6,
  columnComment: 0.55,
  named: 1,
  description: 0.5,
};
/** A comment longer than this is an essay, and its start says what it is about. */
const longestLabel = 300;

export function shelvesOf(schema: Schema, model: SemanticModel): Shelf[] {
  const described = new Map(model.tables.map((table) => [table.name, table]));
  const named = new Map<string, (Metric | Dimension)[]>();
  for (const each of [...model.metrics, ...model.dimensions]) {
    for (const table of tablesOf(each)) append(named, table).push(each);
  }
  let next = 0;
  return schema.tables.map((table) => {
    const shelf = { table, described: described.get(table.name), named: named.get(table.name) ?? [], first: next };
    next += sizeOf(shelf);
    return shelf;
  });
}

export function sizeOf({ table, named }: Shelf): number {
  return 1 + table.columns.length + named.length;
}

/** The labels of each of a shelf's entries, in order. */
export function labelsOn({ table, described, named }: Shelf): Label[][] {
  const { family, own } = splitName(table);
  return [
    [
      ...labels([own, ...(described?.names ?? [])], weights.table),
      ...labels([table.comment, described?.description], weights.tableComment),
      ...labels([family], weights.family),
    ],
    ...table.columns.map(({ name, comment }) => {
      const column = described?.columns.find((each) => each.name === name);
      if (column === undefined && comment === undefined) return [[name, weights.column] as const];
      return [
        ...labels([name, ...(column?.names ?? [])], weights.column),
        ...labels([comment, column?.description], weights.columnComment),
      ];
    }),
    ...named.map(namedLabels),
  ];
}

export function namedLabels(named: Metric | Dimension): Label[] {
  return [
    ...labels([named.name, ...named.names], weights.named),
    ...labels([named.description], weights.description),
    ...labels('values' in named ? Object.entries(named.values).flat(2) : [], weights.column),
  ];
}

/** Tables of one source share a schema, or a prefix as in `stripe__charges`. */
export function splitName({ name, path }: Table): { family: string; own: string } {
  const cut = path[1].lastIndexOf('__');
  const own = cut > 0 && cut + 2 < path[1].length ? path[1].slice(cut + 2) : path[1];
  return { family: name.slice(0, -own.length), own };
}

export function tablesOf(named: Named & { readonly table?: string }): string[] {
  return [...new Set([...(named.table ? [named.table] : []), ...named.reads.map(({ table }) => table)])];
}

function labels(texts: readonly (string | undefined)[], weight: number): Label[] {
  return texts.flatMap((text) => (text ? [[text.slice(0, longestLabel), weight] as const] : []));
}
