import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { parse, stringify } from 'yaml';
import { readCubeProject } from '../../../src/app/importers/cube/cube-files.js';
import { convertCubeProject } from '../../../src/app/importers/cube/import-cube.js';
import { testEngines } from '../../support/databases.js';
import { createTempFolder } from '../../support/temp-folder.js';
import { databaseOn } from '../drafting/drafted.js';
import { imported, samplePath, shopSql } from './imported.js';

for (const engine of testEngines) {
  it.skipIf(engine.missing)(`gives the numbers that the cubes define on ${engine.name}`, async () => {
    const project = readCubeProject(samplePath('cube'));
    const { rows, left, draft, grants } = await imported(await databaseOn(engine, shopSql), (target) =>
      convertCubeProject(project, target),
    );
    const metrics = ['revenue', 'count', 'doubled_markup', 'east_amount', 'buyers', 'paid_percent'].map(
      (name) => `order_${name}`,
    );
    expect(await rows({ metrics, by: ['order_size'] })).toEqual([
      ["Chef's", 300.5, 2, 181, 100.5, 2, 100],
      ['small', 49.5, 4, 169, 49.5, 4, 50],
    ]);
    expect(await rows({ metrics: ['order_line_units', 'customer_count'], by: ['customer_region'] })).toEqual([
      ['West', 11, 1],
      ['East', 8, 2],
      [null, 5, 1],
    ]);
    expect(await rows({ metrics: ['order_revenue'], period: { start: '2026-02-01', end: null } })).toEqual([[209.5]]);
    expect(
      await rows(
        { metrics: ['order_to_date'], grain: 'month', period: { start: '2026-02-01', end: null } },
        { today: '2026-03-05' },
      ),
    ).toEqual([
      ['2026-02-01', 420],
      ['2026-03-01', 450],
    ]);
    expect(draft.metrics.order_paid_percent).toMatchObject({ unit: '%' });
    expect(grants).toBeUndefined();
    expect(Object.keys(left).sort()).toEqual([
      'cube big_orders',
      'dimension orders.line_count',
      ...['about_buyers', 'misspelt', 'per_customer', 'rolling'].map((name) => `measure orders.${name}`),
      ...(['sqlite', 'postgres', 'trino'].includes(engine.name) ? ['measure orders.whole_tips'] : []),
      'pre-aggregation orders.daily',
      'segment orders.paid',
    ]);
  });
}

describe('access policies', () => {
  async function withOrders(change: object, files = {}) {
    const { cubes } = parse(readFileSync(samplePath('cube/shop.yml'), 'utf8'));
    const [customers, orders] = cubes;
    const measures = [
      { name: 'count', type: 'count' },
      { name: 'amount', type: 'sum', sql: 'amount' },
      { name: 'cost', type: 'sum', sql: 'cost' },
    ];
    const own = { ...orders, measures, dimensions: orders.dimensions.slice(0, 3), ...change };
    const { path } = createTempFolder({ 'model/shop.yml': stringify({ cubes: [customers, own] }), ...files });
    return imported(await databaseOn(testEngines[0], shopSql), (target) =>
      convertCubeProject(readCubeProject(path('model')), target),
    );
  }
  const status = (operator: string, ...values: string[]) => ({ filters: [{ member: 'status', operator, values }] });

  it('become grants that show each group the same rows and members', async () => {
    const { as, grants, lostPolicies } = await withOrders({
      access_policy: [
        { role: '*', member_level: { includes: [] } },
        {
          group: 'desk',
          member_level: { excludes: ['cost'] },
          row_level: status('equals', '{ securityContext.status }'),
        },
        { groups: ['audit'], row_level: status('notEquals', 'paid', "it's") },
      ],
    });
    expect(lostPolicies).toEqual([]);
    const [anyone, services, audit] = await Promise.all(
      [{}, { desk: { status: ['paid'] } }, { audit: {} }].map((groups) => as({ grants, identity: { groups } })),
    );
    const visible = ({ reader }) => reader.model.metrics.map(({ name }) => name);
    expect(visible(anyone)).toEqual(['customer_count']);
    expect(visible(services)).toEqual(['customer_count', 'order_count', 'order_amount']);
    expect(await services.rows({ metrics: ['order_count', 'order_amount'] })).toEqual([[4, 350]]);
    expect(await audit.rows({ metrics: ['order_count', 'order_cost'] })).toEqual([[2, 50]]);
    expect(grants.every(({ modelSql }) => modelSql === false)).toBe(true);
  });

  const view = { name: 'sales', cubes: [{ join_path: 'orders', includes: '*' }] };
  it.each([
    ['a condition', { access_policy: [{ role: 'a', conditions: [{ if: '{ securityContext.x }' }] }] }],
    ['masking', { accessPolicy: [{ role: 'a', memberMasking: { includes: '*' } }] }],
    ['a hidden count', { access_policy: [{ role: 'a', member_level: { excludes: ['count'] } }] }],
    ['an operator', { access_policy: [{ role: 'a', row_level: status('contains', 'p') }] }],
    [
      'SQL that depends on the asker',
      { sql_table: undefined, sql: "select * from orders where {SECURITY_CONTEXT.id.filter('id')}" },
    ],
    ['a view', {}, { 'model/views.yml': stringify({ views: [{ ...view, access_policy: [{ role: 'a' }] }] }) }],
    [
      'a second cube on the table',
      {},
      { 'model/z.yml': stringify({ cubes: [{ name: 'mine', extends: 'orders', access_policy: [{ role: 'a' }] }] }) },
    ],
  ])('that rest on %s are reported, and the table is withheld', async (_name, change, files?: object) => {
    const { lostPolicies, grants, draft } = await withOrders(change, files);
    expect(lostPolicies).toHaveLength(1);
    expect(grants.flatMap(({ tables }) => tables)).toEqual(['customers']);
    expect(Object.keys(draft.metrics)).toEqual(['customer_count']);
  });

  it('in code are reported, and no grant is offered', async () => {
    const { lostPolicies, grants } = await withOrders({ public: false }, { 'cube.py': "@config('query_rewrite')" });
    expect(lostPolicies).toMatchObject([{ what: expect.stringContaining('cube.py') }]);
    expect(grants).toBeUndefined();
  });

  it('leave a private cube only what a view shows', async () => {
    const views = stringify({ views: [{ name: 'sales', cubes: [{ join_path: 'orders', includes: ['amount'] }] }] });
    const { draft, grants } = await withOrders({ public: false }, { 'model/views.yml': views });
    expect(Object.keys(draft.metrics)).toEqual(['customer_count', 'order_amount']);
    expect(grants).toHaveLength(2);
  });
});
