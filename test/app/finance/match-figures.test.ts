import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { bridgeLines } from '../../../cards/wording/figure-match.js';
import { definitionEdits } from '../../../src/app/finance/definition-edits.js';
import { canSaveProposal, matchFigures } from '../../../src/app/finance/match-figures.js';
import { findBrokenChecks, runModelChecks } from '../../../src/app/finance/model-checks.js';
import { readFigurePeriod } from '../../../src/app/finance/trusted-figure.js';
import { editYaml, yamlContent } from '../../../src/base/config-file/edit-yaml.js';
import { inlineYaml } from '../../../src/base/config-file/yaml-file.js';
import { parseFigure } from '../../../src/text/parse-figure.js';
import { calendar } from '../../semantic/modelled.js';
import { type TestDatabase, testEngines } from '../../support/databases.js';
import { datasourceFor } from '../drafting/drafted.js';
import { figureOf, isReal, isSale, type Order, orders, refunds, shopModel, shopSql } from './shop.js';

it.each([
  ['3,175,445.09', '3175445.09', '0.01'],
  ['¥ 3 175 445', '3175445', '1'],
  ['317.5万元', '3175000', '1000'],
  ['３１７．５万', '3175000', '1000'],
  ['USD 3.18m', '3180000', '10000'],
  ['(450.00)', '-450', '0.01'],
  ['12.4%', '0.124', '0.001'],
  ['3.175.445,09', undefined, undefined],
  ['3 mio', undefined, undefined],
])('reads the figure %s', (text, value, step) => {
  expect([parseFigure(text)?.value.toString(), parseFigure(text)?.step.toString()]).toEqual([value, step]);
});

it('takes one period that is over', () => {
  expect(readFigurePeriod('上个月', calendar)).toEqual({ from: '2025-02-01', to: '2025-02-28' });
  for (const text of ['2025-01-05 to 2025-01-20', '2025-01-05 ~ 2025-01-20'])
    expect(readFigurePeriod(text, calendar)).toEqual({ from: '2025-01-05', to: '2025-01-20' });
  expect(() => readFigurePeriod('this month', calendar)).toThrow('over');
  expect(() => readFigurePeriod('soon', calendar)).toThrow('one period');
});

describe.each(testEngines.filter(({ missing }) => !missing))('matching a figure on $name', (engine) => {
  let database: TestDatabase;
  let datasource: ReturnType<typeof datasourceFor>;
  beforeAll(async () => {
    database = await engine.create(
      shopSql.replaceAll(' timestamp', engine.name === 'mysql' ? ' datetime' : ' timestamp'),
    );
    datasource = datasourceFor(database);
  });
  afterAll(() => database.drop());

  const checksOf = (text: string) => runModelChecks(inlineYaml('model', text), datasource, calendar);
  const sales = (order: Order) => isSale(order) && order.amount;
  async function match(typed: Record<string, number | string>, model = shopModel, metric = 'revenue') {
    const figures = Object.entries(typed).map(([month, figure]) => ({
      ...readFigurePeriod(month, calendar),
      equals: typeof figure === 'string' ? figure : figure.toFixed(2),
    }));
    const found = await matchFigures({ metric, figures }, inlineYaml('model', model), datasource, calendar);
    const [first] = found.proposals;
    /** The model with the first definition, which must pass its new checks. */
    async function save() {
      const choice = { metric: found.metric, definition: first.definition, figures };
      const text = editYaml(model, definitionEdits(yamlContent(model), choice));
      expect((await checksOf(text)).map(({ failure }) => failure?.message)).toEqual(found.figures.map(() => undefined));
      return text;
    }
    return { ...found, first, save };
  }

  it('finds the statuses, the date, a second column, and the test and deleted rows', async () => {
    const figure = figureOf('2025-02', (order) => isSale(order) && isReal(order) && order.amount - order.fee, 'paidAt');
    const { verdict, first, current, save } = await match({ '2025-02': figure });
    expect(verdict).toBe('match');
    expect(first.definition).toMatchObject({
      time: 'paid_at',
      sql: expect.stringMatching(/amount_cents.* - .*fee_cents/),
    });
    expect(first.definition?.filter).toMatch(
      /is_deleted <> 1 AND status NOT IN \('cancelled', 'won.'t pay'\) AND stores.is_test <> 1|status NOT IN \('cancelled', 'won.'t pay'\) AND is_deleted <> 1 AND stores.is_test <> 1/,
    );
    expect(first.steps.reduce((sum, { effect }) => sum + effect, current)).toBeCloseTo(figure, 3);
    expect(await save()).toContain('# Reviewed by finance.');
  });

  it('subtracts refunds in another table, and takes them out again for a later figure', async () => {
    const refunded = refunds.reduce((sum, { on, amount }) => sum + (on.startsWith('2025-01') ? amount : 0), 0);
    const net = await match({ '2025-01': figureOf('2025-01', sales) - refunded });
    expect(net.first.definition?.adjustment).toMatchObject({ sign: '-', table: 'refunds', time: 'refunded_on' });
    const gross = await match({ '2025-01': figureOf('2025-01', sales) }, await net.save());
    expect(await gross.save()).not.toContain('adjust');
  });

  if (engine.name !== 'sqlite') return;

  it('says that a rounded figure may be hit by chance, until a second one settles it', async () => {
    const [january, february] = ['2025-01', '2025-02'].map((month) => figureOf(month, sales));
    const rounded = `${(february / 10_000).toFixed(1)}万`;
    expect((await match({ '2025-02': rounded })).verdict).toBe('chance');
    const both = await match({ '2025-02': rounded, '2025-01': january });
    expect([both.verdict, both.first.definition?.filter]).toEqual([
      'match',
      "status NOT IN ('cancelled', 'won''t pay')",
    ]);
  });

  it('explains the nearest definition, which cannot be saved', async () => {
    const found = await match({ '2025-02': figureOf('2025-02', sales) + 0.37 });
    expect([found.verdict, canSaveProposal(found, found.first)]).toEqual(['none', false]);
    expect(bridgeLines(found, found.first, 'en').at(-1)?.amount).toBe('+0.37');
  });

  it('names the time zone that the figure needs', async () => {
    const inShanghai = (order: Order) => new Date(Date.parse(`${order.createdAt}Z`) + 8 * 3_600_000).toISOString();
    const days = ['2025-01-03', '2025-01-04', '2025-01-05'];
    const cents = orders.filter((order) => days.includes(inShanghai(order).slice(0, 10))).map(({ amount }) => amount);
    const figures = [{ from: days[0], to: days[2], equals: String(cents.reduce((a, b) => a + b) / 100) }];
    const zone = { timezone: 'Asia/Shanghai' };
    const source = { ...datasource, ...zone };
    const found = await matchFigures({ metric: '营收', figures }, inlineYaml('m', shopModel), source, {
      ...calendar,
      ...zone,
    });
    expect(found.proposals[0].steps[0].changes).toEqual([{ kind: 'data_timezone', text: 'UTC' }]);
    expect(canSaveProposal(found, found.proposals[0])).toBe(false);
  });

  it('lifts a table filter that finance does not apply, and keeps it for the table’s own metrics', async () => {
    const model = `${shopModel.replace('{ names: [store] }', '{ filter: is_test = 0 }')}  shops: { table: stores, sql: count(*) }\n`;
    const { first, save } = await match({ '2025-01': figureOf('2025-01', sales) }, model);
    expect(first.definition?.liftedFilters).toEqual(['stores']);
    expect(yamlContent(await save()).metrics.shops.filter).toBe('is_test = 0');
  });

  it('adds a metric that the model lacks, and subtracts rows of one status', async () => {
    const figure = figureOf('2025-01', ({ fee, status }) => (status === 'cancelled' ? -fee : fee));
    const { first, save } = await match({ '2025-01': figure }, shopModel, 'Fee income');
    expect(first.definition?.sql).toBe(
      "sum(CASE WHEN status = 'cancelled' THEN -(fee_cents) ELSE fee_cents END) / 100.0",
    );
    expect(yamlContent(await save()).metrics.fee_income.names).toEqual(['Fee income']);
  });

  it('gives a new revenue its free names and its columns’ currency', async () => {
    const model = shopModel
      .replace('  revenue:\n    names: [revenue, 营收]', '  gross:\n    names: [sales]')
      .replace('revenue / ', 'gross / ')
      .replace(
        'time: created_at,',
        'time: created_at, columns: { fee_cents: { format: currency, unit: EUR, scale: 0.01 } },',
      );
    const { save } = await match({ '2025-01': figureOf('2025-01', ({ fee }) => fee) }, model, 'revenue');
    const { names, ...entry } = yamlContent(await save()).metrics.revenue;
    expect(names).toEqual(['revenue', '营收', '收入', '营业收入', '销售额', '营业额']);
    expect(entry).toMatchObject({ format: 'currency', unit: 'EUR' });
  });

  it('drops “in any status” from the names of a metric whose statuses it has settled', async () => {
    const model = shopModel.replace('[revenue, 营收]', '[takings in any status, 不分状态的实收]');
    const { save } = await match({ '2025-01': figureOf('2025-01', (order) => isSale(order) && order.amount) }, model);
    expect(yamlContent(await save()).metrics.revenue.names).toEqual(['takings', '实收']);
  });

  it('only compares a ratio', async () => {
    expect((await match({ '2025-01': 12.34 }, shopModel, 'order_value')).verdict).toBe('not_searched');
  });

  it('blames an edit for the checks that it breaks, and not for those that the data has', async () => {
    const saved = await (await match({ '2025-01': figureOf('2025-01', ({ amount }) => amount) })).save();
    const stale = editYaml(saved, [{ path: ['checks', 0, 'equals'], value: '1.00' }]);
    const broken = async (before: string, after: string) =>
      findBrokenChecks(await checksOf(after), () => checksOf(before));
    expect((await broken(saved, saved.replace('100.0', '10.0')))[0].message).toMatch(
      /revenue from 2025-01-01 .* must be/,
    );
    expect(await broken(stale, stale.replace('营收', '收入'))).toEqual([]);
    expect(await broken(stale, stale.replace('100.0', '10.0'))).toHaveLength(1);
  });
});
