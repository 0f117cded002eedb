import { mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'libsql';
import { stringify } from 'yaml';
import { daysAgo, scratch } from './data.js';

const model = {
  tables: {
    rentals: { names: ['rentals'], time: 'started_on', details: ['id', 'started_on', 'bike', 'fee'] },
    quotas: { time: 'month', covers: 'month' },
  },
  metrics: {
    takings: { table: 'rentals', sql: 'sum(fee)', target: 'quota' },
    rides: { table: 'rentals', sql: 'count(*)' },
    riders: { table: 'rentals', sql: 'count(distinct rider_id)' },
    typical_fee: { names: ['typical fee'], table: 'rentals', sql: 'median(fee)' },
    out: { names: ['bikes out'], table: 'rentals', sql: 'count(*)', between: ['started_on', 'returned_on'] },
    quota: { table: 'quotas', sql: 'sum(amount)' },
  },
  dimensions: { town: { table: 'towns', sql: 'name' }, bike: { table: 'rentals', sql: 'bike' } },
  overviews: { business: { metrics: ['takings', 'rides', 'riders'], by: ['town'] } },
  funnels: {
    upgrade: {
      who: 'rider_id',
      within: '30d',
      steps: ['City', 'Cargo'].map((bike) => ({
        names: [`${bike} ride`],
        table: 'rentals',
        filter: `bike = '${bike}'`,
      })),
    },
  },
  retention: {
    loyalty: {
      names: ['retention'],
      start: { table: 'rentals', who: 'rider_id' },
      back: { table: 'rentals', who: 'rider_id' },
    },
  },
};

/** Two years of bike rentals, with a definition of each kind. Nothing in the product was tuned on them. */
export function rentals(rows: number) {
  const folder = mkdtempSync(join(scratch, 'rentals-'));
  const [file, semantic] = [join(folder, 'rentals.db'), join(folder, 'model.yaml')];
  const numbers = (count: number) =>
    `WITH RECURSIVE n (i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i + 1 < ${count})`;
  const day = (later: string) => `date('${daysAgo(730)}', (i * 730 / ${rows} + ${later}) || ' days')`;
  const database = new Database(file);
  database.exec(`BEGIN;
    CREATE TABLE towns (id INTEGER PRIMARY KEY, name TEXT);
    CREATE TABLE quotas (month DATE, town_id INTEGER REFERENCES towns (id), amount DECIMAL(12,2));
    CREATE TABLE rentals (id INTEGER PRIMARY KEY, started_on DATE, returned_on DATE, town_id INTEGER REFERENCES towns (id),
      rider_id INTEGER, bike TEXT, status TEXT, fee DECIMAL(8,2), deposit DECIMAL(8,2));
    ${numbers(9)} INSERT INTO towns SELECT i, 'Town ' || char(65 + i) FROM n;
    ${numbers(26)} INSERT INTO quotas SELECT date('${daysAgo(730)}', 'start of month', i || ' months'), id, ${rows / 24} FROM n, towns;
    ${numbers(rows)} INSERT INTO rentals SELECT i, ${day('0')}, ${day('i % 9')}, i * 31 % 9, i / 23 + i * 7919 % ${rows / 100},
      iif(i % 7 < 5, 'City', 'Cargo'), iif(i % 13, 'paid', 'void'), 4 + (i * 7919 % 1009) / 100.0, 20 * (i % 3) FROM n;
    CREATE INDEX rentals_by_day ON rentals (started_on); COMMIT`);
  const paidIn = database.prepare(
    "SELECT printf('%.2f', sum(fee)) FROM rentals WHERE status = 'paid' AND started_on LIKE ?",
  );
  const month = daysAgo(90).slice(0, 7);
  const [[figure]] = paidIn.raw().all(`${month}%`) as string[][];
  database.close();
  writeFileSync(semantic, stringify(model));
  return { file, agent: { semantic }, trusted: [month, figure] };
}
