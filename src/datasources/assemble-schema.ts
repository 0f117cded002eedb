import { addToGroup } from '../base/group-by.js';
import type { Cell, ValueType } from '../sql/result.js';
import type { Column, ForeignKey, Schema, Table } from '../sql/schema.js';
import type { RawRows, ReadRows } from './sessions/engine.js';
import { nativeTypeToValueType } from './values.js';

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
  /** schema, table, generated column (null for a view), and the SQL that defines it */
  readonly definitions: string;
}

export type CatalogRows = Readonly<Record<keyof CatalogQueries, RawRows>>;

interface TableBuilder {
  table: Omit<Table, 'columns' | 'primaryKey' | 'uniqueKeys' | 'foreignKeys'>;
  readonly columns: Column[];
  readonly keys: Map<string, (readonly Cell[])[]>;
}

type FindTableBuilder = (schema: Cell | undefined, table: Cell | undefined) => TableBuilder | undefined;

export async function assembleSchema(
  defaultSchema: string,
  queries: CatalogQueries,
  read: ReadRows,
  typeOf?: (nativeType: string) => ValueType,
): Promise<Schema> {
  // The queries run in sequence, because on a small database a second connection costs more time than it saves.
  const rows = {
    tables: await read(queries.tables),
    columns: await read(queries.columns),
    keys: await read(queries.keys),
    definitions: await read(queries.definitions),
  };
  return buildSchema(defaultSchema, rows, typeOf);
}

export function buildSchema(
  defaultSchema: string,
  rows: CatalogRows,
  typeOf: (nativeType: string) => ValueType = nativeTypeToValueType,
): Schema {
  const builders = rows.tables.map((row) => createTableBuilder(row, defaultSchema));
  const find = createTableFinder(builders);
  const types = new Map<string, ValueType>();
  for (const [schema, table, name, native, nullable, comment, base] of rows.columns) {
    const nativeType = (native ?? '').toLowerCase();
    const type = types.get(nativeType) ?? typeOf(base ?? nativeType);
    types.set(nativeType, type);
    const column = { name: name ?? '', type, nativeType, nullable: nullable === '1', ...(comment && { comment }) };
    find(schema, table)?.columns.push(column);
  }
  for (const row of rows.keys) {
    const keys = find(row[0], row[1])?.keys;
    const id = `${row[3]}${row[2]}`;
    if (keys) addToGroup(keys, id, row);
  }
  for (const [schema, table, column, sql] of rows.definitions) {
    const builder = find(schema, table);
    if (!builder || !sql) continue;
    const { generated = [] } = builder.table;
    builder.table = {
      ...builder.table,
      ...(column ? { generated: [...generated, { column, sql }] } : { definition: sql }),
    };
  }
  const tables = builders.filter((builder) => builder.columns.length > 0).map((builder) => buildTable(builder, find));
  return { defaultSchema, tables: tables.sort((a, b) => (a.name < b.name ? -1 : 1)) };
}

function createTableBuilder([schema, table, view, comment]: readonly Cell[], defaultSchema: string): TableBuilder {
  const path = [schema ?? '', table ?? ''] as const;
  const name = schema === defaultSchema ? path[1] : path.join('.');
  const kind = view === '1' ? 'view' : 'table';
  return { table: { name, path, kind, ...(comment && { comment }) }, columns: [], keys: new Map() };
}

/** SQLite and MySQL keep a foreign key's names in whatever case they were typed. */
function createTableFinder(builders: readonly TableBuilder[]): FindTableBuilder {
  const exact = new Map(builders.map((builder) => [builder.table.path.join('\0'), builder]));
  const folded = new Map([...exact].map(([key, builder]) => [key.toLowerCase(), builder]));
  return (schema, table) => exact.get(`${schema}\0${table}`) ?? folded.get(`${schema}\0${table}`.toLowerCase());
}

function buildTable(builder: TableBuilder, find: FindTableBuilder): Table {
  const primaryKey = primaryKeyOf(builder);
  const unique = keyRows(builder, 'u').flatMap((rows) => {
    const columns = keyColumnNames(builder, rows, 4);
    return columns ? [[columns.join('\0'), columns] as const] : [];
  });
  return {
    ...builder.table,
    columns: builder.columns,
    primaryKey,
    uniqueKeys: [...new Map(unique.filter(([id]) => id !== primaryKey.join('\0'))).values()],
    foreignKeys: keyRows(builder, 'f').flatMap((rows) => buildForeignKey(builder, rows, find) ?? []),
  };
}

/** Skips a foreign key whose target is missing or not visible to the database account. */
function buildForeignKey(builder: TableBuilder, rows: RawRows, find: FindTableBuilder): ForeignKey | undefined {
  const target = find(rows[0]?.[5], rows[0]?.[6]);
  if (!target) return undefined;
  const columns = keyColumnNames(builder, rows, 4);
  const references = rows[0]?.[7] === null ? primaryKeyOf(target) : keyColumnNames(target, rows, 7);
  return columns && references?.length === columns.length
    ? { columns, table: target.table.name, references }
    : undefined;
}

function primaryKeyOf(builder: TableBuilder): readonly string[] {
  return keyColumnNames(builder, keyRows(builder, 'p')[0] ?? [], 4) ?? [];
}

function keyRows(builder: TableBuilder, kind: 'p' | 'u' | 'f'): RawRows[] {
  return [...builder.keys].filter(([id]) => id.startsWith(kind)).map(([, rows]) => rows);
}

/**
 * The column names at `position` in the rows, in the table's own spelling. Undefined if the table lacks one of them.
 */
function keyColumnNames({ columns }: TableBuilder, rows: RawRows, position: number): string[] | undefined {
  const names = rows.map((row) => {
    const name = row[position];
    const exact = columns.find((column) => column.name === name);
    return (exact ?? columns.find((column) => column.name.toLowerCase() === name?.toLowerCase()))?.name;
  });
  return names.every((name) => name !== undefined) ? names : undefined;
}
