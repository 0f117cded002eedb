import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import type { Schema } from '../../src/sql/schema.js';
import { type TestDatabase, testEngines } from '../support/databases.js';

const comments: Record<string, string> = {
  sqlite: '',
  mysql: "ALTER TABLE `订单` COMMENT '所有订单', MODIFY `金额` DECIMAL(10,2) COMMENT '单位：元'",
  postgres: `COMMENT ON TABLE "订单" IS '所有订单'; COMMENT ON COLUMN "订单"."金额" IS '单位：元'`,
};

for (const engine of testEngines) {
  describe.skipIf(engine.missing)(`the schema on ${engine.name}`, () => {
    // Spark takes only ASCII in a table's name.
    const orders = engine.name === 'hive' ? 'orders' : '订单';
    const quoted = (sql: string) =>
      sql.replace(/(?<!有)订单/g, orders).replace(/\[(.*?)\]/g, (_, name) => engine.fixtureDialect.quoteName(name));
    let db: TestDatabase;
    let schema: Schema;
    const table = (name: string) => schema.tables.find((found) => found.name === name);

    beforeAll(async () => {
      db = await engine.create(
        quoted(`
          CREATE TABLE [order] ([group] INTEGER NOT NULL, [select] INTEGER NOT NULL, [a "b'] VARCHAR(9) UNIQUE, c INTEGER,
            PRIMARY KEY ([select], [group]), UNIQUE (c, [group]));
          CREATE TABLE [订单] ([编号] INTEGER PRIMARY KEY, [金额] DECIMAL(10,2), [日期] DATE NOT NULL, at_time TIMESTAMP NULL,
            g INTEGER, s INTEGER, FOREIGN KEY (s, g) REFERENCES [order] ([select], [group]));
          CREATE VIEW big AS SELECT [编号], [金额] FROM [订单];
          ${comments[engine.name] ?? comments.postgres}`),
      );
      schema = await db.driver.introspect();
    });
    afterAll(() => db.drop());

    it('lists tables and views, and nothing of the system', () => {
      expect(schema.tables.map(({ name, kind, path }) => [name, kind, path])).toEqual([
        ['big', 'view', [schema.defaultSchema, 'big']],
        ['order', 'table', [schema.defaultSchema, 'order']],
        [orders, 'table', [schema.defaultSchema, orders]],
      ]);
      expect(table('big')?.comment).toBeUndefined();
    });

    it('describes columns in order', () => {
      // The copies on Trino and Spark have no NOT NULL.
      const nullable = ['trino', 'hive'].includes(engine.name);
      expect(table(orders)?.columns.slice(0, 4)).toMatchObject([
        { name: '编号', type: 'number', nullable },
        {
          name: '金额',
          type: 'number',
          nullable: true,
          nativeType: expect.stringMatching(/^(decimal|numeric)\(10,2\)$/),
        },
        { name: '日期', type: 'date', nullable, nativeType: engine.name === 'clickhouse' ? 'date32' : 'date' },
        { name: 'at_time', type: 'datetime', nullable: true },
      ]);
      expect(table('big')?.columns.map(({ type }) => type)).toEqual(['number', 'number']);
    });

    it("gives keys in the key's order", () => {
      expect(table('order')?.primaryKey).toEqual(['select', 'group']);
      expect(table('order')?.uniqueKeys.toSorted()).toEqual([[`a "b'`], ['c', 'group']]);
      expect(table(orders)?.foreignKeys).toEqual([
        { columns: ['s', 'g'], table: 'order', references: ['select', 'group'] },
      ]);
    });

    it.skipIf(engine.name === 'sqlite')('reads comments', () => {
      expect([table(orders)?.comment, table(orders)?.columns[1]?.comment]).toEqual(['所有订单', '单位：元']);
    });

    it('gives paths that can be queried', async () => {
      for (const { path, columns } of schema.tables) {
        const result = await db.raw(`SELECT * FROM ${path.map(engine.dialect.quoteName).join('.')}`);
        expect(result.columns).toEqual(columns.map(({ name, type }) => ({ name, type })));
      }
    });

    it.runIf(['sqlite', 'postgres'].includes(engine.name))('takes no partial or computed index for a key', async () => {
      await db.exec(`CREATE TABLE u (a INTEGER, b INTEGER);
        CREATE UNIQUE INDEX u1 ON u (a) WHERE b > 0; CREATE UNIQUE INDEX u2 ON u (b, abs(a))`);
      expect((await db.driver.introspect()).tables.find(({ name }) => name === 'u')?.uniqueKeys).toEqual([]);
    });

    it.skipIf(engine.name === 'postgres')('survives a view whose table is gone', async () => {
      await db.exec('CREATE TABLE gone (i INTEGER); CREATE VIEW stale AS SELECT i FROM gone');
      await db.exec('DROP TABLE gone');
      expect((await db.driver.introspect()).tables.map(({ name }) => name)).toContain('big');
    });

    it.runIf(['postgres', 'duckdb'].includes(engine.name))('names tables of other schemas in full', async () => {
      await db.exec(`CREATE SCHEMA hr; CREATE TABLE hr.big (id INTEGER PRIMARY KEY);
        CREATE TABLE hr.pay (big_id INTEGER REFERENCES hr.big (id))`);
      expect((await db.driver.introspect()).tables.find(({ name }) => name === 'hr.pay')).toMatchObject({
        path: ['hr', 'pay'],
        foreignKeys: [{ table: 'hr.big' }],
      });
    });
  });
}
