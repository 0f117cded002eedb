import { trinoDialect } from '../../../src/datasources/trino/dialect.js';
import { mapType, type Warehouse } from './warehouse.js';

const { quoteName, quoteText } = trinoDialect;

const types = {
  ...Object.fromEntries(
    ['tinyint', 'smallint', 'integer', 'bigint', 'double', 'boolean', 'varchar', 'date'].map((type) => [type, type]),
  ),
  decimal: 'decimal$1',
  float: 'real',
  json: 'varchar',
  blob: 'varbinary',
  timestamp: 'timestamp(6)',
  'timestamp with time zone': 'timestamp(6) with time zone',
};

export const trino: Warehouse = {
  dialect: trinoDialect,
  reusesDatabases: true,
  async execute(url, sql) {
    const { host, pathname } = new URL(url);
    const [, catalog, schema = 'default'] = pathname.split('/');
    const headers = { 'X-Trino-User': 'test', 'X-Trino-Catalog': catalog, 'X-Trino-Schema': schema };
    let page = await (await fetch(`http://${host}/v1/statement`, { method: 'POST', headers, body: sql })).json();
    while (page.nextUri) page = await (await fetch(page.nextUri, { headers })).json();
    if (page.error) throw new Error(page.error.message);
  },
  createSchema: (name) => `CREATE SCHEMA ${name}`,
  dropSchema: (name) => `DROP SCHEMA ${name} CASCADE`,
  // One array of text plans far faster than a long list of VALUES.
  copyTable({ name, columns, comment }, rows, timezone) {
    const cells = columns.map((column, at) => {
      const [text, type] = [`r[${at + 1}]`, mapType(column, types)];
      const zoned = `CAST(${text} || ' ${timezone}' AS ${type}) AT TIME ZONE 'UTC'`;
      const value =
        type === 'varbinary'
          ? `from_hex(substr(${text}, 3))`
          : type.endsWith('zone')
            ? zoned
            : `CAST(${text} AS ${type})`;
      return `${value} AS ${quoteName(column.name)}`;
    });
    const list = (some) =>
      `UNNEST(CAST(json_parse(${quoteText(JSON.stringify(some))}) AS array(array(varchar)))) t (r)`;
    const batches = Array.from({ length: Math.ceil(rows.length / 5000) }, (_, at) =>
      rows.slice(at * 5000, (at + 1) * 5000),
    );
    const [first = [], ...rest] = batches;
    return [
      `CREATE TABLE ${quoteName(name)} ${comment ? `COMMENT ${quoteText(comment)}` : ''} AS SELECT ${cells} FROM ${list(first)}`,
      ...rest.map((some) => `INSERT INTO ${quoteName(name)} SELECT ${cells} FROM ${list(some)}`),
      ...columns.flatMap((column) =>
        column.comment
          ? `COMMENT ON COLUMN ${quoteName(name)}.${quoteName(column.name)} IS ${quoteText(column.comment)}`
          : [],
      ),
    ];
  },
};
