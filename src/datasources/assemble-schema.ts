import type { Cell, ValueType } from '../results/result.js';
import type { ReadRows, Rows } from './engine.js';
import type { Column, ForeignKey, Schema, Table } from './schema.js';
import { valueTypeOf } from './values.js';

/** Bulk queries over an engine's catalog. Flags are 1 or 0. */
export interface CatalogQueries {
  /** schema, table, is a view, comment */
  readonly tables: string;
  /** schema, table, column, native type, is nullable, comment, and the base type if the native one is an alias */
  readonly columns: string;
  /**
   * schema, table, key id, `p`rimary or `u`nique or `f`oreign, column (null for an expression), and for a foreign key
   * the schema, table and column (null for the primary key's) that it points at; one row a column, in the key's order
   */
  readonly keys: string;
}

interface Draft {
  readonly table: Omit<Table, 'columns' | 'primaryKey' | 'uniqueKeys' | 'foreignKeys'>;
  readonly columns: Column[];
  readonly keys: Map<string, (readonly Cell[])[]>;
}

type Find = (schema: Cell | undefined, table: Cell | undefined) => Draft | undefined;

export async function assembleSchema(
  defaultSchema: string,
  queries: CatalogQueries,
  read: ReadRows,
  typeOf: (nativeType: string) => ValueType = valueTypeOf,
): Promise<Schema> {
  // One after another: on a small database, a second connection costs more than it saves.
  const drafts = (await read(queries.tables)).map((row) => draftOf(row, defaultSchema));
  const find = finder(drafts);
  const types = new Map<string, ValueType>();
  for (const [schema, table, name, native, nullable, comment, base] of await read(queries.columns)) {
    const nativeType = (native ?? '').toLowerCase();
    const type = types.get(nativeType) ?? typeOf(base ?? nativeType);
    types.set(nativeType, type);
    const column = { name: name ?? '', type, nativeType, nullable: nullable === '1', ...(comment && { comment }) };
    find(schema, table)?.columns.push(column);
  }
  for (const row of await read(queries.keys)) {
    const keys = find(row[0], row[1])?.keys;
    const id = `${row[3]}${row[2]}`;
    keys?.set(id, [...(keys.get(id) ?? []), row]);
  }
  const tables = drafts.filter((draft) => draft.columns.length > 0).map((draft) => tableOf(draft, find));
  return { defaultSchema, tables: tables.sort((a, b) => (a.name < b.name ? -1 : 1)) };
}

function draftOf([schema, table, view, comment]: readonly Cell[], defaultSchema: string): Draft {
  const path = [schema ?? '', table ?? ''] as const;
  const name = schema === defaultSchema ? path[1] : path.join('.');
  const kind = view === '1' ? 'view' : 'table';
  return { table: { name, path, kind, ...(comment && { comment }) }, columns: [], keys: new Map() };
}

/** SQLite and MySQL keep a foreign key's names in whatever case they were typed. */
function finder(drafts: readonly Draft[]): Find {
  const exact = new Map(drafts.map((draft) => [draft.table.path.join('\0'), draft]));
  const folded = new Map([...exact].map(([key, draft]) => [key.toLowerCase(), draft]));
  return (schema, table) => exact.get(`${schema}\0${table}`) ?? folded.get(`${schema}\0${table}`.toLowerCase());
}

function tableOf(draft: Draft, find: Find): Table {
  const primaryKey = primaryKeyOf(draft);
  const unique = keysOf(draft, 'u').flatMap((rows) => {
    const columns = columnsOf(draft, rows, 4);
    return columns ? [[columns.join('\0'), columns] as const] : [];
  });
  return {
    ...draft.table,
    columns: draft.columns,
    primaryKey,
    uniqueKeys: [...new Map(unique.filter(([id]) => id !== primaryKey.join('\0'))).values()],
    foreignKeys: keysOf(draft, 'f').flatMap((rows) => foreignKeyOf(draft, rows, find) ?? []),
  };
}

/** A key that points at something missing, or out of the account's sight, is no join. */
function foreignKeyOf(draft: Draft, rows: Rows, find: Find): ForeignKey | undefined {
  const target = find(rows[0]?.[5], rows[0]?.[6]);
  if (!target) return undefined;
  const columns = columnsOf(draft, rows, 4);
  const references = rows[0]?.[7] === null ? primaryKeyOf(target) : columnsOf(target, rows, 7);
  return columns && references?.length === columns.length
    ? { columns, table: target.table.name, references }
    : undefined;
}

function primaryKeyOf(draft: Draft): readonly string[] {
  return columnsOf(draft, keysOf(draft, 'p')[0] ?? [], 4) ?? [];
}

function keysOf(draft: Draft, kind: 'p' | 'u' | 'f'): Rows[] {
  return [...draft.keys].filter(([id]) => id.startsWith(kind)).map(([, rows]) => rows);
}

/** The columns that the rows name at `position`, as the table spells them, if it has them all. */
function columnsOf({ columns }: Draft, rows: Rows, position: number): string[] | undefined {
  const names = rows.map((row) => {
    const name = row[position];
    const exact = columns.find((column) => column.name === name);
    return (exact ?? columns.find((column) => column.name.toLowerCase() === name?.toLowerCase()))?.name;
  });
  return names.every((name) => name !== undefined) ? names : undefined;
}
