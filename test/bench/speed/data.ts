import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import Database from 'libsql';
import { stringify } from 'yaml';
import { loadShop } from '../../../examples/shop/load.js';
import { packagePath } from '../../../src/base/package-path.js';
import type { Schema } from '../../../src/sql/schema.js';

/** A SQLite file, and the keys of an agent on it. */
export interface Data {
  readonly file: string;
  readonly agent: object;
}

export const scratch = mkdtempSync(join(tmpdir(), 'tabletalk-bench-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));

export const daysAgo = (days: number) => new Date(Date.now() - days * 86_400_000).toISOString().slice(0, 10);

let loading: Promise<void> | undefined;

export async function shop(): Promise<Data> {
  const file = join(scratch, 'shop.db');
  loading ??= loadShop(`sqlite:${file}`, daysAgo(0));
  await loading;
  const agent = { semantic: packagePath('examples/shop/shop.yaml'), knowledge: packagePath('examples/shop/knowledge') };
  return { file, agent };
}

let asked = 0;

/** About a month of the shop, and another each time: a chart that was drawn before would not be drawn again. */
export function freshQuestion() {
  const [last, length] = [2 + (asked % 300), 27 + Math.floor(asked / 300)];
  asked++;
  return `revenue by region from ${daysAgo(last + length)} to ${daysAgo(last)}`;
}

const parcelModel = {
  tables: { parcels: { time: 'sent_on' } },
  metrics: { postage: { names: ['postage'], table: 'parcels', sql: 'sum(fee)' } },
  dimensions: Object.fromEntries(
    ['depot', 'courier', 'speed'].map((name) => [name, { names: [name], table: 'parcels', sql: name }]),
  ),
};

/** Two years of parcels, which nothing in the product was tuned on, beside any number of empty tables. */
export function parcels(rows: number, others: Schema['tables'] = []): Data {
  const folder = mkdtempSync(join(scratch, 'parcels-'));
  const [file, semantic] = [join(folder, 'parcels.db'), join(folder, 'model.yaml')];
  const database = new Database(file);
  database.exec(`BEGIN;
    CREATE TABLE parcels (id INTEGER PRIMARY KEY, sent_on DATE, depot TEXT, courier TEXT, speed TEXT, fee DECIMAL(8,2));
    WITH RECURSIVE n (i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i + 1 < ${rows})
    INSERT INTO parcels SELECT i, date('${daysAgo(730)}', (i * 730 / ${rows}) || ' days'), 'Depot ' || (i * 31 % 11),
      'Courier ' || (i * 17 % 37), iif(i % 3, 'Standard', 'Express'), 4 + (i * 7919 % 1009) / 100.0 FROM n;
    CREATE INDEX parcels_by_day ON parcels (sent_on)`);
  // Each CREATE reads the whole catalog, which is therefore kept empty until the end.
  database.exec('PRAGMA writable_schema = ON; CREATE TEMP TABLE aside AS SELECT * FROM main.sqlite_schema WHERE 0');
  for (const { name, columns, foreignKeys } of others) {
    database.exec('INSERT INTO aside SELECT * FROM main.sqlite_schema; DELETE FROM main.sqlite_schema');
    const keys = foreignKeys.map((key) => `FOREIGN KEY (${key.columns}) REFERENCES ${key.table} (id)`);
    const declared = columns.map((column) => `${column.name} ${column.nativeType}`);
    database.exec(`CREATE TABLE ${name} (${[...declared, 'PRIMARY KEY (id)', ...keys]})`);
  }
  database.exec('INSERT INTO main.sqlite_schema SELECT * FROM aside; COMMIT');
  database.close();
  writeFileSync(semantic, stringify(parcelModel));
  return { file, agent: { semantic } };
}
