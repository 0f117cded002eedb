import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { listCompiler } from '../../src/semantic/lists/list-compiler.js';
import { listQuerySchema } from '../../src/semantic/lists/list-query.js';
import { type TestDatabase, testEngines } from '../support/databases.js';
import { customers, listShopModel, listShopSql, sales, tags } from './list-shop.js';
import { type Modelled, modelled } from './modelled.js';

const records = sales
  .filter(({ is_deleted }) => !is_deleted)
  .map((sale) => {
    const customer = customers.find(({ id }) => id === sale.customer_id);
    return {
      ...sale,
      amount: sale.amount === null ? null : sale.amount / 100,
      label: sale.status === 1 ? 'paid' : 'cancelled',
      customer: customer?.name ?? null,
      region: customer?.region ?? null,
      tags: tags.filter(({ sale_id }) => sale_id === sale.id).map(({ tag }) => tag),
      time: new Date((sale.paid_at + 8 * 3600) * 1000).toISOString().slice(0, 19).replace('T', ' '),
    };
  });

function passes(row, { field, op, values }) {
  const cells = { status: [row.label], tag: row.tags }[field] ?? [row[field]];
  if (op === 'in' || op === 'not_in') return cells.some((cell) => values.includes(cell)) === (op === 'in');
  const [[cell], [low, high]] = [cells, values];
  const tests = { '>': cell > low, '>=': cell >= low, '<': cell < low, between: cell >= low && cell <= high };
  return cell !== null && tests[op];
}

function naiveList({ period, filters, order, limit, metric }, region?: string) {
  const sign = order?.direction === 'asc' ? 1 : -1;
  const key = order?.by === 'amount' ? 'amount' : 'paid_at';
  const rows = records
    .filter((row) => !period || (row.time >= period.start && row.time < period.end))
    .filter((row) => filters.every((filter) => passes(row, filter)))
    .filter((row) => (!metric || row.status === 2) && (!region || row.region === region))
    .sort(
      (a, b) => Number(a[key] === null) - Number(b[key] === null) || sign * (a[key] - b[key]) || b.paid_at - a.paid_at,
    );
  return {
    totalRows: rows.length,
    rows: rows.slice(0, limit).map((row) => [row.order_no, row.time, row.customer, String(row.status), row.amount]),
  };
}

const sometimes = <T>(arbitrary: fc.Arbitrary<T>) => fc.option(arbitrary, { nil: undefined, freq: 2 });
const june = (day: number) => `2025-06-${String(day).padStart(2, '0')}`;
const filter = fc.oneof(
  fc
    .constantFrom(['status', ['paid', 'cancelled']], ['region', ['east', 'west']], ['tag', ['gift', 'rush']])
    .chain(([field, values]) =>
      fc.record({
        field: fc.constant(field),
        op: fc.constantFrom('in', 'not_in'),
        values: fc.subarray([...values], { minLength: 1 }),
      }),
    ),
  fc
    .tuple(fc.constantFrom('>', '>=', '<', 'between'), fc.constantFrom(0, 500.05, 2000.2, 5000))
    .map(([op, value]) => ({ field: 'amount', op, values: op === 'between' ? [value, 6000.6] : [value] })),
);
const listQuery = fc
  .record({
    table: fc.constant('sales'),
    period: sometimes(
      fc
        .tuple(fc.integer({ min: 1, max: 15 }), fc.integer({ min: 1, max: 15 }))
        .map(([start, days]) => ({ start: june(start), end: june(start + days) })),
    ),
    filters: fc.uniqueArray(filter, { maxLength: 3, selector: ({ field }) => field }),
    order: sometimes(fc.record({ by: fc.constantFrom('amount', 'time'), direction: fc.constantFrom('asc', 'desc') })),
    limit: sometimes(fc.integer({ min: 1, max: 6 })),
    metric: sometimes(fc.constant('cancellations')),
  })
  .filter(({ metric, filters }) => !metric || filters.every(({ field }) => field !== 'status'));

async function list({ context, reader }: Modelled, query: object) {
  const compiled = listCompiler.compile(listQuerySchema.parse(query), context({ timezone: 'Asia/Shanghai' }));
  return compiled.finish(await reader.read(compiled.fetchSql));
}

for (const engine of testEngines) {
  describe.skipIf(engine.missing)(`lists on ${engine.name}`, () => {
    let database: TestDatabase;
    beforeAll(async () => {
      database = await engine.create(listShopSql);
    });
    afterAll(() => database?.drop());

    it.each([undefined, 'east'])('equal a naive calculation, with rows limited to region %s', async (region) => {
      const rules = region && { rows: { clients: `region = '${region}'` } };
      const shop = await modelled(database, listShopModel, { grants: [{ who: 'everyone', tables: '*', ...rules }] });
      await fc.assert(
        fc.asyncProperty(listQuery, async (query) => {
          const { rows, totalRows } = await list(shop, query);
          const read = rows.map(([no, time, customer, status, amount]) => [
            no,
            time,
            customer,
            status,
            amount && Number(amount),
          ]);
          expect({ rows: read, totalRows }).toEqual(naiveList(query, region));
        }),
        { seed: 17, numRuns: engine.runs(50) },
      );
    });

    it('looks up a name with its metrics, masking one column and leaving a secret one out', async () => {
      const filters = [{ field: 'customer', op: 'in', values: ['Acme'] }];
      const period = { start: june(5), end: june(20) };
      const shop = await modelled(database, listShopModel);
      const { columns, rows } = await list(shop, { table: 'clients', filters, period, withMetrics: true });
      const own = records.filter(
        ({ customer, time }) => customer === 'Acme' && time >= period.start && time < period.end,
      );
      const paid = own.filter(({ status }) => status === 1);
      expect(columns.map(({ name }) => name)).toEqual(['name', 'region', 'phone', 'revenue', 'cancellations']);
      expect(rows[0]?.slice(0, 3)).toEqual(['Acme', 'west', '***']);
      expect(Number(rows[0]?.[3])).toBeCloseTo(
        paid.reduce((sum, { amount }) => sum + (amount ?? 0), 0),
        2,
      );
      expect(Number(rows[0]?.[4])).toBe(own.length - paid.length);
    });

    it('refuses to test, sort by or show what is masked, secret or not one for each row', async () => {
      const shop = await modelled(database, listShopModel);
      const codeOf = (query: object) => list(shop, { table: 'clients', ...query }).catch((error) => error.detail.code);
      expect(await codeOf({ filters: [{ field: 'phone', op: 'contains', values: ['138'] }] })).toBe('field_unknown');
      expect(await codeOf({ order: { by: 'phone', direction: 'asc' } })).toBe('field_unknown');
      expect(await codeOf({ columns: ['password'] })).toBe('list_field_unknown');
      expect(await codeOf({ columns: ['sales.amount'] })).toBe('list_field_fans_out');
      expect(await codeOf({ period: { start: june(1) } })).toBe('list_needs_time_column');
    });
  });
}
