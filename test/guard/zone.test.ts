import { Temporal } from 'temporal-polyfill';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import type { DataReader } from '../../src/access/access.js';
import type { Grant } from '../../src/access/grants/grant.js';
import { createTestReader } from '../support/data-reader.js';
import { type TestDatabase, testEngines } from '../support/databases.js';
import { problemOf, sorted } from './fixture.js';

const engine = testEngines.find(({ name }) => name === 'mysql');

/** Either side of midnight in both seasons, and of the start of summer time, in Berlin. */
const instants = [
  '2025-01-31T22:30:00Z',
  '2025-01-31T23:30:00.25Z',
  '2025-06-30T21:30:00Z',
  '2025-06-30T22:30:00Z',
  '2025-03-30T00:59:59Z',
  '2025-03-30T01:00:00Z',
  '2017-12-01T02:30:00Z',
].map((text) => Temporal.Instant.from(text));

/** The same rows twice: `stamps` as instants, and `clocks` as the zone's clock showed them. */
function setup(timezone: string) {
  const rows = (zone: string) =>
    instants.map(
      (at, id) =>
        `(${id}, '${at.toZonedDateTimeISO(zone).toPlainDateTime()}', ${Math.floor(at.epochMilliseconds / 1000)})`,
    );
  return `SET time_zone = '+00:00';
    CREATE TABLE stamps (id INT PRIMARY KEY, at TIMESTAMP(2) NULL, epoch INT, KEY (at));
    CREATE TABLE clocks (id INT PRIMARY KEY, at DATETIME(2) NULL, epoch INT);
    INSERT INTO stamps VALUES ${rows('UTC')}, (99, NULL, NULL);
    INSERT INTO clocks VALUES ${rows(timezone)}, (99, NULL, NULL)`;
}

const shapes = [
  'SELECT * FROM $',
  'SELECT MIN(at), MAX(at), COUNT(at) FROM $',
  'SELECT DATE(at), COUNT(*) FROM $ GROUP BY DATE(at)',
  "SELECT id FROM $ WHERE at >= '2025-02-01' AND at < '2025-07-01'",
  "SELECT id FROM $ t WHERE t.at BETWEEN '2025-07-01' AND '9999-12-31 23:59:59' OR id = 0",
  "SELECT id FROM $ WHERE at = '2025-03-30 03:00:00'",
  "SELECT id FROM $ WHERE at NOT BETWEEN '2025-02-01' AND '2025-06-30 23:59:59'",
  "SELECT id, MAX(at) AS latest FROM $ GROUP BY id HAVING latest >= '2025-07-01' OR latest < '2025-02-01'",
  'WITH t AS (SELECT * FROM $) SELECT id, HOUR(at) FROM t',
  'SELECT * FROM $ UNION ALL SELECT * FROM clocks',
  'SELECT COUNT(*) FROM $ a NATURAL JOIN clocks b',
  'SELECT COUNT(*) FROM $ a JOIN clocks b USING (at)',
  'SELECT id FROM clocks WHERE at IN (SELECT at FROM $)',
  "SELECT c.id, DAY(s.at) FROM clocks c LEFT JOIN $ s ON s.id = c.id AND s.at < '2025-07-01'",
];

describe.skipIf(engine.missing).each(['Europe/Berlin', 'America/Sao_Paulo'])('a TIMESTAMP in %s', (timezone) => {
  let database: TestDatabase;
  let reader: DataReader;
  const readerWith = (rows?: Grant['rows']) =>
    createTestReader(database, { grants: [{ who: 'everyone', tables: ['stamps', 'clocks'], rows }] });
  beforeAll(async () => {
    database = await engine.create(setup(timezone), { timezone });
    reader = await readerWith();
  });
  afterAll(() => database.drop());

  it('reads as the clock showed it, in either season, with or without a row rule', async () => {
    for (const each of [reader, await readerWith({ stamps: 'id >= 0', clocks: 'id >= 0' })])
      for (const shape of shapes) {
        const expected = await database.raw(shape.replace('$', 'clocks'));
        const found = await each.read(shape.replace('$', 'stamps'));
        expect.soft([sorted(found), found.columns], shape).toEqual([sorted(expected), expected.columns]);
      }
  });

  it.each([
    'FROM_UNIXTIME(epoch) = at - INTERVAL MICROSECOND(at) MICROSECOND',
    "FROM_UNIXTIME(epoch, '%d %H') = DATE_FORMAT(at, '%d %H')",
    'FLOOR(UNIX_TIMESTAMP(at)) = epoch',
    'HOUR(FROM_UNIXTIME(UNIX_TIMESTAMP(at) DIV 60 * 60)) = HOUR(at)',
    'HOUR(FROM_UNIXTIME((SELECT MAX(epoch) FROM stamps s WHERE s.id = t.id))) = HOUR(at)',
  ])('agrees with seconds since 1970: %s', async (test) => {
    for (const table of ['stamps', 'clocks']) {
      const { rows } = await reader.read(`SELECT COUNT(*) FROM ${table} t WHERE ${test}`);
      expect(rows).toEqual([[String(instants.length)]]);
    }
  });

  it('counts in a row rule', async () => {
    const rule = "at >= '2025-07-01' OR at < '2025-02-01' AND HOUR(at) IN (0, 23)";
    const ruled = await readerWith({ stamps: rule, clocks: rule });
    expect(sorted(await ruled.read('SELECT id FROM stamps'))).toEqual(
      sorted(await ruled.read('SELECT id FROM clocks')),
    );
  });

  it.each([
    'SELECT * FROM stamps ORDER BY at DESC LIMIT 1',
    'SELECT MIN(at), MAX(at) FROM stamps WHERE at IS NOT NULL',
    'SELECT UNIX_TIMESTAMP(at) FROM stamps WHERE at >= FROM_UNIXTIME(1738364400)',
  ])('is not converted where no offset matters: %s', (sql) => {
    expect(reader.guard(sql, 'free').text).not.toContain('CONVERT_TZ');
  });

  it('keeps its index for a range', async () => {
    const { text } = reader.guard("SELECT DATE(at) FROM stamps WHERE at >= '2017-12-01' AND at < '2017-12-02'", 'free');
    expect(String((await database.raw(`EXPLAIN FORMAT=TRADITIONAL ${text}`)).rows)).toContain('range');
  });

  it('is not given as NULL by CONVERT_TZ with a zone name', async () => {
    const sql = "SELECT CONVERT_TZ(at, 'UTC', 'Asia/Tokyo') FROM clocks WHERE id = 0";
    const refusal = problemOf(() => reader.guard(sql, 'free'))?.message;
    expect(refusal ?? (await reader.read(sql)).rows[0][0]).toMatch(/mysql_tzinfo_to_sql|^2025-/);
  });
});

it.skipIf(engine.missing).each(['Asia/Shanghai', 'America/Sao_Paulo'])(
  'converts nothing in %s, which has no summer time now',
  async (timezone) => {
    const database = await engine.create(setup(timezone), { timezone });
    const { guard } = await createTestReader(database).finally(database.drop);
    expect(guard("SELECT HOUR(at) FROM stamps WHERE at >= '2025-01-01'", 'free').text).not.toContain('(SELECT');
  },
);
