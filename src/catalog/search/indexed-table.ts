import { addToGroup } from '../../base/group-by.js';
import type { Dimension, Metric, NamedDefinition, SemanticModel, TableModel } from '../../semantic/model.js';
import type { Schema, Table } from '../../sql/schema.js';
import type { WeightedLabel } from './term-index.js';

/**
 * The search index entries of one table, in order: the table, its columns, then the metrics and dimensions that read
 * it.
 */
export interface IndexedTable {
  readonly table: Table;
  readonly tableModel?: TableModel;
  readonly fields: readonly (Metric | Dimension)[];
  /** The position of the table's own entry in the index. */
  readonly firstEntry: number;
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
/** Only the start of a long comment is indexed, because the start gives the topic. */
const maxLabelLength = 300;

export function listIndexedTables(schema: Schema, model: SemanticModel): IndexedTable[] {
  const described = new Map(model.tables.map((table) => [table.name, table]));
  const named = new Map<string, (Metric | Dimension)[]>();
  for (const each of [...model.metrics, ...model.dimensions]) {
    for (const table of tablesUsedByField(each)) addToGroup(named, table, each);
  }
  let next = 0;
  return schema.tables.map((table) => {
    const indexedTable = {
      table,
      tableModel: described.get(table.name),
      fields: named.get(table.name) ?? [],
      firstEntry: next,
    };
    next += countIndexEntries(indexedTable);
    return indexedTable;
  });
}

export function countIndexEntries({ table, fields }: IndexedTable): number {
  return 1 + table.columns.length + fields.length;
}

/** The labels of each of the table's index entries, in order. */
export function tableEntryLabels({ table, tableModel, fields }: IndexedTable): WeightedLabel[][] {
  const { family, own } = splitTableName(table);
  return [
    [
      ...toLabels([own, ...(tableModel?.names ?? [])], weights.table),
      ...toLabels([table.comment, tableModel?.description], weights.tableComment),
      ...toLabels([family], weights.family),
    ],
    ...table.columns.map(({ name, comment }) => {
      const column = tableModel?.columns.find((each) => each.name === name);
      if (column === undefined && comment === undefined) return [[name, weights.column] as const];
      return [
        ...toLabels([name, ...(column?.names ?? [])], weights.column),
        ...toLabels([comment, column?.description], weights.columnComment),
      ];
    }),
    ...fields.map(fieldLabels),
  ];
}

export function fieldLabels(named: Metric | Dimension): WeightedLabel[] {
  return [
    ...toLabels([named.name, ...named.names], weights.named),
    ...toLabels([named.description], weights.description),
    ...toLabels('values' in named ? Object.entries(named.values).flat(2) : [], weights.column),
  ];
}

/**
 * Splits a name into its family and the rest. Tables of one family share a schema, or a prefix as in `stripe__charges`.
 */
export function splitTableName({ name, path }: Table): { family: string; own: string } {
  const cut = path[1].lastIndexOf('__');
  const own = cut > 0 && cut + 2 < path[1].length ? path[1].slice(cut + 2) : path[1];
  return { family: name.slice(0, -own.length), own };
}

export function tablesUsedByField(named: NamedDefinition & { readonly table?: string }): string[] {
  return [...new Set([...(named.table ? [named.table] : []), ...named.reads.map(({ table }) => table)])];
}

function toLabels(texts: readonly (string | undefined)[], weight: number): WeightedLabel[] {
  return texts.flatMap((text) => (text ? [[text.slice(0, maxLabelLength), weight] as const] : []));
}

/** A table as it is embedded: names and descriptions only, so that no stored value goes to the embedder. */
export function tableEmbeddingText({ table, tableModel, fields }: IndexedTable): { name: string; text: string } {
  const about = [
    ...(tableModel?.names ?? []),
    table.comment,
    tableModel?.description,
    ...fields.flatMap(({ names }) => names),
  ];
  const columns = table.columns.map(({ name, comment }) => (comment ? `${name} (${comment.slice(0, 40)})` : name));
  const text = `${[table.name, ...about.filter(Boolean)].join(', ')}: ${columns.join(', ')}`.replace(/_+/g, ' ');
  return { name: table.name, text };
}
