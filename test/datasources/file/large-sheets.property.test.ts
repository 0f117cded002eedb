import { expect, test } from 'vitest';
import { file, read } from './files.js';

/** Groups of 50 rows and a subtotal with no label, with as many cells as asked for. */
function groupedSheet(cells: number) {
  const padding = ','.repeat(97);
  const lines = [`region,store,revenue${padding}`];
  let total = 0;
  for (let group = 0; lines.length * 100 < cells; group++) {
    const amounts = Array.from({ length: 50 }, (_, at) => 1000 + (((group * 50 + at) ** 2 * 7919) % 8999));
    const sum = amounts.reduce((sofar, amount) => sofar + amount, 0);
    lines.push(...amounts.map((amount, at) => `R${group},S${at},${amount}${padding}`), `R${group},,${sum}${padding}`);
    total += sum;
  }
  return { sheet: file('large.csv', lines.join('\n')), total };
}

test('reads the layout of a sheet of over a million cells', async () => {
  const { sheet, total } = groupedSheet(1_100_000);
  const [table] = (await read(sheet)).tables;
  expect(table?.lines.slice(1).reduce((sum, line) => sum + Number(line.split('|')[2]), 0)).toBe(total);
  expect(table?.questions).toBeUndefined();
});

test('asks before it counts a laid-out sheet that is too large to hold', async () => {
  const [table] = (await read(groupedSheet(5_100_000).sheet)).tables;
  expect(table?.questions).toMatchObject([{ kind: 'largeSheet' }]);
});
