import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { findAskerRows } from '../../src/semantic/asker-rows.js';
import { compileMetricQuery } from '../../src/semantic/compiler/compile.js';
import type { MetricQuery } from '../../src/semantic/queries/metric-query.js';
import { buildPeriodRowsSql, readPeriodRows } from '../../src/semantic/read-named-periods.js';
import { type TestDatabase, testEngines } from '../support/databases.js';
import { type Modelled, modelled } from './modelled.js';

const setupSql = `
  CREATE TABLE staff (id INT PRIMARY KEY, name VARCHAR(9), email VARCHAR(30));
  CREATE TABLE deals (staff_id INT, rep VARCHAR(9), rep_id VARCHAR(9), amount INT, phone VARCHAR(20), signed_on DATE);
  CREATE TABLE balances (taken_on DATE, amount INT);
  CREATE TABLE events (name VARCHAR(9), first_day DATE, last_day INT);
  INSERT INTO staff VALUES (1, 'Eve', 'Eve@Example.com'), (2, 'Sam', 'sam@example.com'), (3, 'Sam', NULL);
  INSERT INTO deals VALUES (1, 'Eve', 'U1', 1, '1', '2025-03-01'), (2, 'Sam', 'U2', 20, '1', '2025-03-02'),
    (3, 'Sam', 'U3', 300, '1', '2025-03-11'), (1, 'Eve', 'U1', 4000, '1', '2024-10-02'), (1, 'Eve', 'U1', 50000, '1', '2024-10-25');
  INSERT INTO balances VALUES ('2024-10-05', 1), ('2024-10-30', 2), ('2024-12-29', 3), ('2025-01-02', 4), ('2025-03-11', 9);
  INSERT INTO events VALUES ('Expo', '2024-10-01', 20241003), (NULL, '2024-11-01', 20241103);`;
const model = `
tables:
  deals: { time: signed_on, joins: { staff_id: staff.id }, columns: { phone: { sensitive: true } } }
  balances: { time: taken_on }
metrics:
  signed: { table: deals, sql: sum(amount) }
  balance: { table: balances, sql: sum(amount), overTime: last }
dimensions:
  owner: { table: staff, sql: name, person: email }
  rep: { table: deals, sql: rep, person: rep_id }
periods:
  events: { table: events, name: name, from: first_day, to: last_day }
`;
const march = { start: '2025-03-01', end: '2025-04-01', unit: 'month' } as const;
const october = { start: '2024-10-01', end: '2024-11-01', unit: 'month' } as const;

describe.each(testEngines)('on $name', (engine) => {
  describe.skipIf(engine.missing)('a metric query', () => {
    let database: TestDatabase;
    let [all, masked]: Modelled[] = [];
    beforeAll(async () => {
      database = await engine.create(setupSql);
      all = await modelled(database, model, { grants: [{ who: 'everyone', tables: '*', reveal: '*' }] });
      masked = await modelled(database, model);
    });
    afterAll(() => database?.drop());

    async function signedBy(field: string, reference: string) {
      const dimension = all.reader.model.dimensions.find(({ name }) => name === field);
      const askerRows = new Map([[field, await findAskerRows(dimension, [reference], all.context(), all.reader.read)]]);
      const query: MetricQuery = { metrics: ['signed'], filters: [{ field, op: 'me', values: [] }] };
      const { sql } = compileMetricQuery(query, { ...masked.context(), askerRows });
      return Number((await masked.reader.read(sql)).rows[0]?.[0]);
    }

    it("counts the asker's rows only, or nothing", async () => {
      expect(await signedBy('owner', 'eve@example.com')).toBe(54_001);
      expect(await signedBy('owner', 'sam@example.com')).toBe(20);
      expect(await signedBy('rep', 'U1')).toBe(54_001);
      await expect(signedBy('rep', 'U2')).rejects.toThrow('cannot tell your rows');
      await expect(signedBy('rep', 'u1')).rejects.toThrow('No rep in the data');
      await expect(signedBy('owner', "o'hara@example.com")).rejects.toThrow('No owner in the data');
    });

    it.each<[MetricQuery, number[]]>([
      [{ metrics: ['balance'], compare: 'year_start' }, [9, 3]],
      [{ metrics: ['balance'], period: march, compare: october }, [9, 2]],
      // March is in progress, so October is counted as far.
      [{ metrics: ['signed'], period: march, compare: october }, [321, 4000]],
      [{ metrics: ['signed'], period: march, compare: { start: '2024-10-01', end: '2025-01-01' } }, [321, 54_000]],
    ])('compares %j', async (query, expected) => expect((await masked.rows(query))[0]?.slice(0, 2)).toEqual(expected));

    it.each<[Partial<MetricQuery>, string]>([
      [{ by: ['hour'] }, 'not recorded by time of day'],
      [{ metrics: ['balance'], by: ['weekday'] }, 'cannot be split by weekday'],
      [{ metrics: ['balance'], timeColumn: 'deals.signed_on' }, 'cannot be counted by'],
      [{ by: ['owner'], bands: { field: 'owner' } }, 'not a number'],
      [{ by: ['deals.phone'] }, 'no metric or dimension'],
      [{ filters: [{ field: 'deals.phone', op: 'contains', values: ['1'] }] }, 'no metric or dimension'],
      [{ filters: [{ field: 'owner', op: 'contains', values: [' '] }] }, 'needs a value'],
      [{ filters: [{ field: 'weekday', op: 'in', values: [0] }] }, 'no value of weekday'],
      [{ filters: [{ field: 'owner', op: 'me', values: [] }] }, 'No owner in the data'],
      [{ period: { start: '2025-01-01', end: '2026-01-01' }, compare: 'year_start' }, 'a later part of the year'],
    ])('declines %j', (query, reason) => expect(masked.ask({ metrics: ['signed'], ...query })).rejects.toThrow(reason));

    it('reads periods from a table', async () => {
      const [events] = all.reader.model.periods;
      expect(readPeriodRows(events, await all.reader.read(buildPeriodRowsSql(events.rows, all.reader)))).toMatchObject([
        { names: ['Expo'], occurrences: [{ start: '2024-10-01', end: '2024-10-04' }] },
      ]);
    });
  });
});
