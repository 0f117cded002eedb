import fc from 'fast-check';
import { expect, test } from 'vitest';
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
