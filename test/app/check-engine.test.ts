import { describe, expect, it, onTestFinished } from 'vitest';
import { runEngineTrials } from '../../src/app/check/check-engine.js';
import { inlineYaml } from '../../src/base/config-file/yaml-file.js';
import { parseServerUrl } from '../../src/datasources/connection/server-url.js';
import { createDatasource } from '../../src/datasources/datasource.js';
import { datasourceSchema } from '../../src/datasources/datasource-config.js';
import type { Driver } from '../../src/datasources/driver.js';
import { mysqlErrorToProblem } from '../../src/datasources/mysql/problems.js';
import { MysqlSession } from '../../src/datasources/mysql/session.js';
import { dorisDialect } from '../../src/datasources/mysql/variants/doris-dialect.js';
import { createPooledDriver } from '../../src/datasources/sessions/pooled-driver.js';
import { loadSemanticModel } from '../../src/semantic/load/load-model.js';
import { testEngines } from '../support/databases.js';

const modelFile = inlineYaml(
  'model',
  `tables: { sales: { time: sold_on } }
metrics: { revenue: { table: sales, sql: sum(amount) } }
dimensions: { shop: { table: sales, sql: shop } }`,
);
const calendar = { today: '2026-03-10', timezone: 'UTC', weekStart: 1, fiscalYearStart: 1 };

for (const engine of testEngines) {
  describe.skipIf(engine.missing)(`check --engine on ${engine.name}`, () => {
    async function check(dialect = engine.dialect, changes: Partial<Driver> = { tryStopping: undefined }) {
      const db = await engine.create(`CREATE TABLE sales (shop VARCHAR(9), sold_on DATE, amount DECIMAL(10,2));
        INSERT INTO sales VALUES ('a', '2026-02-20', 1.5), ('b', '2026-02-21', 4), ('a', '2026-03-02', 7), (NULL, '2026-03-03', 2)`);
      onTestFinished(() => db.drop());
      const config = { ...datasourceSchema.parse({ url: db.url }), timezone: 'UTC' };
      const datasource = createDatasource({ ...db.driver, dialect, ...changes }, config, Date.now, {});
      const schema = await datasource.schema();
      return runEngineTrials(
        { name: 'shop', datasource, schema, model: loadSemanticModel(modelFile, schema, dialect) },
        calendar,
      );
    }

    it('passes every check', async () => {
      const passed = engine.server ? 31 : 29;
      expect(await check(engine.dialect, {})).toEqual([
        { level: 'ok', text: `Agent shop on ${engine.dialect.name}: ${passed} engine checks passed` },
      ]);
    });

    function connectWithLostCancels() {
      const url = parseServerUrl(`${engine.server}/?sslmode=disable`);
      // As behind a load balancer, the request to cancel goes astray.
      const connect = async () => Object.assign(await new MysqlSession(url, 'UTC').connect(), { async interrupt() {} });
      const toProblem = (error, statement) => mysqlErrorToProblem(error, statement, '');
      return createPooledDriver({ connect, toProblem } as never, { concurrency: 1 } as never);
    }
    const isMysql = engine.name === 'mysql' && !engine.variant;

    it.runIf(isMysql)('does not blame the server for a statement that finishes before its cancel arrives', async () => {
      const { tryStopping } = connectWithLostCancels();
      expect(await tryStopping({ text: 'SELECT SLEEP(0.7)' } as never, 'cancel')).toBe('finished');
    });

    it.runIf(isMysql)('names a server that a cancel does not reach', async () => {
      const { tryStopping } = connectWithLostCancels();
      expect((await check(engine.dialect, { tryStopping })).slice(1)).toEqual([
        { level: 'error', text: 'Agent shop on MySQL: cancel: the server did not end a statement that was cancelled.' },
      ]);
    });

    it.skipIf(engine.isSlow)('names SQL that gives a wrong answer, and SQL that the engine refuses', async () => {
      const time = { ...engine.dialect.time, hour: () => '11', weekday: () => 'abs()' };
      expect((await check({ ...engine.dialect, time })).filter(({ level }) => level === 'error')).toMatchObject([
        { text: expect.stringContaining('hours: SELECT 11 AS probe gives 11, and should give 23.') },
        { text: expect.stringContaining('weekdays: ') },
      ]);
    });

    it.runIf(engine.name === 'mysql')("passes with Doris's date arithmetic, which is also valid here", async () => {
      expect(await check({ ...engine.dialect, time: dorisDialect.time })).toMatchObject([{ level: 'ok' }]);
    });
  });
}
