import { randomBytes } from 'node:crypto';
import pg from 'pg';
import { describe, expect, it, onTestFinished } from 'vitest';
import { modelled } from '../../semantic/modelled.js';
import { unguardedSql, warehouseEngines } from '../../support/databases.js';

const engine = warehouseEngines.find(({ name }) => name === 'trino');

describe.skipIf(!engine)('trino', () => {
  const server = new URL(process.env.TEST_TRINO_URL ?? 'trino://');
  async function open(url: string) {
    const driver = await engine.open(url, { timezone: 'Asia/Shanghai' });
    onTestFinished(() => driver.close());
    return driver;
  }

  it('answers from a catalog that fronts PostgreSQL, under grants, and writes nothing to it', async () => {
    const schema = `tt_${randomBytes(6).toString('hex')}`;
    const client = new pg.Client(process.env.TEST_POSTGRES_URL);
    await client.connect();
    onTestFinished(() => client.query(`DROP SCHEMA ${schema} CASCADE`).then(() => client.end()));
    await client.query(`CREATE SCHEMA ${schema}; SET search_path = ${schema};
        CREATE TABLE orders (id bigint, region text, amount numeric(12, 2), paid_at timestamptz, phone text);
        COMMENT ON COLUMN orders.amount IS 'In yuan';
        INSERT INTO orders VALUES (9007199254740993, '华东', 0.10, '2025-02-28 16:00:00Z', '13800000001'),
          (2, '华东', 0.20, '2025-02-28 15:59:59Z', '13800000002'), (3, '华南', 9, '2025-03-02 00:00:00Z', '13800000003')`);
    const driver = await open(`trino://test@${server.host}/postgres/${schema}`);
    const grants = [{ who: 'everyone', tables: '*', rows: { orders: "region = '华东'" } }];
    const model = 'metrics: { revenue: { table: orders, sql: sum(amount), time: paid_at } }';
    const { reader, rows } = await modelled({ driver }, model, { grants });

    const zones = { timezone: 'Asia/Shanghai', dataTimezone: 'Asia/Shanghai' };
    expect(await rows({ metrics: ['revenue'], grain: 'month' }, zones)).toEqual([
      ['2025-02-01', 0.2],
      ['2025-03-01', 0.1],
    ]);
    expect((await reader.read("SELECT * FROM orders WHERE date(paid_at) = DATE '2025-03-01'")).rows).toEqual([
      ['9007199254740993', '华东', '0.10', '2025-03-01 00:00:00', '***'],
    ]);
    expect(reader.schema.tables[0].columns[2].comment).toBe('In yuan');
    await expect(driver.query(unguardedSql('DELETE FROM orders'))).rejects.toMatchObject({ code: 'database_denied' });
  });

  it('logs in with a password over HTTPS', async () => {
    const selectUser = async (password: string) =>
      (
        await open(`trino://reader:${password}@127.0.0.1:${Number(server.port) + 1}/memory/default?sslmode=require`)
      ).query(unguardedSql('SELECT current_user'));
    expect((await selectUser('secret')).rows).toEqual([['reader']]);
    await expect(selectUser('wrong')).rejects.toMatchObject({ code: 'database_login' });
  });
});
