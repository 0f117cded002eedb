import { readSheet } from 'read-excel-file/node';
import { describe, expect, it } from 'vitest';
import { exportResult } from '../../src/results/export-result.js';
import type { Result, ResultColumn } from '../../src/sql/result.js';
import { byRegion, number, resultOf, text, times } from './samples.js';

const sheetOf = async (result: Result) => readSheet(await exportResult(result, 'xlsx', 'zh-CN'), { trim: false });
const csvOf = async (result: Result) => (await exportResult(result, 'csv', 'zh-CN')).toString();
const cellsOf = async (column: ResultColumn, ...cells: string[]) =>
  (await sheetOf(resultOf([column], ...cells))).slice(1).flat();
const formulas = ['=1+1', '+1+1', '-1+1', '@SUM(A1)', '\t=1', ' =1', '＝1'];

describe('XLSX', () => {
  it('holds numbers under headers in the language asked for', async () => {
    expect((await sheetOf(byRegion)).slice(0, 2)).toEqual([
      ['region', '销售额'],
      ['East', 1543210.5],
    ]);
  });

  it('keeps as text the numbers that Excel would round', async () => {
    const long = ['9007199254740993', '123456789012345.67', '1234567890.12345678', '1e400'];
    expect(await cellsOf(number('amount'), '-0.5', '0.30000000000000004', ...long)).toEqual([-0.5, 0.3, ...long]);
    expect(await cellsOf(number('id'), '42', '1000000000000000000')).toEqual([42, '1000000000000000000']);
    expect(await cellsOf(text('zip'), '00123')).toEqual(['00123']);
  });

  it('holds dates as dates, where Excel can', async () => {
    expect(
      await cellsOf({ name: 'at', type: 'datetime' }, '2026-03-01', '2026-03-01 12:00:00', '1850-01-01', '0000-00-00'),
    ).toEqual([new Date('2026-03-01T00:00:00Z'), new Date('2026-03-01T12:00:00Z'), '1850-01-01', '0000-00-00']);
  });

  it('keeps any text as text', async () => {
    const cells = [...formulas, 'constructor', '__proto__', '<a>&amp;', '华东😀'];
    expect((await sheetOf(resultOf([text('=A1')], ...cells))).flat()).toEqual(['=A1', ...cells]);
  });

  it('holds every row, and only a header when there is none', async () => {
    expect(await cellsOf(number('n'), ...times(21_000, String))).toEqual(times(21_000, Number));
    expect(await sheetOf(resultOf([text('name')]))).toEqual([['name']]);
  });
});

describe('CSV', () => {
  it('is UTF-8 with a byte-order mark, exact, and tells NULL from empty', async () => {
    const result = resultOf([text('区域'), number('n')], '华东, "一"|-9007199254740993.50', '|~', 'a;=1|0');
    expect(await csvOf(result)).toBe('\ufeff区域,n\r\n"华东, ""一""",-9007199254740993.50\r\n"",\r\n"a;=1",0\r\n');
  });

  it('starts no cell or header with a formula', async () => {
    const lines = (await csvOf(resultOf([text('=A1')], ...formulas))).slice(1).split('\r\n').slice(0, -1);
    expect(lines.map((line) => line.replaceAll('"', ''))).toEqual(['=A1', ...formulas].map((cell) => `'${cell}`));
  });
});
