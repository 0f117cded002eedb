import {
  type ShopColumnDefinition,
  type ShopData,
  type ShopTableDefinition,
  type ShopTableName,
  shopTables,
} from './tables.js';

type ShopEngineName = 'sqlite' | 'mysql' | 'postgres';

const sqlTypes = {
  integer: 'INTEGER',
  bigint: 'BIGINT',
  money: 'DECIMAL(12,2)',
  text: 'VARCHAR(64)',
  datetime: 'DATETIME',
};

/** In SQLite only an INTEGER primary key becomes the row id, and INTEGER holds 64 bits. */
const typeOverrides: Record<ShopEngineName, Partial<typeof sqlTypes>> = {
  sqlite: { bigint: 'INTEGER' },
  mysql: {},
  postgres: { datetime: 'TIMESTAMP' },
};

/** Keeps each statement well under MySQL's smallest default packet, 4 MB. */
const rowsPerInsert = 5000;

export function createShopTableSql(name: ShopTableName, engine: ShopEngineName): string {
  const table: ShopTableDefinition = shopTables[name];
  const comment = (text: string): string => (engine === 'mysql' ? ` COMMENT ${quote(text)}` : '');
  const columns = Object.entries(table.columns).map(([column, design]) => {
    const type = typeOverrides[engine][design.type] ?? sqlTypes[design.type];
    return `${column} ${type} NOT NULL${column === 'id' ? ' PRIMARY KEY' : ''}${comment(design.comment)}`;
  });
  const keys = engine === 'postgres' ? [] : foreignKeys(table);
  const options = engine === 'mysql' ? ` CHARACTER SET utf8mb4${comment(table.comment)}` : '';
  return `CREATE TABLE ${name} (\n  ${[...columns, ...keys].join(',\n  ')}\n)${options}`;
}

/** Everything after CREATE TABLE. Indexes come after the rows, which is faster, and so do PostgreSQL's foreign keys. */
export function* fillShopTableStatements(
  name: ShopTableName,
  shop: ShopData,
  engine: ShopEngineName,
): Generator<string> {
  const table: ShopTableDefinition = shopTables[name];
  const columns = Object.entries(table.columns);
  const rows: readonly Readonly<Record<string, string | number>>[] = shop[name];
  for (let start = 0; start < rows.length; start += rowsPerInsert) {
    const values = rows
      .slice(start, start + rowsPerInsert)
      .map((row) => columns.map(([column, design]) => literal(row[column] ?? '', design)).join(','));
    yield `INSERT INTO ${name} VALUES (${values.join('),(')})`;
  }
  for (const index of table.indexes ?? []) yield `CREATE INDEX ${name}_${index[0]} ON ${name} (${index.join(', ')})`;
  if (engine === 'postgres') {
    yield* foreignKeys(table).map((key) => `ALTER TABLE ${name} ADD ${key}`);
    yield `COMMENT ON TABLE ${name} IS ${quote(table.comment)}`;
    yield* columns.map(([column, { comment }]) => `COMMENT ON COLUMN ${name}.${column} IS ${quote(comment)}`);
  }
  yield engine === 'mysql' ? `ANALYZE TABLE ${name}` : `ANALYZE ${name}`;
}

function foreignKeys(table: ShopTableDefinition): string[] {
  return Object.entries(table.columns).flatMap(([column, { references }]) =>
    references ? `FOREIGN KEY (${column}) REFERENCES ${references} (id)` : [],
  );
}

function literal(value: string | number, { type }: ShopColumnDefinition): string | number {
  if (typeof value === 'string') return quote(value);
  return type === 'money' ? value / 100 : value;
}

/** No escaping is needed: all text comes from the generator and has no quote or backslash. */
function quote(text: string): string {
  return `'${text}'`;
}
