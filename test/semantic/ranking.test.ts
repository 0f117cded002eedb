import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { resultBlocks } from '../../cards/blocks/result-blocks.js';
import { compileMetricQuery, finishMetricResult } from '../../src/semantic/compiler/compile.js';
import type { MetricQuery } from '../../src/semantic/queries/metric-query.js';
import { type TestDatabase, testEngines } from '../support/databases.js';
import { type Modelled, modelled } from './modelled.js';

const setup = `CREATE TABLE sales (id INT PRIMARY KEY, area VARCHAR(9), rep VARCHAR(9), amount DECIMAL(9, 2));
  INSERT INTO sales VALUES (1, 'east', 'a', 0.1), (2, 'east', 'a', 10.2), (3, 'east', 'b', 10.3), (4, 'west', 'c', 5), (5, 'west', 'd', 1);`;
const model = `
metrics:
  revenue: { table: sales, sql: sum(amount) }
  mean: { table: sales, sql: avg(amount) }
dimensions:
  area: { table: sales, sql: area }
  rep: { table: sales, sql: rep }`;

describe.each(testEngines.filter(({ missing }) => !missing))('a ranking on $name', (engine) => {
  let database: TestDatabase;
  let books: Modelled;
  beforeAll(async () => {
    database = await engine.create(setup);
    books = await modelled(database, model);
  }, 60_000);
  afterAll(() => database.drop());

  async function rank(query: Partial<MetricQuery>, maxRows = 100) {
    const compiled = compileMetricQuery({ metrics: ['revenue'], by: ['rep'], ...query }, books.context());
    const result = finishMetricResult(compiled, await books.reader.read(compiled.fetchSql, { maxRows }));
    expect(result.rows).toEqual((await books.reader.read(compiled.sql, { maxRows })).rows);
    return result;
  }

  it.each([
    [{ limit: 1 }, 1, true],
    [{ limit: 2 }, 2, undefined],
    [{ limit: 9 }, 4, undefined],
    [{ limit: 1, share: true }, 1, true],
    [{ limit: 1, metrics: ['mean', 'revenue'], order: { by: 'revenue', direction: 'desc' } }, 1, true],
    [{ limit: 1, by: ['area', 'rep'], limitPer: ['area'] }, 2, true],
    [{ limit: 1, by: ['area', 'rep'], limitPer: ['area'], metrics: ['mean'] }, 2, undefined],
  ])('knows whether %j ends in a tie', async (query, rows, tied) => {
    const result = await rank(query as MetricQuery);
    expect([result.rows.length, result.tied]).toEqual([rows, tied]);
  });

  it('is not cut off by losing the runner-up', async () => {
    expect((await rank({ limit: 2 }, 2)).truncated).toBe(false);
  });

  it('names no sole winner in a tie', async () => {
    const { summary, blocks } = resultBlocks(await rank({ limit: 1 }), { language: 'en' });
    expect(summary).toContain('a (tied)');
    expect(blocks.at(-1)).toEqual({ kind: 'notes', notes: [expect.stringContaining('A tie')] });
  });

  it('says that the lowest sum leaves out groups with no rows, which have no average', async () => {
    const lowest = (by: string) => rank({ metrics: [by], limit: 1, order: { by, direction: 'asc' } });
    expect(resultBlocks(await lowest('revenue'), { language: 'en' }).blocks.at(-1)).toEqual({
      kind: 'notes',
      notes: ['Any rep with no records at all is left out, and may be lower still'],
    });
    expect((await lowest('mean')).skipsEmpty).toBeUndefined();
  });
});
