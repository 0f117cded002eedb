import { readdirSync, readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { readDialogues, sampleDialogues } from '../../../src/app/eval/cases.js';
import { packagePath } from '../../../src/base/package-path.js';
import { isSharedDataMissing, sharedPath } from '../../support/prerequisites.js';
import { createTempFolder } from '../../support/temp-folder.js';

const read = (content: string | Buffer) => readDialogues(createTempFolder({ 'q.jsonl': content }).path('q.jsonl'));
const line = (more: object = {}) => JSON.stringify({ question: 'q', sql: 'select 1', ...more });

it('reads a file saved on Windows, and gathers each dialogue in the order of its turns', () => {
  const lines = [
    line({ id: 7, dialogue: 'd', turn: 2, note: 'mine', evidence: null }),
    '  ',
    line({ sql: undefined, rows: [['华东', 1.5, true, null]] }),
    line({ dialogue: 'd', turn: 1, sql: null }),
  ];
  expect(read(`\ufeff${lines.join('\r\n')}`)).toMatchObject([
    [
      { id: 'line-4', sql: null },
      { id: '7', line: 1 },
    ],
    [{ rows: [['华东', '1.5', 'true', null]] }],
  ]);
});

it.each([
  [`${line()},`, 'not a JSON object'],
  ['[1]', 'not a JSON object'],
  [line({ question: ' ' }), 'question: It is empty'],
  [line({ sql: undefined }), 'Give "sql" or "rows"'],
  [line({ rows: [[1]] }), 'Give either'],
  [line({ alternative: ['select 2'] }), 'Did you mean "alternatives"?'],
  [line({ sql: null, rows: [1, 2] }), 'rows.0: A row is a list'],
  [line({ sql: null, rows: [[1], [1, 2]] }), 'differ in length'],
  ['{"question":"q","rows":[[123456789012345678]]}', 'in quotes'],
  [line({ id: 'a' }), 'Line 1 has the same id'],
  [line({ turn: 2 }), 'needs the "dialogue"'],
  [line({ dialogue: 'd', turn: 1 }), 'Line 1 has the same dialogue and turn'],
  [line({ dialogue: 'd' }), 'Give a "turn" both here and on line 1'],
  [line({ dialogue: 'd', turn: 2, db: 'other' }), '"db" is not that of line 1'],
])('names the line of %s', (bad, message) => {
  const reading = () => read(`${line({ id: 'a', dialogue: 'd', turn: 1 })}\n\n${bad}\n`);
  expect(reading).toThrow('q.jsonl:3: ');
  expect(reading).toThrow(message);
});

it('says what is wrong with a file as a whole', () => {
  expect(() => read('\n')).toThrow('holds no questions');
  expect(() => read(Buffer.from(`\ufeff${line()}`, 'utf16le'))).toThrow('save it as UTF-8');
  expect(() => readDialogues('missing.jsonl')).toThrow('There is no file missing.jsonl');
});

it('draws whole dialogues, the same for a seed, and more of the same for a larger size', () => {
  const all = readDialogues(packagePath('examples/shop/eval.jsonl'));
  const drawn = sampleDialogues(all, 20, 'a');
  expect([20, 21]).toContain(drawn.flat().length);
  expect(sampleDialogues(all.toReversed(), 20, 'a').toReversed()).toEqual(drawn);
  expect(sampleDialogues(all, 40, 'a')).toEqual(expect.arrayContaining(drawn));
  expect(sampleDialogues(all, 20, 'b')).not.toEqual(drawn);
  expect(sampleDialogues(all, 1000, 'a')).toEqual(all);
});

it.skipIf(isSharedDataMissing())('reads every public set as it is', () => {
  for (const name of readdirSync(sharedPath('data', 'questions'))) {
    const file = sharedPath('data', 'questions', name);
    expect(readDialogues(file).flat(), name).toHaveLength(readFileSync(file, 'utf8').trim().split('\n').length);
  }
});
