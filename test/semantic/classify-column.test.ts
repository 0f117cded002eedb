import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { classifyColumn } from '../../src/semantic/sensitivity/classify-column.js';
import { judgeValues } from '../../src/semantic/sensitivity/judge-values.js';

const judged = readFileSync(new URL('labelled-columns.txt', import.meta.url), 'utf8')
  .split('\n')
  .filter((line) => /^[01]/.test(line))
  .map((line) => {
    const [label, path, nativeType, comment, values] = line.split('|');
    const [tableName, name] = path.split('.');
    const table = { name: tableName };
    const column = { name, nativeType, type: nativeType === 'json' ? 'text' : nativeType, comment };
    const verdict = classifyColumn(table, column, values ? judgeValues(table, column, values.split(';')) : undefined);
    return { path, sensitive: label === '1', concealed: verdict !== undefined };
  });

it.each([
  ['tuning', 0],
  ['held-out', 1],
])('conceals personal data and leaves business data alone in the %s half', (_, half) => {
  const own = judged.filter((_, at) => at % 2 === half);
  const concealedShare = (sensitive: boolean) => {
    const some = own.filter((each) => each.sensitive === sensitive);
    return some.filter(({ concealed }) => concealed).length / some.length;
  };
  expect(concealedShare(true)).toBeGreaterThan(0.8);
  expect(concealedShare(false)).toBeLessThan(0.12);
});

it.each([
  ['奖金_2', 'number', true],
  ['实发_2', 'number', true],
  ['手机2', 'text', true],
  ['电话次数_2', 'number', false],
])('judges the numbered column %s as it does the first', (name, type, isConcealed) => {
  const verdict = classifyColumn({ name: '员工' }, { name, nativeType: type, type }, undefined);
  expect(verdict !== undefined).toBe(isConcealed);
});
