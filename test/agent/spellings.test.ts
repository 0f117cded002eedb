import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { testEngines } from '../support/databases.js';
import { type RequestHarness, startRequestHarness } from '../support/request-harness.js';
import { sqlModelReply } from '../support/sample-project.js';

const semantic = {
  metrics: { revenue: { table: 'sales', sql: 'sum(amount)' } },
  dimensions: { channel: { table: 'sales', sql: 'channel' }, buyer: { table: 'sales', sql: 'buyer' } },
};
const collations = { sqlite: 'COLLATE NOCASE', mysql: 'COLLATE utf8mb4_bin', postgres: '', duckdb: 'COLLATE NOCASE' };
const oddName = "A-b [c]^ (d)* O'e\\f.?";
const salesSql = ({ name, fixtureDialect: dialect }) => `
  CREATE TABLE digits (d INTEGER);
  INSERT INTO digits VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9);
  CREATE TABLE sales (channel VARCHAR(20) ${collations[name] ?? ''}, buyer VARCHAR(40), amount INTEGER);
  INSERT INTO sales SELECT 'Store', ${name === 'mysql' ? "CONCAT('b', a.d, b.d, c.d)" : "'b' || a.d || b.d || c.d"}, 0
    FROM digits a, digits b, digits c, digits d, digits e;
  INSERT INTO sales VALUES ('Store', 'b000', 1000), ('Web', 'Émile', 1), ('web', 'ÉMILE', 2), ('WEB ', ' émile', 4),
    ('Ｗｅｂ', 'Ｅmile', 8), ('Webinar', ${dialect.quoteText(oddName)}, 16),
    ('Livestream', ${dialect.quoteText(`${oddName.toUpperCase()}\u3000`)}, 32);`;
const filtered = (field, op, value) => ({
  kind: 'metric',
  metrics: ['revenue'],
  filters: [{ field, op, values: [value] }],
});

for (const engine of testEngines) {
  describe.skipIf(engine.missing)(`spellings past the sample on ${engine.name}`, () => {
    let harness: RequestHarness;
    beforeAll(async () => {
      harness = await startRequestHarness({ engine: engine.name, semantic, moreSql: salesSql(engine) });
    }, 120_000);
    afterAll(() => harness?.close());
    const askModel = (reply) => {
      harness.model.replies(reply);
      return harness.ask('Could you work this one out?');
    };
    const total = ({ rows }) => Number(rows[0][0]);

    it('covers them in a direct answer, and says so', async () => {
      const answer = await harness.ask('revenue for channel Web');
      expect([answer.route, total(answer)]).toEqual(['direct', 15]);
      expect(answer.notes).toContain('These spellings are taken as one value: “WEB ”, “Web”, “web”, “Ｗｅｂ”');
      expect(answer.sql).toMatch(/channel\W* IN \(.*'Ｗｅｂ'/);
    });

    it.each([
      [filtered('channel', 'not_in', 'livestream'), 1031],
      [filtered('buyer', 'in', 'émile'), 7],
      [filtered('buyer', 'in', oddName.toLowerCase()), 48],
      [sqlModelReply("SELECT sum(amount) FROM sales s WHERE 'web' = s.channel"), 15],
      [sqlModelReply("SELECT sum(amount) FROM sales WHERE lower(channel) = 'web' AND 'WEB' = upper(channel)"), 15],
      [
        sqlModelReply(
          "SELECT sum(amount) FROM sales WHERE channel <> 'web' AND channel NOT IN ('store', 'livestream')",
        ),
        16,
      ],
    ])('covers them in %j', async (reply, expected) => expect(total(await askModel(reply))).toBe(expected));

    it('runs one query for another value of a dimension that it has just listed', async () => {
      const { datasource } = await harness.runtime.getAgent('sales');
      await askModel(filtered('channel', 'in', 'web'));
      const run = vi.spyOn(datasource, 'run');
      expect(total(await askModel(filtered('channel', 'in', 'webinar')))).toBe(16);
      const results = await Promise.all(run.mock.results.map(({ value }) => value));
      expect(results.filter(({ cached }) => !cached)).toHaveLength(1);
      run.mockRestore();
    });

    it('says when a grouping lists them apart', async () => {
      expect((await harness.ask('revenue by channel')).notes.join()).toContain('listed separately');
    });

    it.skipIf(engine.name === 'duckdb')('finds a spelling that arrives later', async () => {
      await harness.database.exec("INSERT INTO sales VALUES (' wEb', 'b000', 64)");
      harness.clock.aheadMs += 11 * 60_000;
      expect(total(await askModel(filtered('channel', 'in', 'Web')))).toBe(79);
    });
  });
}
