import { describe, expect, it, onTestFinished } from 'vitest';
import { createColumnSampler } from '../../src/app/workspace/column-sampler.js';
import { testIdentity } from '../support/data-reader.js';
import { testEngines } from '../support/databases.js';
import { startRequestHarness } from '../support/request-harness.js';

async function start(engine: string, moreSql: string) {
  const harness = await startRequestHarness({ engine, moreSql });
  onTestFinished(harness.close);
  const { workspace } = harness.runtime;
  const shown = async (table: string) =>
    (await workspace.agent('sales'))
      .getAccess(testIdentity())
      .schema.tables.find(({ name }) => name === table)
      ?.columns.map(({ name, masked }) => (masked ? `${name}*` : name))
      .join(' ');
  const sampleLater = () => {
    harness.clock.aheadMs += 61_000;
    return workspace.sampleColumns('sales', { maxMs: 600_000 });
  };
  return { ...harness, workspace, shown, sampleLater };
}

for (const engine of testEngines) {
  describe.skipIf(engine.missing)(`sampled values on ${engine.name}`, () => {
    it('conceals columns by their values', async () => {
      const { shown } = await start(
        engine.name,
        `CREATE TABLE notes (a text, order_no text, b json, c json, d json, e json, f text);
        INSERT INTO notes VALUES ('13812345678', '13812345678', '{"size": "L"}', '{"x": [{"y": "13812345678"}]}',
          '{"password": "x"}', NULL, 'blue');`,
      );
      // MariaDB's JSON is another name for text, and a warehouse's copy is text, so an empty column is not known to be JSON.
      expect(await shown('notes')).toMatch(
        engine.name === 'mysql' || engine.isWarehouse ? /^a\* order_no b c\* e\*? f$/ : /^a\* order_no b c\* e\* f$/,
      );
    });
  });
}

it('judges an added column before it is shown, and an empty table again', async () => {
  const { shown, database, workspace, sampleLater } = await start('sqlite', 'CREATE TABLE notes (a text);');
  expect(await shown('notes')).toBe('a');
  await database.exec("INSERT INTO notes VALUES ('ana@example.com')");
  await sampleLater();
  expect(await shown('notes')).toBe('a*');
  await database.exec(
    "ALTER TABLE notes ADD b text; ALTER TABLE notes ADD c text; UPDATE notes SET b = '12 Elm Street', c = 'x'",
  );
  await (await workspace.datasource('firm')).refresh(true);
  expect(await shown('notes')).toBe('a* b* c');
});

// A DuckDB file cannot be written while it is served.
for (const engine of testEngines.filter(({ name }) => name !== 'duckdb')) {
  it.skipIf(engine.missing)(`judges first values with the query that reads them, on ${engine.name}`, async () => {
    const rows = Array.from({ length: 450 }, (_, at) => `(${at}, '', NULL, NULL)`);
    const { shown, database, workspace } = await start(
      engine.name,
      `CREATE TABLE notes (id integer, a text, b text, c text); INSERT INTO notes VALUES ${rows};
      CREATE VIEW all_notes AS SELECT id, a, b FROM notes;`,
    );
    const read = async (sql: string) =>
      (await (await (await workspace.agent('sales')).getReader(testIdentity())).read(sql)).rows;
    expect(await read("SELECT id FROM notes WHERE a = 'x'")).toEqual([]);
    await database.exec(
      "UPDATE notes SET b = 'blue' WHERE id > 210; UPDATE notes SET a = '13812345678' WHERE id = 449",
    );
    await expect(read('SELECT a, b FROM all_notes WHERE id = 449')).rejects.toMatchObject({ code: 'expired' });
    expect(await read('SELECT a, b FROM all_notes WHERE id = 449')).toEqual([['***', 'blue']]);
    expect(await shown('notes')).toBe('id a* b c');
  });
}

it('masks a column until its sample works', async () => {
  const { shown, database, sampleLater } = await start(
    'sqlite',
    `CREATE TABLE raw (a text); INSERT INTO raw VALUES ('not json');
    CREATE VIEW parsed AS SELECT CAST(json_extract(a, '$.size') AS text) AS size FROM raw;`,
  );
  expect(await shown('parsed')).toBe('size*');
  await database.exec(`UPDATE raw SET a = '{"size": "L"}'`);
  await sampleLater();
  expect(await shown('parsed')).toBe('size');
});

it('samples a bounded number of tables at first, and stores verdicts but no values', async () => {
  const many = Array.from(
    { length: 250 },
    (_, at) => `CREATE TABLE t${at} (a text); INSERT INTO t${at} VALUES ('marker');`,
  );
  const { shown, workspace } = await start('sqlite', `BEGIN; ${many.join('')} COMMIT;`);
  const { datasource, schema, model } = await workspace.agent('sales');
  const stored = new Map();
  const store = { get: async (key) => stored.get(key), set: async (key, value) => void stored.set(key, value) };
  const open = () =>
    createColumnSampler(datasource, 'key', { store, now: Date.now, log: console }).verdictsFor(schema, model);
  const last = schema.tables.find(({ name }) => name === 't99').columns[0];
  expect((await open())(last)).toBe('not sampled');
  expect((await open())(last)).toBe('ordinary');
  expect(JSON.stringify([...stored])).not.toContain('marker');
  await workspace.sampleColumns('sales', { maxMs: 600_000 });
  expect(await shown('t99')).toBe('a');
});
