import { expect, test } from 'vitest';
import writeXlsxFile from 'write-excel-file/node';
import { file, read, type SheetSpec, styled, workbook } from './files.js';

const small = [
  ['k', 'v'],
  ['a', 1],
];
const sheet = async (spec: Omit<SheetSpec, 'name'>, parts?: Record<string, string>, properties?: string) =>
  (await read(file('book.xlsx', workbook([{ name: 'Sheet1', ...spec }], parts, properties)))).tables[0];

test('each visible sheet with data is a table', async () => {
  const sheets = [
    { name: '销售', rows: small },
    { name: 'R&amp;D 1.2', rows: small },
    { name: 'Secret', rows: small, state: 'veryHidden' },
    { name: 'Blank', rows: [] },
  ];
  const { tables, skippedSheets } = await read(file('book.xlsx', workbook(sheets)), file('销售.csv', 'k,v\na,1\n'));
  expect(tables.map(({ name }) => name)).toEqual(['销售', 'R&D 1_2', '销售_2']);
  expect(skippedSheets).toMatchObject([
    { sheet: 'Secret', why: 'hidden' },
    { sheet: 'Blank', why: 'empty' },
  ]);
});

test('reads what a library wrote, and names a lone unnamed sheet after the file', async () => {
  const day = { value: new Date('2024-03-01Z'), format: 'dd/mm/yyyy' };
  const bytes = await writeXlsxFile([
    ['day', 'who', 'ok', 'v'],
    [day, 'a < b', true, 1.234],
  ]).toBuffer();
  expect((await read(file('sales.xlsx', bytes))).tables).toMatchObject([
    { name: 'sales', lines: ['day|who|ok|v', '2024-03-01|a < b|true|1.234'], types: 'date text boolean number' },
  ]);
});

test('numbers mean what their formats show', async () => {
  const values = [styled('chineseDate', 45296), styled('datetime', 45296.5), styled('time', 0.75)];
  const table = await sheet({
    rows: [[...'abcdefg'], [...values, styled('percent', 0.125), styled('yuan', 9.5), styled('zeros', 42), 0.1 + 0.2]],
  });
  expect(table?.lines[1]).toBe('2024-01-05|2024-01-05 12:00:00|18:00:00|0.125|9.5|000042|0.3');
  expect(table?.columns.flatMap(({ unit }) => unit ?? [])).toEqual(['%', '¥']);
  const mac = await sheet({ rows: [['d'], [styled('date', 43834)]] }, {}, 'date1904="1"');
  expect(mac?.lines[1]).toBe('2024-01-05');
});

test('a merged label holds for its rows, and a merged amount is counted once', async () => {
  const table = await sheet({
    rows: [
      ['运费明细'],
      ['地区', '订单号', '商品', '费用', null],
      [null, null, null, '运费', '货款'],
      ['华东', 501, 'a', 10, 1],
      [null, null, 'b', null, 2],
      ['合计', null, null, 10, '<c r="@"><f>SUM(E4:E5)</f><v>3</v></c>'],
    ],
    merges: ['A1:E1', 'A2:A3', 'B2:B3', 'C2:C3', 'D2:E2', 'A4:A5', 'B4:B5', 'D4:D5'],
  });
  expect(table?.lines).toEqual(['地区|订单号|商品|运费|货款', '华东|501|a|10|1', '华东|501|b||2']);
});

test('formulas give their saved results, and a column that lacks one is not a number', async () => {
  const formula = (rest: string, type = 'n') => `<c r="@" t="${type}"><f>A1</f>${rest}</c>`;
  const table = await sheet({
    rows: [
      [...'abc'],
      [formula('<v>2</v>'), formula('<v>x</v>', 'str'), 1],
      [formula('<v>#REF!</v>', 'e'), 'y', formula('')],
    ],
  });
  expect(table).toMatchObject({ lines: ['a|b|c', '2|x|1', '|y|#UNCALCULATED'], types: 'number text text' });
  expect(table?.notes).toContainEqual({ kind: 'rows', what: 'uncalculated', line: 3, count: 1 });
});

test('joins rich text, without phonetic guides', async () => {
  const strings =
    '<sst><si><r><t>東</t></r><r><t>京_x000D_\n都&#134071;&#x1F600;</t></r><rPh><t>トウ</t></rPh></si></sst>';
  const table = await sheet(
    {
      rows: [
        ['k', 'v'],
        ['<c r="@" t="s"><v>0</v></c>', 1],
      ],
    },
    { 'xl/sharedStrings.xml': strings },
  );
  expect(table?.lines[1]).toBe('東京\n都𠮷😀|1');
});

/** A workbook whose directory gives this unpacked size for its sheet. */
function claiming(size: number) {
  const bytes = Buffer.from(workbook([{ name: 'S', rows: Array(500).fill(['a', 1]) }]));
  bytes.writeUInt32LE(size, bytes.lastIndexOf('PK\x01\x02') + 24);
  return bytes;
}

const oldFormat = Buffer.from('d0cf11e0a1b11ae1', 'hex');

test.each([
  ['bomb.xlsx', claiming(2 ** 31), /unpacks to more than 1024 MB/],
  ['lying-bomb.xlsx', claiming(100), /damaged/],
  ['cut.xlsx', claiming(100).subarray(0, 500), /damaged/],
  ['broken.xlsx', workbook([{ name: 'S', rows: [['<c r="@"><v>1</v']] }]), /Sheet S: It is damaged/],
  ['wide.xlsx', workbook([{ name: 'S', rows: [['<c r="XFD1"><v>1</v></c>']] }]), /more than 1000 columns/],
  ['old.xls', oldFormat, /damaged/],
  ['page.xls', '<html><p>Please sign in</p></html>', /not a table/],
  ['book.ods', oldFormat, /\.ods workbooks cannot be read\. Save it as XLSX/],
  ['locked.xlsx', oldFormat, /password/],
  ['blank.xlsx', workbook([{ name: 'S', rows: [] }]), /No visible sheet/],
  ['slides.pdf', oldFormat, /Only CSV/],
])('refuses %s', async (name, bytes, message) => {
  await expect(read(file(name, bytes))).rejects.toMatchObject({
    code: 'bad_file',
    message: expect.stringMatching(message),
  });
});
