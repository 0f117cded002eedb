import { expect, it } from 'vitest';
import { readDbtManifest } from '../../../src/app/importers/dbt/dbt-manifest.js';
import { convertDbtManifest } from '../../../src/app/importers/dbt/import-dbt.js';
import { funnelCompiler } from '../../../src/semantic/sequences/funnel-compiler.js';
import { testEngines } from '../../support/databases.js';
import { createTempFolder } from '../../support/temp-folder.js';
import { databaseOn } from '../drafting/drafted.js';
import { imported, samplePath, shopSql } from './imported.js';

// dbt 1.9 wrote the manifest, and the figures are those that MetricFlow 0.207 gives for it on DuckDB. Where it has
// NULL for a sum or count of no rows, Tabletalk has 0.
const manifest = () => readDbtManifest(samplePath('semantic_manifest.json'));
const near = (value: number) => expect.closeTo(value, 6);
const onSqlite = async (changed: ReturnType<typeof manifest>, sql = shopSql) =>
  imported(await databaseOn(testEngines[0], sql), (target) => convertDbtManifest(changed, target));

for (const engine of testEngines) {
  it.skipIf(engine.missing)(`gives MetricFlow's numbers on ${engine.name}`, async () => {
    // Trino compares no time with text, so a project for it writes its dates with their type.
    const written = JSON.stringify(manifest()).replace("'2026-01-31'", engine.name === 'trino' ? 'DATE $&' : '$&');
    const { rows, left } = await imported(await databaseOn(engine, shopSql), (target) =>
      convertDbtManifest(JSON.parse(written), target),
    );
    const metrics = ['order_cost', 'revenue', 'orders', 'coupons', 'buyers', 'tipped', 'paid_share'];
    expect(await rows({ metrics, by: ['customer_region'] })).toEqual([
      ['West', 180, 200, 2, 1, 1, 2, 0.5],
      ['East', 75, 150, 3, 1, 2, 2, 1],
      [null, 20, 0, 1, 0, 1, 0, 0],
    ]);
    // These two filter on the region, so they cannot be grouped by it.
    const inRegion = (region) =>
      rows({
        metrics: ['east_or_large', 'east_margin'],
        filters: [{ field: 'customer_region', op: 'in', values: [region] }],
      });
    expect([await inRegion('West'), await inRegion('East')]).toEqual([[[200, null]], [[140.5, 0.5]]]);
    const period = { start: '2026-01-01', end: '2026-03-01' };
    expect(await rows({ metrics: ['mean_amount', 'shipped_amount', 'east_margin'], grain: 'month', period })).toEqual([
      ['2026-01-01', 70.25, 100.5, near(0.501779359)],
      ['2026-02-01', near(93.166666667), 240, near(0.473684211)],
    ]);

    const truncates = ['sqlite', 'postgres', 'trino'].includes(engine.name);
    if (!truncates) expect(await rows({ metrics: ['tips'] })).toEqual([[near(5)]]);
    expect(await rows({ metrics: ['median_amount'] })).toEqual([[55]]);
    expect(await rows({ metrics: ['last_amount'], grain: 'month', period })).toEqual([
      ['2026-01-01', 40],
      ['2026-02-01', 9.5],
    ]);
    const always = ['growth', 'loyal', 'rounded', 'running', 'units'];
    const lost = [...always, ...(truncates ? ['tips'] : [])];
    expect(Object.keys(left).sort()).toEqual([
      'measure orders.top_cost',
      ...lost.sort().map((name) => `metric ${name}`),
    ]);
  });
}

it('carries over a cumulative metric that is read at the end of each period', async () => {
  const changed = manifest();
  const running = changed.metrics.find(({ name }) => name === 'running');
  running.type_params.cumulative_type_params.period_agg = 'last';
  const { rows } = await onSqlite(changed);
  const period = { start: '2026-02-01', end: '2026-03-01' };
  expect(await rows({ metrics: ['running'], period }, { today: '2026-03-05' })).toEqual([[420]]);
});

it('reads a metric that holds its own aggregation, as dbt 1.12 writes it', async () => {
  const params = { expr: 'cost', metric_aggregation_params: { semantic_model: 'orders', agg: 'MAX' } };
  const content = { ...manifest(), metrics: [{ name: 'top', type: 'simple', filter: null, type_params: params }] };
  const { rows } = await onSqlite(
    readDbtManifest(createTempFolder({ 'm.json': JSON.stringify(content) }).path('m.json')),
  );
  expect(await rows({ metrics: ['top'] })).toEqual([[150]]);
});

it("drops what the database's own foreign keys would join by another way", async () => {
  const sql = `${shopSql} ALTER TABLE order_lines ADD ship_to integer REFERENCES customers (id);`;
  const changed = manifest();
  changed.semantic_models[2].defaults = undefined;
  const { left } = await onSqlite(changed, sql);
  expect(left['dimension customers.region']).toContain('from order_lines to customers by another way');
});

it('does not take a table of the same name from another schema', async () => {
  const changed = manifest();
  for (const model of changed.semantic_models) model.node_relation.schema_name = 'marts';
  const database = await databaseOn(testEngines[3], shopSql);
  expect(
    (await imported(database, (target) => convertDbtManifest(changed, target))).left['semantic model orders'],
  ).toContain('--schema main');
  const { rows } = await imported(database, (target) => convertDbtManifest(changed, { ...target, schemaName: 'main' }));
  expect(await rows({ metrics: ['revenue'] })).toEqual([[350]]);
});

it('says what is wrong with a file that is no manifest', () => {
  const { path } = createTempFolder({
    'cut.json': '{\n"semantic_models": [',
    'manifest.json': '{"semantic_models": {}}',
  });
  expect(() => readDbtManifest(path('cut.json'))).toThrow('cut.json:2: This is not whole JSON');
  expect(() => readDbtManifest(path('manifest.json'))).toThrow("not dbt's semantic_manifest.json");
});

it('carries a conversion metric over as a funnel', async () => {
  const changed = manifest();
  const measure = (name: string) => ({ name, filter: [] });
  const conversion = (name: string, more: object) => ({
    name,
    type: 'conversion',
    filter: [],
    type_params: {
      metrics: [],
      conversion_type_params: {
        entity: 'customer',
        base_measure: measure('customer_count'),
        conversion_measure: measure('order_count'),
        constant_properties: [],
        ...more,
      },
    },
  });
  changed.metrics.push(
    conversion('first_order', { window: { count: 5, granularity: 'week' } }),
    conversion('same_region', { constant_properties: [{}] }),
  );
  const { left, reader, context } = await onSqlite(changed);
  expect(left['metric first_order']).toBeUndefined();
  const compiled = funnelCompiler.compile({ funnel: 'first_order', rate: true }, context());
  // Only Di ordered within 35 days of joining.
  expect(compiled.finish(await reader.read(compiled.sql)).rows).toEqual([['0.25', '4', '1', '3']]);
  expect(left['metric same_region']).toContain('property');
});
