import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { renderJson } from '../../cards/render/json.js';
import { checkAgent } from '../../src/app/check/check-agent.js';
import { loadConfig } from '../../src/app/config/load-config.js';
import { draftSemanticModel } from '../../src/app/drafting/draft-model.js';
import { openRuntime } from '../../src/app/runtime/runtime.js';
import { createLog } from '../../src/base/log.js';
import { runCall } from '../../src/conversation/inbox/call.js';
import { testCalendar } from './agent-data.js';
import { openTestDriver, type TestEngine } from './databases.js';
import { generateSales, salesModel, salesToday } from './generated-sales.js';
import { countRowsRead } from './rows-read.js';

export type WorkSite = Awaited<ReturnType<typeof openWorkSite>>;

/** The product on a generated sales table, with a record of all that it sends to the database. No result is cached. */
export async function openWorkSite(engine: TestEngine, rows: number, openSales = generateSales) {
  const database = await openSales(engine, rows);
  const folder = mkdtempSync(join(tmpdir(), 'tabletalk-work-'));
  const file = join(folder, 'tabletalk.yaml');
  const access = [
    { who: 'east', tables: '*', rows: { sales: "channel <> 'c0'" }, allRows: ['stores', 'products', 'goals'] },
    { who: 'head', tables: '*' },
  ];
  // The default, unless the table is so large that an answer would wait for approval.
  const approval = { costlyRows: Math.max(50_000_000, 100 * rows) };
  const config = {
    timezone: 'UTC',
    datasources: { shop: { url: database.url, cache: '0s', timeout: '10m' } },
    agents: { shop: { datasource: 'shop', semantic: 'model.yaml', access, approval } },
    groups: { east: { members: ['east@example.com'] }, head: { members: ['head@example.com'] } },
    sandbox: { kind: 'none' },
  };
  writeFileSync(file, stringify(config));
  writeFileSync(join(folder, 'model.yaml'), stringify(salesModel));

  const sent: string[] = [];
  const counts = { plans: 0, queryMs: 0 };
  const openDriver = async (settings) => {
    const driver = await openTestDriver(settings);
    return {
      ...driver,
      query(sql, options) {
        sent.push(sql.text);
        const began = performance.now();
        return driver.query(sql, options).finally(() => (counts.queryMs += performance.now() - began));
      },
      estimate: (sql) => ++counts.plans && driver.estimate(sql),
    };
  };
  const offset = Date.parse(`${salesToday}T12:00Z`) - Date.now();
  const now = () => Date.now() + offset;
  const loaded = loadConfig(file, {});
  const runtime = await openRuntime(loaded, { now, log: createLog('error'), openDriver });
  const call = (text: string, as = 'head@example.com') =>
    runCall(runtime, runtime.worker, { via: 'cli', agent: 'shop', text, as });

  return {
    database,
    runtime,
    /** The time that all statements have taken so far. */
    queryMs: () => counts.queryMs,
    async ask(text: string, as?: string) {
      const reply = renderJson(await call(text, as), 0);
      if (reply.status !== 'answered') throw new Error(`"${text}" was not answered: ${reply.text}`);
      return reply;
    },
    async init() {
      const datasource = await runtime.workspace.datasource('shop');
      return draftSemanticModel((await datasource.schema()).tables, datasource, testCalendar(salesToday));
    },
    check: () => checkAgent('shop', { workspace: runtime.workspace, locate: loaded.locate, now } as never),
    async sampleValues(dimension: string, email: string) {
      const agent = await runtime.workspace.agent('shop');
      const groups = { [email.split('@')[0]]: [{}] };
      const reader = agent.getValueSampler({ id: email, email, memberOf: [], outsider: false, groups });
      return agent.catalog
        .valuesFor(reader)
        .ofDimension(reader.model.dimensions.find(({ name }) => name === dimension));
    },
    /** What the work sends. Each statement is then run again under the engine's own counters, as is `besideSql`. */
    async measure<T>(work: () => Promise<T>, besideSql?: string) {
      sent.length = counts.plans = 0;
      const began = performance.now();
      const result = await work();
      const ms = performance.now() - began;
      const [statements, { plans }] = [[...sent], counts];
      const [read, [beside]] = await Promise.all(
        [statements, besideSql ? [besideSql] : []].map((some) => countRowsRead(engine.name, database.url, some)),
      );
      const rowsRead = read.reduce((sum, each) => sum + each.all, 0);
      const scans = read.reduce((sum, each) => sum + each.sales, 0) / rows;
      return { result, ms, statements, plans, read, rowsRead, scans, beside };
    },
    async close() {
      await runtime.close();
      await database.drop();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
