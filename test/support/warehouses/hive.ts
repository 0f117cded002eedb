import { parseServerUrl } from '../../../src/datasources/connection/server-url.js';
import { hiveDialect } from '../../../src/datasources/hive/dialect.js';
import type { HiveSession } from '../../../src/datasources/hive/session.js';
import { noResultLimits } from '../../../src/datasources/sessions/result-collector.js';
import { mapType, type Warehouse } from './warehouse.js';

const { quoteName, quoteText } = hiveDialect;

const types = {
  ...Object.fromEntries(
    ['tinyint', 'smallint', 'integer', 'bigint', 'float', 'double', 'boolean', 'date', 'timestamp'].map((type) => [
      type,
      type,
    ]),
  ),
  decimal: 'decimal$1',
  varchar: 'string',
  json: 'string',
  blob: 'binary',
  'timestamp with time zone': 'timestamp',
};

/** One session serves all statements, since opening one takes longer than most of them. */
let opened: Promise<HiveSession> | undefined;

export const hive: Warehouse = {
  dialect: hiveDialect,
  reusesDatabases: true,
  async execute(url, sql) {
    const { HiveSession } = await import('../../../src/datasources/hive/session.js');
    const { database, ...server } = parseServerUrl(`${url}?sslmode=disable`);
    opened = Promise.resolve(opened ?? HiveSession.connect({ ...server, database: '' }, 'UTC'));
    const done = opened.then(async (session) => {
      for (const text of [`USE ${database || 'default'}`, sql])
        await session.run({ text, limits: noResultLimits, timeoutMs: 60_000 });
    });
    const session = opened;
    opened = done.then(
      () => session,
      () => session,
    );
    await done;
  },
  copyName: (name) => (/^\w+$/.test(name) ? name : `t${Buffer.from(name).toString('hex')}`),
  createSchema: (name) => `CREATE DATABASE ${name}`,
  dropSchema: (name) => `DROP DATABASE ${name} CASCADE`,
  // One JSON text plans far faster than a long list of VALUES.
  copyTable({ name, columns, comment }, rows, timezone) {
    const definitions = columns.map(
      (column) => `${quoteName(column.name)} ${mapType(column, types)} COMMENT ${quoteText(column.comment ?? '')}`,
    );
    const cells = columns.map((column, at) => {
      const type = mapType(column, types);
      if (type === 'binary') return `unhex(substr(r[${at}], 3))`;
      return `CAST(${type === 'timestamp' ? `r[${at}] || ' ${timezone}'` : `r[${at}]`} AS ${type})`;
    });
    const list = `(SELECT explode(from_json(${quoteText(JSON.stringify(rows))}, 'array<array<string>>')) AS r)`;
    return [
      `CREATE TABLE ${quoteName(name)} (${definitions}) USING parquet COMMENT ${quoteText(comment ?? '')}`,
      ...(rows.length > 0 ? [`INSERT INTO ${quoteName(name)} SELECT ${cells} FROM ${list}`] : []),
    ];
  },
};
