import type { TestEngineName } from '../support/databases.js';

type ColumnType = 'integer' | 'bigint' | 'decimal' | 'text' | 'date' | 'datetime';
type Value = string | number | null;

export interface WarehouseTable {
  readonly comment?: string;
  readonly columns: Readonly<Record<string, readonly [type: ColumnType, comment?: string]>>;
  /** Left out, the table has no primary key. No table has foreign keys, as in most warehouses. */
  readonly key?: readonly string[];
  readonly indexes?: readonly (readonly string[])[];
  /** In the order of the columns. */
  readonly rows: readonly (readonly Value[])[];
}

export type Warehouse = Readonly<Record<string, WarehouseTable>>;

/** A change that was put into the data on purpose, which "why" should find. */
export interface PlantedCause {
  readonly question: string;
  /** By their keys in the semantic model. */
  readonly metric: string;
  readonly dimension: string;
  /** As it is stored. */
  readonly value: string;
}

export interface Company {
  /** The moment at which its questions are asked. */
  readonly now: string;
  readonly timezone: string;
  /** The same rows at every call. */
  generate(): Warehouse;
  readonly causes: readonly PlantedCause[];
}

const rowsPerInsert = 2000;

/** The statements that create and fill a warehouse. */
export function warehouseSql(warehouse: Warehouse, engine: TestEngineName): string {
  return Object.entries(warehouse)
    .flatMap(([name, table]) => [
      createTableSql(name, table, engine),
      ...insertSql(name, table),
      ...indexSql(name, table),
    ])
    .join(';\n');
}

function createTableSql(name: string, { comment, columns, key }: WarehouseTable, engine: TestEngineName) {
  const types = {
    decimal: 'DECIMAL(18,4)',
    text: 'VARCHAR(120)',
    datetime: engine === 'postgres' ? 'TIMESTAMP' : 'DATETIME',
  };
  const inline = (text?: string) => (text && engine === 'mysql' ? ` COMMENT ${literal(text)}` : '');
  const parts = Object.entries(columns).map(
    ([column, [type, about]]) => `${column} ${types[type] ?? type}${inline(about)}`,
  );
  if (key) parts.push(`PRIMARY KEY (${key.join(', ')})`);
  const comments = [
    [`TABLE ${name}`, comment],
    ...Object.entries(columns).map(([column, [, about]]) => [`COLUMN ${name}.${column}`, about]),
  ]
    .filter(([, about]) => about && (engine === 'postgres' || engine === 'duckdb'))
    .map(([what, about]) => `COMMENT ON ${what} IS ${literal(about)}`);
  return [`CREATE TABLE ${name} (${parts.join(', ')})${inline(comment)}`, ...comments].join(';\n');
}

function* insertSql(name: string, { rows }: WarehouseTable) {
  for (let from = 0; from < rows.length; from += rowsPerInsert) {
    const values = rows.slice(from, from + rowsPerInsert).map((row) => `(${row.map(literal).join(',')})`);
    yield `INSERT INTO ${name} VALUES ${values.join(',')}`;
  }
}

function indexSql(name: string, { indexes = [] }: WarehouseTable) {
  return indexes.map((columns, at) => `CREATE INDEX ${name}_${at} ON ${name} (${columns.join(', ')})`);
}

function literal(value: Value) {
  return typeof value === 'string' ? `'${value.replaceAll("'", "''")}'` : String(value ?? 'NULL');
}
