import fc from 'fast-check';
import iconv from 'iconv-lite';
import { beforeAll, describe, expect, test } from 'vitest';
import { file, read } from './files.js';

const clean = ['region|amount', 'North|1200.50', 'South|-35.25'];
const chinese = '地区,产品,销售额\n华东,笔记本电脑,1200.50\n华南,打印机,35.25\n';
const chineseLines = ['地区|产品|销售额', '华东|笔记本电脑|1200.50', '华南|打印机|35.25'];
const column = (...values: string[]) => `k,v\n${values.map((value) => `a,"${value}"\n`).join('')}`;
const cells = (...values: string[]) => ['k|v', ...values.map((value) => `a|${value}`)];

/** What is saved, what is read, and the types if they matter. */
const cases: Record<string, [string | Uint8Array, string[], string?]> = {
  GBK: [iconv.encode(chinese, 'gbk'), chineseLines],
  'GBK after a long run of ASCII': [
    iconv.encode(`k,v\n${'x'.repeat(9000).concat(',1\n').repeat(40)}华东地区的门店,2\n华南地区的门店,3\n`, 'gbk'),
    ['k|v', ...Array(40).fill(`${'x'.repeat(9000)}|1`), '华东地区的门店|2', '华南地区的门店|3'],
  ],
  'UTF-16 with tabs': [iconv.encode(chinese.replaceAll(',', '\t'), 'utf16'), chineseLines],
  BOM: [`\ufeff${chinese}`, chineseLines],
  'Windows-1252': [iconv.encode('city,n\nZürich,1\nOrléans,2\n', 'cp1252'), ['city|n', 'Zürich|1', 'Orléans|2']],
  'semicolons and decimal commas': ['region;amount\r\nNorth;1.200,50\rSouth;-35,25\n', clean, 'text number'],
  pounds: [iconv.encode('k,v\na,£5\n', 'cp1252'), cells('5'), 'text number'],
  'sep line': ['sep=;\nregion;amount\nNorth;1 200,50\nSouth;35,25-', clean],
  'spaces before quotes': ['region, amount\nNorth, "1,200.50"\nSouth, "(35.25)"\n', clean],
  'padded title': ['Sales report,\n,\nregion,amount\nNorth,1200.50\n\nSouth,-35.25\n,\n', clean],
  'export details': ['Exported,2024-05-01\nRows,2\n\nregion,amount\nNorth,1200.50\nSouth,-35.25\n', clean],
  'total and footer': ['region,amount\nNorth,1200.50\nSouth,-35.25\nTotal,"1,165.25"\n\nSource: ERP\n', clean],
  'total on top': ['region,amount\n合计,1165.25\nNorth,1200.50\nSouth,-35.25\n', clean],
  'total with no label': ['region,amount\nNorth,1200.50\nSouth,-35.25\n,1165.25\n', clean],
  'stale total': ['region,amount\nNorth,1200.50\nSouth,-35.25\n总 计：,9\n', clean],
  'header again': ['region,amount\nNorth,1200.50\nregion,amount\nSouth,-35.25\n', clean],
  'a row of dashes': ['region,amount\n-----,-\nNorth,1200.50\nSouth,-35.25\n', clean],
  'units row': ['region,amount\n,$\nNorth,1200.50\nSouth,-35.25\n', clean],
  'units row with a currency and a word': ['id,n,v\n-,count,$\n1,2,3.5\n2,3,4.5\n', ['id|n|v', '1|2|3.5', '2|3|4.5']],
  subtotals: [
    'r,p,v\nE,a,1\nE,b,2\nE Total,,3\nW,a,4\nW,小计,4\nGrand Total,,7\n',
    ['r|p|v', 'E|a|1', 'E|b|2', 'W|a|4'],
  ],
  'a company named Total': [
    'firm,country,v\nBP,UK,5\nShell,UK,7\nTotal,France,9\n',
    ['firm|country|v', 'BP|UK|5', 'Shell|UK|7', 'Total|France|9'],
  ],
  'a product named Total': ['p,v\nA,7\nTotal Care,7\nB,1\n', ['p|v', 'A|7', 'Total Care|7', 'B|1']],
  'a last row with gaps': ['p,q,v\nA,x,5\nB,y,7\nC,,\n', ['p|q|v', 'A|x|5', 'B|y|7', 'C||']],
  'two-row header': [
    '地区,一月,,二月,\n,收入,成本,收入,成本\n华东,1,2,3,4\n华南,5,6,7,8\n',
    ['地区|月份|收入|成本', '华东|1月|1|2', '华东|2月|3|4', '华南|1月|5|6', '华南|2月|7|8'],
  ],
  'two-row header of no periods': [
    'r,Web,,Shop,\n,in,out,in,out\nE,1,2,3,4\nW,5,6,7,8\n',
    ['r|Web in|Web out|Shop in|Shop out', 'E|1|2|3|4', 'W|5|6|7|8'],
  ],
  'years as a header': [
    'region,2023,2024\nN,5,6\nS,7,8\n',
    ['region|year|value', 'N|2023|5', 'N|2024|6', 'S|2023|7', 'S|2024|8'],
  ],
  'months as a header': ['r,1,2,3,4\nN,1,2,3,4\n', ['r|1|2|3|4', 'N|1|2|3|4']],
  'no header': ['N,5\nS,7\n', ['column_1|column_2', 'N|5', 'S|7']],
  'only text': ['People\n\nname,team\nA,x\nB,y\n', ['name|team', 'A|x', 'B|y']],
  'repeated and missing names': [',v,V,v_2,\n0,1,2,3,\n1,4,5,6,\n', ['column_1|v|V_3|v_2', '0|1|2|3', '1|4|5|6']],
  'one column': ['v\n12,5\n7,25\n', ['v', '12.50', '7.25']],
  'one column with a gap': ['v\n1\nn/a\n3\n', ['v', '1', '', '3']],
  'SQL in names': ['"a""); drop table x; --",b\nit\'s,1\n', ['a"); drop table x; --|b', "it's|1"]],
  money: [
    column('¥1,200.50', '-¥3', '(¥4.10)', '￥ 5', '6元', '1.2万'),
    cells('1200.50', '-3.00', '-4.10', '5.00', '6.00', '12000.00'),
  ],
  percentages: [column('12.5%', '-3%', '0'), cells('0.125', '-0.030', '0.000')],
  'exact decimals': [column('0.1', '123456789012345678.91'), cells('0.10', '123456789012345678.91')],
  'odd spellings': [column('１２', '−3', '1.5E+3', "1'000", '1,23,456'), cells('12', '-3', '1500', '1000', '123456')],
  'missing numbers': [column('1', 'N/A', '#DIV/0!', '-'), cells('1', '', '', ''), 'text number'],
  'NA among text': [column('EU', 'NA'), cells('EU', 'NA')],
  'leading zeros': [column('007', '12'), cells('007', '12'), 'text text'],
  '18-digit ids': [column('110101199003070011'), cells('110101199003070011'), 'text text'],
  'two currencies': [column('$5', '€6'), cells('$5', '€6'), 'text text'],
  'percentages among plain numbers': [column('5%', '6'), cells('5%', '6'), 'text text'],
  'date spellings': [
    column('2024/1/5', '2024年1月5日', '2024.01.05', '5 Jan 2024', 'January 5, 2024', '05-Jan-24', '05.01.2024'),
    cells(...Array(7).fill('2024-01-05')),
    'text date',
  ],
  'day first': [column('01/02/2024', '13/02/2024'), cells('2024-02-01', '2024-02-13')],
  'month first': [column('1/2/2024 1:05 PM', '2/13/2024'), cells('2024-01-02 13:05:00', '2024-02-13 00:00:00')],
  offsets: [
    column('2024-01-05T08:00:00+08:00', '2024-01-05T01:00Z'),
    cells('2024-01-05 00:00:00+00', '2024-01-05 01:00:00+00'),
  ],
  'a day that does not exist': [column('2024-02-30', '2024-02-01'), cells('2024-02-30', '2024-02-01'), 'text text'],
  'both orders of day and month': [column('13/02/2024', '02/13/2024'), cells('13/02/2024', '02/13/2024'), 'text text'],
  'both decimal marks': [column('1.5', '2,5'), cells('1.5', '2,5'), 'text text'],
  'dates as digits': ['date,日期,n\n20240105,45296,45296\n', ['date|日期|n', '2024-01-05|2024-01-05|45296']],
};

describe('files as people save them', () => {
  let tables: Awaited<ReturnType<typeof read>>['tables'];
  const tableOf = (name: string) => tables.find((table) => table.name === name);
  beforeAll(async () => {
    ({ tables } = await read(...Object.entries(cases).map(([name, [content]]) => file(`${name}.csv`, content))));
  });

  test.each(Object.entries(cases))('%s', (name, [, lines, types]) => {
    expect(tableOf(name)).toMatchObject({ lines, rows: lines.length - 1, ...(types && { types }) });
  });

  test('says what it left out or interpreted', () => {
    expect(tableOf('GBK')?.notes).toEqual([{ kind: 'encoding', encoding: 'GB18030' }]);
    expect(tableOf('padded title')?.notes).toEqual([{ kind: 'rows', what: 'title', line: 1, count: 1 }]);
    expect(tableOf('subtotals')?.notes).toEqual([{ kind: 'rows', what: 'total', line: 4, count: 3 }]);
    expect(tableOf('two currencies')?.notes).toEqual([
      { kind: 'column', what: 'mixed', column: 'v', line: 3, value: '€6' },
    ]);
    expect(tableOf('money')?.columns[1]).toEqual({ name: 'v', type: 'number', unit: '¥' });
  });
});

test.each([
  ['k,v\n"a\nb",1\nc,2\nd,1,200\n', /Line 5 has 3 fields, not 2/],
  ['k,v,note\na,1,x\nb,2,\nc,1,200,\n', /Line 4 has 4 fields, not 3/],
  ['k,v\na,1\n"b,2\nc,3\n', /Line 3 has a quotation mark/],
  ['1\n'.repeat(5_000_002), /more than 5000000 rows/],
  ['k,v\n', /no rows of data/],
  ['', /empty/],
  ['<html><table></table></html>', /HTML/],
  [`${'c,'.repeat(1100)}c\n`, /more than 1000 columns/],
])('refuses what it would have to guess: %#', async (content, message) => {
  await expect(read(file('f.csv', content))).rejects.toMatchObject({
    code: 'bad_file',
    message: expect.stringMatching(message),
  });
});

test('lets a column settle its neighbour, and says so', async () => {
  const { tables } = await read(file('f.csv', 'a;b;c;d\n1.234;2,5;01/02/2024;13/02/2024\n'));
  expect(tables[0]?.lines[1]).toBe('1234|2.5|2024-02-01|2024-02-13');
  expect(tables[0]?.notes).toMatchObject([
    { what: 'decimalComma', line: 2, value: '1.234' },
    { what: 'dayFirst', value: '01/02/2024' },
  ]);
});

test('goes by the whole file, not by its start', async () => {
  const text = `k,code,v\n${'abcdefghij,12,1\n'.repeat(20_000)}华东地区的销售部门,007,2.5\nTotal,,20002.5\n`;
  const [table] = (await read(file('f.csv', text))).tables;
  expect(table).toMatchObject({ rows: 20_001, types: 'text text number' });
  expect(table?.lines.at(-1)).toBe('华东地区的销售部门|007|2.5');
});

test('any amounts and texts come back as they were, in any locale', async () => {
  const text = fc.string({ unit: fc.constantFrom(...'ab中 ,;\t"\n\'\\') }).map((inner) => `x${inner}y`);
  const cents = fc.integer({ min: -2e9, max: 2e9 }).filter((value) => value % 100 !== 0);
  const locale = fc.constantFrom(['en-US', ','], ['de-DE', ';'], ['fr-FR', ';'], ['de-CH', '\t'], ['en-IN', '|']);
  const samples = fc.sample(
    fc.tuple(locale, fc.array(fc.tuple(text, cents), { minLength: 1, maxLength: 80, size: 'max' })),
    {
      seed: 5,
      numRuns: 40,
    },
  );
  const files = samples.map(([[tag, separator], rows], index) => {
    const format = new Intl.NumberFormat(tag, { minimumFractionDigits: 2 });
    const lines = [['k', 'v'], ...rows.map(([key, value]) => [key, format.format(value / 100)])];
    const quoted = lines.map((line) => line.map((cell) => `"${cell.replaceAll('"', '""')}"`).join(separator));
    return file(`t${index}.csv`, quoted.join('\r\n'));
  });
  expect((await read(...files)).tables.map(({ lines }) => lines.slice(1))).toEqual(
    samples.map(([, rows]) => rows.map(([key, value]) => `${key}|${(value / 100).toFixed(2)}`)),
  );
});
