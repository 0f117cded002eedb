import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { packagePath } from '../../src/base/package-path.js';
import { diagnoseEmptyResult, isEmptyResult, type ProbeContext } from '../../src/checks/diagnose-empty-result.js';
import { checkMetricFilters } from '../../src/checks/values/check-filters.js';
import { loadTestAgentData, type TestAgentData, testCalendar } from '../support/agent-data.js';
import { selectFromQuery, type TestDatabase, testEngines } from '../support/databases.js';
import { storeSql } from './store.js';

const modelFile = packagePath('test/checks/store.yaml');
const month = (number) => ({ start: `2025-0${number}-01`, end: `2025-0${number + 1}-01` });
const only = (field, ...values) => ({ field, op: 'in', values });

for (const engine of testEngines) {
  describe.skipIf(engine.missing)(`probes on ${engine.name}`, () => {
    let database: TestDatabase;
    let context: TestAgentData & ProbeContext;
    beforeAll(async () => {
      database = await engine.create(storeSql(engine.name));
      context = {
        ...(await loadTestAgentData(database, modelFile)),
        calendar: testCalendar('2025-06-10'),
        dataTimezone: 'UTC',
      };
    });
    afterAll(() => database?.drop());

    it('maps synonyms and slips of case, and reports the rest', async () => {
      const query = { metrics: ['revenue'], filters: [only('country', 'united states', 'GERMANY', 'Austria')] };
      const checked = await checkMetricFilters(query, { model: context.reader.model, values: context.values });
      expect(checked.query.filters).toEqual([only('country', 'USA', 'Germany', 'Austria')]);
      expect(checked.findings).toMatchObject([{ value: 'Austria', near: 'Australia', certain: false }]);
    });

    it('takes a row of NULLs and zeros for empty', async () => {
      expect(isEmptyResult(await database.raw('SELECT sum(total), count(*) FROM orders WHERE id = 9'))).toBe(true);
      expect(isEmptyResult(await database.raw('SELECT sum(total), count(*) FROM orders'))).toBe(false);
    });

    it('finds what emptied a metric query', async () => {
      const filters = [only('country', 'Australia'), only('status', 'paid')];
      expect(await diagnoseEmptyResult({ metrics: ['revenue'], period: month(3), filters }, context)).toMatchObject({
        finding: { kind: 'emptied_by_filter', filter: 'country' },
        widened: { period: month(3), filters: [filters[1]] },
      });
      const early = await diagnoseEmptyResult(
        { metrics: ['orders'], period: month(1), filters: [filters[1]] },
        context,
      );
      expect(early.finding.kind).toBe('emptied_by_period');
      expect(early.widened).toEqual({ metrics: ['orders'], filters: [filters[1]] });
      expect(await diagnoseEmptyResult({ metrics: ['orders'], period: month(1), filters }, context)).toBeUndefined();
    });

    it('blames a threshold on a metric before the period, where removing either gives rows', async () => {
      const filters = [only('country', 'USA'), { field: 'revenue', op: '>', values: [25] }];
      const query = { metrics: ['revenue'], by: ['country'], period: month(3), filters };
      expect(await diagnoseEmptyResult(query, context)).toMatchObject({
        finding: { kind: 'emptied_by_filter', filter: 'revenue' },
        widened: { period: month(3), filters: [filters[0]] },
        isThreshold: true,
      });
    });

    const select = 'SELECT sum(total) FROM orders o, customers c WHERE';
    it.each([
      [
        `${select} c.country = 'Peru' AND total BETWEEN 1 AND 50 AND c.id = o.customer_id`,
        "c.country = 'Peru'",
        `${select} total BETWEEN 1 AND 50 AND c.id = o.customer_id`,
      ],
      [
        "SELECT count(*) FROM orders WHERE ordered_at >= '2024-01-01' AND status = 'paid' AND ordered_at < '2025-01-01'",
        undefined,
        "SELECT count(*) FROM orders WHERE status = 'paid'",
      ],
      [
        selectFromQuery(engine, 'id', "SELECT * FROM orders WHERE status = 'lost' OR id > 8 AND id < 10"),
        "status = 'lost' OR id > 8 AND id < 10",
        selectFromQuery(engine, 'id', 'SELECT * FROM orders'),
      ],
      [
        'SELECT status FROM orders WHERE id > 0 GROUP BY status HAVING sum(total) > 900 ORDER BY 1',
        'sum(total) > 900',
        'SELECT status FROM orders WHERE id > 0 GROUP BY status ORDER BY 1',
      ],
    ])('finds what emptied %s', async (sql, filter, widened) => {
      const finding = filter ? { kind: 'emptied_by_filter', filter } : { kind: 'emptied_by_period' };
      expect(await diagnoseEmptyResult(sql, context)).toMatchObject({ finding, widened });
    });

    it('does not probe model-written SQL over rows that are open only to metrics', async () => {
      const grants = [
        { who: 'everyone', tables: '*', modelSql: false },
        { who: 'everyone', tables: ['orders'], rows: { orders: "status = 'open'" } },
      ];
      const limited = { ...context, ...(await loadTestAgentData(database, modelFile, { grants })) };
      expect(await diagnoseEmptyResult('SELECT id FROM orders WHERE total > 30 AND id = 7', limited)).toBeUndefined();
    });
  });
}
