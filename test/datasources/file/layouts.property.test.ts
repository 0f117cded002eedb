import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readBlock } from '../../../src/datasources/file/layout/read-block.js';
import { read, readWith } from './files.js';
import { layOut, layoutArbitrary } from './layout-generator.js';

type Tables = Awaited<ReturnType<typeof read>>['tables'];

const cases = fc
  .sample(fc.noBias(layoutArbitrary), { seed: 21, numRuns: 120 })
  .map((layout, index) => layOut(layout, `sheet${index}x`));

function totalsByPlace(tables: Tables) {
  const totals: Record<string, number> = {};
  for (const cells of tables.flatMap(({ lines }) => lines.slice(1).map((line) => line.split('|')))) {
    const key = cells.filter((cell) => /^(Region|State|City) /.test(cell)).join();
    totals[key] = Math.round(((totals[key] ?? 0) + Number(cells.at(-1))) * 100) / 100;
  }
  return totals;
}

const grandTotal = (totals: Record<string, number>) => Object.values(totals).reduce((sum, value) => sum + value, 0);

test('a flat table of small numbers loses no row unless someone says so', () => {
  const numbers = fc.array(fc.integer({ min: 1, max: 5 }), { minLength: 2, maxLength: 2 });
  const tables = fc.sample(fc.noBias(fc.array(numbers, { minLength: 3, maxLength: 9 })), { seed: 21, numRuns: 400 });
  for (const [index, table] of tables.entries()) {
    const lines = [['item', 'qty', 'sales'], ...table.map((values, at) => [`item ${at}`, ...values.map(String)])];
    const block = lines.map((cells, at) => ({ line: at + 1, cells: cells.slice(0, 2 + (index % 2)) }));
    const { rows } = readBlock(block, { sourceNames: [], choose: (_, options) => options[0] });
    expect(rows.length, lines.join(' / ')).toBe(table.length);
  }
}, 30_000);

test('every layout of a flat table gives its totals, at once or after a question', async () => {
  const tablesOf = (tables: Tables, { files }: (typeof cases)[number]) =>
    tables.filter((table) => files.some(({ name }) => name === table.file));
  const { tables } = await read(...cases.flatMap(({ files }) => files));
  const asking = cases.filter((each) => tablesOf(tables, each).some(({ questions }) => questions));
  expect(asking.length).toBeLessThan(cases.length / 6);
  for (const each of cases.filter((other) => !asking.includes(other)))
    expect(
      tablesOf(tables, each).map((table) => totalsByPlace([table])),
      each.files[0]?.name,
    ).toEqual([each.totals]);

  // In these sheets, every doubtful row is a total and every blank label is the one above.
  const readings = tables.flatMap(({ questions = [] }) => questions.map(({ id, options }) => [id, options[1]]));
  const answered = await readWith(Object.fromEntries(readings), ...asking.flatMap(({ files }) => files));
  for (const each of asking)
    expect(grandTotal(totalsByPlace(tablesOf(answered.tables, each))), each.files[0]?.name).toBeCloseTo(
      grandTotal(each.totals),
    );
}, 60_000);
