import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { Problem } from '../../src/base/problem.js';
import { findNames } from '../../src/catalog/lookups/find-names.js';
import { checkMetricFilters } from '../../src/checks/values/check-filters.js';
import { coverFilterSpellings } from '../../src/checks/values/cover-spellings.js';
import { manyNames, manyNamesModel, manyNamesSql } from '../catalog/many-names.js';
import { testIdentity } from '../support/data-reader.js';
import { testEngines } from '../support/databases.js';
import { type RequestHarness, startRequestHarness } from '../support/request-harness.js';
import { sqlModelReply } from '../support/sample-project.js';

const more = [
  { id: 60_001, name: '星辰科技有限公司' },
  { id: 60_002, name: 'Zacme Ltd' },
  { id: 60_003, name: 'Zenith Ltd' },
  { id: 60_004, name: 'Zenith Inc.', region: '华南' },
  { id: 60_005, name: 'Zebra Kindergarten' },
  { id: 60_006, name: 'Client 60006' },
  ...[1, 2, 3, 4, 5, 6].map((at) => ({ id: 60_010 + at, name: `Zorro Branch ${at}` })),
];
const access = [
  { who: 'regional', tables: ['clients'], rows: { clients: 'region = :region' } },
  { who: 'finance', tables: '*' },
];
// These occur twice, so they fill the sample. More of them would make a busy machine overrun a search's time limit.
const frequent = manyNames.slice(0, 5100).flatMap((each) => [each, { ...each, id: each.id + 10_000 }]);
const options = { semantic: manyNamesModel, moreSql: manyNamesSql([...frequent, ...more]) };
const searchesIn = (run) => run.mock.calls.filter(([{ source }]) => source.includes('SELECT DISTINCT'));

for (const engine of testEngines) {
  describe.skipIf(engine.missing)(`names beyond the sample on ${engine.name}`, () => {
    let harness: RequestHarness;
    beforeAll(async () => {
      harness = await startRequestHarness({ ...options, engine: engine.name, agent: { access } });
    }, 120_000);
    afterAll(() => harness?.close());
    const ask = (text, user = 'finance') => harness.ask(text, { as: `${user}@example.com` });

    it.each([
      ['星辰科技有限公司的销售额', 60_001],
      ['星辰科技的销售额', 60_001],
      ['revenue for zacme ltd', 60_002],
      ['revenue for Zacme', 60_002],
      ['revenue for Zenith Inc.', 60_004],
      ['revenue for Client 60006', 60_006],
    ])('answers %s', async (question, expected) => {
      const { route, rows, text } = await ask(question);
      expect([route, Number(rows[0]?.[0])], text).toEqual(['direct', expected]);
    });

    it('offers buttons for several names, and for one that says much more', async () => {
      expect((await ask('revenue for Zenith')).pending?.options).toEqual(['Zenith Ltd', 'Zenith Inc.']);
      expect((await ask('revenue for Zebra')).pending?.options).toEqual(['Zebra Kindergarten']);
    });

    it('asks for more of a name that fits too many', async () => {
      expect((await ask('revenue for Zorro')).text).toContain('more of the name');
    });

    it('searches only the rows of the asker', async () => {
      expect(Number((await ask('revenue for Zenith', 'east')).rows[0][0])).toBe(60_003);
    });

    it('gives the model the names, after one search for the words', async () => {
      const run = vi.spyOn((await harness.runtime.getAgent('sales')).datasource, 'run');
      onTestFinished(() => run.mockRestore());
      await ask('revenue');
      expect(searchesIn(run)).toHaveLength(0);
      harness.model.replies(sqlModelReply('SELECT count(*) FROM clients'));
      await ask('Has Zacme ever grumbled about anything?');
      expect(harness.model.calls.at(-1).prompt).toContain('clients.name: "Zacme Ltd"');
      expect(searchesIn(run).filter(([{ source }]) => source.includes('ｚ'))).toHaveLength(1);
    });

    it('does not take a search that gave up for a missing value', async () => {
      const agent = await harness.runtime.getAgent('sales');
      const reader = agent.getValueSampler(testIdentity({ groups: { finance: {} } }));
      const read = (sql, limits) =>
        sql.includes('SELECT DISTINCT')
          ? Promise.reject(new Problem('query_stopped_by_server'))
          : reader.read(sql, limits);
      const values = agent.catalog.valuesFor({ ...reader, read });
      const filters = [{ field: 'client', op: 'in', values: ['Nobody'] }];
      const check = (source) => checkMetricFilters({ metrics: [], filters }, { model: reader.model, values: source });
      expect((await check(values)).findings).toEqual([]);
      expect((await coverFilterSpellings(filters, { reader, values })).notes).toMatchObject([{ state: 'unchecked' }]);
      expect(await findNames(['Nobody'], reader.model.dimensions, values)).toEqual({ matches: [], gaveUp: true });
      expect((await check(agent.catalog.valuesFor(reader))).findings).toMatchObject([{ kind: 'unknown_value' }]);
    });
  });
}

it('searches nothing before an approval that every query needs', async () => {
  const harness = await startRequestHarness({ ...options, agent: { approval: { when: ['always'] } } });
  onTestFinished(harness.close);
  const run = vi.spyOn((await harness.runtime.getAgent('sales')).datasource, 'run');
  harness.model.replies(sqlModelReply("SELECT amount FROM clients WHERE name = 'Zacme'"));
  expect((await harness.ask('revenue for Zacme')).status).toBe('needs_approval');
  expect(searchesIn(run)).toEqual([]);
}, 60_000);
