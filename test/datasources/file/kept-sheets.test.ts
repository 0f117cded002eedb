import { beforeAll, expect, test } from 'vitest';
import { read, readWith } from './files.js';
import { keptSheetFiles, keptSheets } from './kept-sheets.js';

type Tables = Awaited<ReturnType<typeof read>>['tables'];
/** The one doubtful row that is data. Every other is what its question's last option says. */
const dataRows = ['Others'];
let [unanswered, answered]: Tables[] = [];

beforeAll(async () => {
  unanswered = (await read(...keptSheetFiles)).tables;
  const choices = unanswered
    .flatMap(({ questions = [] }) => questions.filter(({ kind }) => kind !== 'measures'))
    .map(({ id, options, value = '' }) => [id, dataRows.includes(value) ? 'data' : options.at(-1)]);
  answered = (await readWith(Object.fromEntries(choices), ...keptSheetFiles)).tables;
});

test.each(Object.entries(keptSheets))('%s', (name, [, column, total]) => {
  const [table, another] = answered.filter(
    ({ file, columns }) => file.startsWith(`${name}.`) && columns.some((each) => each.name === column),
  );
  expect(another).toBeUndefined();
  if (total === undefined)
    return expect(table?.questions).toMatchObject([{ kind: 'measures', columns: expect.arrayContaining([column]) }]);
  const at = table?.columns.findIndex((each) => each.name === column) ?? 0;
  expect(table?.lines.slice(1).reduce((sum, line) => sum + Number(line.split('|')[at]), 0)).toBeCloseTo(total);
});
