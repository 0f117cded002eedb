import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import type { DataReader } from '../../src/access/access.js';
import { findOffsetViews } from '../../src/datasources/mysql/offset-views.js';
import { createTestReader } from '../support/data-reader.js';
import { type TestDatabase, testEngines } from '../support/databases.js';

const engine = testEngines.find(({ name }) => name === 'mysql');

/** In Berlin these are 23:30 on 31 January and 00:30 on 1 July, so either fixed offset puts one in the wrong day. */
const sql = `SET time_zone = '+00:00';
  CREATE TABLE sales (id INT PRIMARY KEY, at TIMESTAMP NULL, shipped TIMESTAMP NULL, due DATE, seconds INT);
  INSERT INTO sales VALUES (1, '2025-01-31 22:30:00', '2025-02-01 00:30:00', '2025-02-05', 1738362600),
    (2, '2025-06-30 22:30:00', '2025-07-01 00:30:00', '2025-07-05', 1751322600);
  CREATE VIEW passed AS SELECT id, at AS paid, due, TIMESTAMPDIFF(HOUR, at, shipped) AS hours FROM sales
    WHERE at IS NOT NULL AND shipped > at AND at < NOW() + INTERVAL 100 YEAR ORDER BY at;
  CREATE VIEW latest AS SELECT id, MAX(at) AS paid FROM sales GROUP BY id;
  CREATE VIEW dated AS SELECT id, at AS paid, DATE(at) AS day, HOUR(at) AS hour, FROM_UNIXTIME(seconds) AS clock FROM sales;
  CREATE VIEW nested AS SELECT id, paid, day AS sold_on FROM dated;
  CREATE VIEW daily AS SELECT DATE(at) AS day, COUNT(*) AS n FROM sales GROUP BY DATE(at);
  CREATE VIEW summer AS SELECT id FROM passed WHERE paid >= '2025-07-01';
  CREATE VIEW over_summer AS SELECT id FROM summer`;

describe.skipIf(engine.missing)('a view over a TIMESTAMP, with no zone tables', () => {
  let database: TestDatabase;
  let reader: DataReader;
  beforeAll(async () => {
    database = await engine.create(sql, { timezone: 'Europe/Berlin' });
    reader = await createTestReader(database);
  });
  afterAll(() => database.drop());

  it.each(['passed', 'latest', 'dated', 'nested'])(
    'is right in summer and winter where %s passes it on',
    async (view) => {
      expect((await reader.read(`SELECT paid FROM ${view} ORDER BY id`)).rows).toEqual([
        ['2025-01-31 23:30:00'],
        ['2025-07-01 00:30:00'],
      ]);
      expect((await reader.read(`SELECT DATE(paid) FROM ${view} ORDER BY id`)).rows).toEqual([
        ['2025-01-31'],
        ['2025-07-01'],
      ]);
    },
  );

  it('reads what does not depend on the zone', async () => {
    expect((await reader.read('SELECT due, hours FROM passed WHERE id = 1')).rows).toEqual([['2025-02-05', '2']]);
  });

  it.each([
    'SELECT day FROM dated',
    'SELECT * FROM dated',
    'SELECT COUNT(*) FROM dated WHERE hour = 0',
    'SELECT clock FROM dated',
    'SELECT sold_on FROM nested',
    'SELECT MAX(n) FROM daily',
    'SELECT COUNT(*) FROM summer',
    'SELECT COUNT(*) FROM over_summer',
  ])('declines %s with the fix', async (query) => {
    await expect(reader.read(query)).rejects.toThrow('mysql_tzinfo_to_sql');
  });

  it('doubts the dates of a view whose definition is hidden', async () => {
    const schema = await database.driver.introspect();
    const tables = schema.tables.map((table) => ({ ...table, definition: undefined }));
    expect(
      findOffsetViews({ ...schema, tables })
        .map(({ view, columns }) => `${view}: ${columns}`)
        .sort(),
    ).toEqual(['daily: day', 'dated: day,clock', 'nested: sold_on']);
  });
});
