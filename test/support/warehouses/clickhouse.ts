import { ClickHouseLogLevel, createClient } from '@clickhouse/client';
import { clickhouseDialect } from '../../../src/datasources/clickhouse/dialect.js';
import { mapType, type Warehouse } from './warehouse.js';

const { quoteName, quoteText } = clickhouseDialect;

const types = {
  tinyint: 'Int8',
  smallint: 'Int16',
  integer: 'Int32',
  bigint: 'Int64',
  decimal: 'Decimal$1',
  float: 'Float32',
  double: 'Float64',
  boolean: 'Bool',
  varchar: 'String',
  json: 'String',
  blob: 'String',
  date: 'Date32',
  timestamp: 'DateTime64(6)',
  'timestamp with time zone': "DateTime64(6, 'America/Denver')",
};

export const clickhouse: Warehouse = {
  dialect: clickhouseDialect,
  async execute(url, query) {
    const client = createClient({
      url: url.replace('clickhouse:', 'http:'),
      request_timeout: 600_000,
      log: { level: ClickHouseLogLevel.OFF },
    });
    await client.command({ query }).finally(() => client.close());
  },
  createSchema: (name) => `CREATE DATABASE ${name}`,
  dropSchema: (name) => `DROP DATABASE ${name} SYNC`,
  copyTable({ name, columns, comment }, rows, timezone) {
    const definitions = columns.map((column) => {
      const type = mapType(column, types);
      return `${quoteName(column.name)} ${column.nullable ? `Nullable(${type})` : type} COMMENT ${quoteText(column.comment ?? '')}`;
    });
    const cell = (text, at) => {
      if (text === null) return 'NULL';
      if (columns[at].type === 'datetime') return `toDateTime64('${text}', 6, '${timezone}')`;
      return columns[at].type === 'boolean' ? text : quoteText(text);
    };
    const values = rows.map((row) => `(${row.map(cell)})`).join();
    return [
      `CREATE TABLE ${quoteName(name)} (${definitions}) ENGINE MergeTree ORDER BY () COMMENT ${quoteText(comment ?? '')}`,
      ...(values ? [`INSERT INTO ${quoteName(name)} VALUES ${values}`] : []),
    ];
  },
};
