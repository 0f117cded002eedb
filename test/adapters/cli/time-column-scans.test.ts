import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { stringify } from 'yaml';
import { runCheckCommand } from '../../../adapters/cli/check/command.js';
import { loadConfig } from '../../../src/app/config/load-config.js';
import { draftSemanticModel } from '../../../src/app/drafting/draft-model.js';
import { openRuntime } from '../../../src/app/runtime/runtime.js';
import { createLog } from '../../../src/base/log.js';
import { testCalendar } from '../../support/agent-data.js';
import { openTestDriver, testEngines } from '../../support/databases.js';
import { countRowsRead } from '../../support/rows-read.js';

const rows = 250_000;
const numbers = { mysql: `seq_1_to_${rows}`, postgres: `generate_series(1, ${rows}) seq` };
const metrics = {
  by_seconds: { table: 'sales', sql: 'sum(amount)', time: 'created_at' },
  by_month: { table: 'sales', sql: 'sum(amount)', time: 'sale_date' },
};

const engines = testEngines.filter(({ name, variant, missing }) => name in numbers && !variant && !missing);

describe.each(engines)('time columns with no index on $name', (engine) => {
  it('are read in part by `init` and `check`, and to the end before a question', async ({ onTestFinished }) => {
    // Only the last row is in milliseconds, and not on a 1st.
    const database = await engine.create(`
      CREATE TABLE sales (created_at BIGINT, sale_date DATE, amount INT);
      INSERT INTO sales SELECT 1750000000 + seq, CASE WHEN seq % 2 = 0 THEN DATE '2025-05-01' ELSE DATE '2025-06-01' END, 1
        FROM ${numbers[engine.name]};
      INSERT INTO sales VALUES (1760000000000, '2025-06-20', 1);`);
    const folder = mkdtempSync(join(tmpdir(), 'tabletalk-scans-'));
    const config = join(folder, 'tabletalk.yaml');
    const agents = { shop: { datasource: 'shop', semantic: 'model.yaml' } };
    writeFileSync(
      config,
      stringify({ datasources: { shop: { url: database.url } }, agents, sandbox: { kind: 'none' } }),
    );
    writeFileSync(join(folder, 'model.yaml'), stringify({ metrics }));

    const sent = new Set<string>();
    async function openDriver(settings) {
      const driver = await openTestDriver(settings);
      return { ...driver, query: (sql, options) => sent.add(sql.text) && driver.query(sql, options) };
    }
    const dependencies = { now: Date.now, log: createLog('error'), openDriver, environment: {} };
    expect(await runCheckCommand({ config }, dependencies as never)).toBe(0);
    const runtime = await openRuntime(loadConfig(config, {}), dependencies);
    onTestFinished(async () => {
      await runtime.close();
      await database.drop();
      rmSync(folder, { recursive: true, force: true });
    });
    const datasource = await runtime.workspace.datasource('shop');
    const draft = await draftSemanticModel((await datasource.schema()).tables, datasource, testCalendar('2025-07-01'));
    expect(draft.tables.sales.time).toBe('sale_date');

    const read = await countRowsRead(engine.name, database.url, [...sent]);
    expect(Math.max(...read.map(({ all }) => all))).toBeLessThan(rows);

    const [seconds, month] = (await runtime.getAgent('shop')).model.metrics.map(({ parts }) => parts[0].time);
    expect([seconds.storage, month.covers]).toEqual(['unknown', undefined]);
  });
});
