import { utils, write } from '@e965/xlsx';
import iconv from 'iconv-lite';
import { beforeAll, describe, expect, test } from 'vitest';
import { createLayoutWatcher } from '../../../src/datasources/file/layout/large-sheet.js';
import { createGridScanner } from '../../../src/datasources/file/table/scan-grid.js';
import { file, read, readWith, styled, workbook } from './files.js';

const cities = ['East|Boston|100', 'East|New York|200', 'West|Denver|30', 'West|Seattle|40'];
const byRegion = ['region|city|revenue', ...cities];
const byGroup = ['group|place|revenue', ...cities];
const regions = ['region|revenue', 'East|100', 'West|200', 'North|60'];

/** The lines of a sheet, parted by ` / `, and those of each table that it holds. No question remains. */
const sheets: Record<string, [string, ...string[][]]> = {
  'indented pivot': [
    'place,revenue / East,300 /   Boston,100 /   New York,200 / West,70 /   Denver,30 /   Seattle,40 / Grand Total,370',
    byGroup,
  ],
  'pivot saved as CSV': [
    'place,revenue / East,300 / Boston,100 / New York,200 / West,70 / Denver,30 / Seattle,40 / Grand Total,370',
    byGroup,
  ],
  'pivot with no grand total': [
    'place,revenue / East,317 / Boston,110 / New York,207 / West,71 / Denver,30 / Seattle,41',
    ['group|place|revenue', 'East|Boston|110', 'East|New York|207', 'West|Denver|30', 'West|Seattle|41'],
  ],
  'pivot in another language': [
    'place,revenue / East,317 / Boston,110 / New York,207 / West,71 / Denver,30 / Seattle,41 / Всего,388',
    ['group|place|revenue', 'East|Boston|110', 'East|New York|207', 'West|Denver|30', 'West|Seattle|41'],
  ],
  'labels once, with totals': [
    'region,city,revenue / East,Boston,100 / ,New York,200 / East Total,,300 / West,Denver,30 / ,Seattle,40 / West Total,,70',
    byRegion,
  ],
  'labels once': ['region,city,revenue / East,Boston,100 / ,New York,200 / West,Denver,30 / ,Seattle,40', byRegion],
  'labels once, on the right': [
    'city,revenue,region / Boston,100,East / New York,200, / Subtotal,300, / Denver,30,West / Seattle,40, / Subtotal,70,',
    ['city|revenue|region', 'Boston|100|East', 'New York|200|East', 'Denver|30|West', 'Seattle|40|West'],
  ],
  'ditto marks': [
    'region,city,revenue / East,Boston,100 / 〃,New York,200 / West,Denver,30 / 同上,Seattle,40',
    byRegion,
  ],
  'running totals': [
    '日期,摘要,借方 / 2026-01-05,甲,110 / 2026-01-20,乙,205 / ,本月合计,315 / ,本年累计,315 / 2026-02-03,丙,31 / 2026-02-09,丁,42 / ,本月合计,73 / ,本年累计,388',
    ['日期|摘要|借方', '2026-01-05|甲|110', '2026-01-20|乙|205', '2026-02-03|丙|31', '2026-02-09|丁|42'],
  ],
  'balance sheet': [
    '资产,金额,负债,金额 / 现金,310,借款,200 / 存货,125,应付,150 / 资产合计,435,税费,85 / ,,负债合计,435',
    ['资产|金额', '现金|310', '存货|125'],
    ['负债|金额', '借款|200', '应付|150', '税费|85'],
  ],
  'totals above their parts': [
    'region,city,revenue / East,,300 / ,Boston,100 / ,New York,200 / West,,70 / ,Denver,30 / ,Seattle,40',
    byRegion,
  ],
  'totals in another language': [
    'region,city,revenue / East,Boston,100 / East,New York,200 / Итого,,300 / West,Denver,30 / West,Seattle,40 / Итого,,70 / Всего,,370',
    byRegion,
  ],
  'headings of groups': ['place,revenue / East, / Boston,100 / New York,200 / West, / Denver,30 / Seattle,40', byGroup],
  'groups of unequal depth': [
    'place,revenue / East,300 / Boston,100 / New York,200 / Online,55 / Total,355',
    ['group|place|revenue', ...cities.slice(0, 2), '|Online|55'],
  ],
  'account codes': [
    'code,name,cost / 6601,Sales,300 / 660101,Pay,100 / 660102,Travel,200 / 6602,Admin,70',
    ['group|code|name|cost', 'Sales|660101|Pay|100', 'Sales|660102|Travel|200', '|6602|Admin|70'],
  ],
  'a month among its days': [
    'date,amount / 2026-01-05,10 / 2026-01-09,25 / January,35 / 2026-02-03,7',
    ['date|amount', '2026-01-05|10', '2026-01-09|25', '2026-02-03|7'],
  ],
  'all regions': ['region,revenue / All regions,360 / East,100 / West,200 / North,60', regions],
  'rounded total': ['region,revenue / All regions,361 / East,100 / West,200 / North,60', regions],
  'of which': ['region,revenue / East,100 / of which Boston,70 / West,200 / North,60', regions],
  signatures: ['region,revenue / East,100 / West,200 / North,60 /  / Prepared by,Ann / Date,2026-01-05', regions],
  'one above another': [
    'Actual / region,revenue / East,100 / West,200 /  / Budget / region,revenue / East,110 / West,220',
    ['region|revenue', 'East|100', 'West|200'],
    ['region|revenue', 'East|110', 'West|220'],
  ],
  'actual and budget under one header': [
    'region,revenue / Actual, / East,100 / West,200 / Budget, / East,110 / West,220',
    ['region|revenue', 'East|100', 'West|200'],
    ['region|revenue', 'East|110', 'West|220'],
  ],
  'another shape below': [
    'region,revenue / East,100 / West,200 / North,60 /  / product,qty,price / Tea,3,5 / Jam,4,6',
    regions,
    ['product|qty|price', 'Tea|3|5', 'Jam|4|6'],
  ],
  'side by side': [
    'region,revenue,,product,qty / East,100,,Tea,3 / West,200,,Jam,4 / North,60,,Total,7 / Total,360,,,',
    regions,
    ['product|qty', 'Tea|3', 'Jam|4'],
  ],
  'side by side with no gap': [
    'region,revenue,product,qty / East,100,Tea,3 / West,200,Jam,4 / North,60,Total,7 / Total,360,,',
    regions,
    ['product|qty', 'Tea|3', 'Jam|4'],
  ],
  'a numbered list in two halves': [
    'no,region,revenue,no,region,revenue / 1,East,100,3,North,60 / 2,West,200,4,South,45',
    ['no|region|revenue', '1|East|100', '2|West|200', '3|North|60', '4|South|45'],
  ],
  'a summary box beside the table': [
    'region,revenue,,Summary, / East,100,,Best,200 / West,200,,Worst,60 / North,60,,,',
    regions,
    ['column_1|column_2', 'Best|200', 'Worst|60'],
  ],
  'a summary box beside the last rows': [
    'region,revenue,,, / East,100,,, / West,200,,Best,200 / North,60,,Worst,60',
    regions,
    ['column_1|column_2', 'Best|200', 'Worst|60'],
  ],
  'a figure above the header': [',160 / region,revenue / East,100 / West,200 / North,60', regions],
  'a total above the header': ['Total,360 / region,revenue / East,100 / West,200 / North,60', regions],
  unit: [
    '单位：万元 / 地区,销售额,订单数 / 华东,100,3 / 华南,200,4',
    ['地区|销售额|订单数', '华东|1000000|3', '华南|2000000|4'],
  ],
  'unit in English': [
    'Revenue (USD in thousands) / region,revenue / East,1.5 / West,2',
    ['region|revenue', 'East|1500', 'West|2000'],
  ],
  'months across': [
    'store,202601,202602 / A,110,95 / B,300,280',
    ['store|month|value', 'A|2026-01-01|110', 'A|2026-02-01|95', 'B|2026-01-01|300', 'B|2026-02-01|280'],
  ],
  'total columns': [
    'Sales 2026 / store,Feb,Mar,Q1,Apr,YTD / A,1,2,3,4,7 / Total,1,2,3,4,7',
    ['store|month|Sales', 'A|2026-02-01|1', 'A|2026-03-01|2', 'A|2026-04-01|4'],
  ],
  'three header rows': [
    ',2025,,,,2026, / ,H1,,H2,,H1, / store,revenue,cost,revenue,cost,revenue,cost / A,11,12,13,14,15,16',
    ['store|year|half|revenue|cost', 'A|2025|H1|11|12', 'A|2025|H2|13|14', 'A|2026|H1|15|16'],
  ],
  'an odd cell': ['region,revenue / East,100 / West,200 / North,about 60', [...regions.slice(0, 3), 'North|']],
  'floating-point noise': [
    'price,qty / 0.30000000000000004,0.30000000000000004 / 200,100',
    ['price|qty', '0.3|0.3', '200.0|100.0'],
  ],
};

/** Exports that must read as they are written. */
const flat: Record<string, string> = {
  'a round sum by chance': 'region,revenue / East,100 / West,200 / North,300',
  'a sum by chance in records': 'date,customer,amount / 2026-01-05,Ann,317 / 2026-01-06,Bob,452 / 2026-01-07,Cy,769',
  'a sum by chance in the middle': 'item,qty / a,17 / b,25 / c,42 / d,9 / e,11',
  'missing details': 'item,city,qty / a,X,1 / b,Y,1 / c,,2 / d,X,5 / e,,1 / f,Y,7 / g,,3',
  'missing details at both ends': 'item,city,qty / a,,400 / b,X,300 / c,Y,700 / d,,700',
  'a name that starts with All': 'store,qty / Elm,7 / All Saints,7 / Oak,9',
  'a survey': 'name,Q1,Q2,Q3,Q4,Q5 / a,1,2,3,4,1 / b,2,2,5,4,1',
  'kinds of spending': 'item,Amount / Rent,5200 / Travel expenses,310 / Postage,18',
  departments: 'region,department,cost / East,Sales,517 / East,IT,322 / West,Sales,401 / West,IT,298',
  'order lines': 'order_id,item,price,amount / 1,a,5,10 / 1,b,5,15 / 2,a,7,7 / 2,c,7,21',
  'a company named Total': 'company,revenue / Shell,380 / Total Energies,263 / BP,241 / Eni,132',
  'a fee for each plan': 'plan,user,fee,logins / Basic,a,10,3 / Basic,b,10,9 / Pro,c,25,4 / Pro,d,25,1',
  'staff and their managers': 'name,manager,sales / Ann,Di,310 / Bob,Di,420 / Di,Eve,150',
  'small first values': 'item,a,b,c / x,1,2,3 / y,4,9,6 / z,12,8,30',
  'ids on both sides': 'order_id,customer,amount,invoice_id,clerk,paid / 1,Ann,10,71,Di,10 / 2,Bob,25,72,Eve,20',
  'store numbers': 'store,qty / 101,7 / 102,8 / HQ,9',
};

const text = (lines: string) => lines.replaceAll(' / ', '\n');

describe('sheets laid out for people', () => {
  let tables: Awaited<ReturnType<typeof read>>['tables'];
  const tablesOf = (name: string) => tables.filter((table) => table.file === `${name}.csv`);
  beforeAll(async () => {
    const all = [...Object.entries(sheets).map(([name, [lines]]) => [name, lines]), ...Object.entries(flat)];
    ({ tables } = await read(...all.map(([name, lines = '']) => file(`${name}.csv`, text(lines)))));
  });

  test.each(Object.entries(sheets))('%s', (name, [, ...expected]) => {
    expect(tablesOf(name).map(({ lines }) => lines)).toEqual(expected);
    // The box's best and worst are not to be added up.
    const asked = tablesOf(name).flatMap(({ questions = [] }) => questions.map(({ kind }) => kind));
    expect(asked).toEqual(name.startsWith('a summary box') ? ['measures'] : []);
  });

  test.each(Object.entries(flat))('%s stays', (name, lines) => {
    const [table] = tablesOf(name);
    expect(table?.lines).toEqual(lines.replaceAll(',', '|').split(' / '));
    expect(table?.questions).toBeUndefined();
  });

  test('names tables by their titles, and says what it did', () => {
    expect(tablesOf('one above another').map(({ name }) => name)).toEqual(['Actual', 'Budget']);
    expect(tablesOf('unit')[0]?.notes).toContainEqual({ kind: 'unit', unit: '万元', columns: ['销售额'] });
    expect(tablesOf('an odd cell')[0]?.notes).toEqual([
      { kind: 'odd', column: 'revenue', count: 1, cells: [{ line: 4, value: 'about 60' }] },
    ]);
  });
});

test('asks where two readings remain, and follows the answer', async () => {
  const cases = [
    ['region,revenue / Group,360 / East,100 / West,200 / North,60', 'total', regions],
    ['region,revenue / East,100 /   Boston,70 / West,200 / North,60', 'breakdown', regions],
    ['k,n / a,5 / b,2 / c,3 / d,5 / e,1 / f,4', 'total', ['k|n', 'b|2', 'c|3', 'e|1', 'f|4']],
    [
      'k,n / East,300 / a,100 / b,200 / West,70 / c,30 / d,40 / Всего,370',
      'total',
      ['k|n', 'a|100', 'b|200', 'c|30', 'd|40'],
    ],
    ['k,n / a,1 / b,2 / ,3', 'total', ['k|n', 'a|1', 'b|2']],
    [
      'k,n,region / a,11,East / b,25, / c,7,West / d,9,',
      'above',
      ['k|n|region', 'a|11|East', 'b|25|East', 'c|7|West', 'd|9|West'],
    ],
    ['region,revenue / East,100 / West,200 / North,60 / 人均,120', 'total', regions],
    ['region,revenue / East,100 / West,200 / North,60 / Regions,3 / Average,120 / Middle,100', 'total', regions],
    ['region,revenue / East,100 / West,200 / North,60 / YTD,360 / Last year,298', 'total', regions],
    ['region,revenue / East,100 / 其中：甲,50 / 乙,30 / West,200 / North,60', 'breakdown', regions],
    [
      'k,qty,price,amount / a,2,5,10 / b,3,7,21 / ,,Subtotal,31 / ,,VAT,6',
      'total',
      ['k|qty|price|amount', 'a|2|5|10', 'b|3|7|21'],
    ],
    ['k,day / a,1/2/2026 / b,3/4/2026', 'monthFirst', ['k|day', 'a|2026-01-02', 'b|2026-03-04']],
    ['日期,数量 / 24-01-15,1 / 25-01-16,2', 'dayFirst', ['日期|数量', '2015-01-24|1', '2016-01-25|2']],
    ['k;v / a;1.234 / b;12', 'comma', ['k|v', 'a|1234', 'b|12']],
    ['region,revenue / East,100 / ,7 / West,200', 'above', ['region|revenue', 'East|100', 'East|7', 'West|200']],
  ] as const;
  const files = cases.map(([lines], index) => file(`f${index}.csv`, text(lines)));
  const asked = (await read(...files)).tables.map(({ questions = [] }) => questions);
  expect(asked).toMatchObject(cases.map(([, option]) => [{ options: expect.arrayContaining([option]) }]));
  const readings = Object.fromEntries(cases.map(([, option], index) => [asked[index]?.[0]?.id, option]));
  const { tables } = await readWith(readings, ...files);
  expect(tables.map(({ lines, questions }) => questions ?? lines)).toEqual(cases.map(([, , lines]) => lines));
});

test('asks about a profit among the rows, and then before it adds sales and costs', async () => {
  const statement = file('f.csv', text('k,n / a,82 / b,31 / Total sales,113 / Rent,40 / Profit,73'));
  const [asked] = (await read(statement)).tables[0]?.questions ?? [];
  const [table] = (await readWith({ [asked?.id ?? '']: 'total' }, statement)).tables;
  expect(table?.lines).toEqual(['group|k|n', 'sales|a|82', 'sales|b|31', '|Rent|40']);
  expect(table?.questions).toMatchObject([{ kind: 'measures', namedBy: { column: 'k' } }]);
});

test('names a column of groups that are currencies so, and asks nothing about a month after its quarter', async () => {
  const { tables } = await read(
    file('a.csv', text('Supplier,Amount / USD, / Acme,321 / Bolt,485 / EUR, / Cato,412 / Dune,374')),
    file('b.csv', text('月份,收入 / 1月,1231 / 2月,1457 / 3月,1322 / 一季度,4010 / 4月,1518')),
  );
  expect(tables[0]?.lines.slice(0, 2)).toEqual(['currency|Supplier|Amount', 'USD|Acme|321']);
  expect(tables[1]).toMatchObject({ rows: 4 });
  expect(tables[1]?.questions).toBeUndefined();
});

test('names the column of measures in a table with no header', async () => {
  const { tables } = await read(file('f.csv', text('Actual,200 / Target,450')));
  expect(tables[0]?.questions).toMatchObject([{ columns: ['column_2'], namedBy: { column: 'column_1' } }]);
});

test('says so when a total does not add up', async () => {
  const { tables } = await read(file('stale.csv', text('region,revenue / East,100 / West,200 / Total,250')));
  expect(tables[0]?.notes).toContainEqual({ kind: 'rows', what: 'unequalTotal', line: 4, count: 1 });
});

test('sees a layout in a sheet that is streamed', () => {
  const shops = Array.from({ length: 2050 }, (_, at) => [`shop ${at}`, '7']);
  const firstSign = (...rows: string[][]) => {
    const [scanner, watcher] = [createGridScanner(false, () => {}), createLayoutWatcher()];
    for (const [at, cells] of rows.entries()) for (const each of [scanner, watcher]) each.add({ line: at + 1, cells });
    return watcher.finish(scanner.finish());
  };
  const header = ['shop', 'revenue'];
  expect(firstSign(header, ...shops)).toBeUndefined();
  expect(firstSign(header, ...shops, ['Company', '14350'])).toBe(2052);
  expect(firstSign(['单位：万元', ''], header, ...shops)).toBe(1);
}, 30_000);

test('a formula makes a total of a row whose saved result is out of date', async () => {
  const rows = [
    ['region', 'revenue'],
    ['East', 100],
    ['West', 200],
    ['North', 60],
  ];
  const total = ['Company', '<c r="@"><f>SUM(B2:B4)</f><v>9</v></c>'];
  const { tables } = await read(file('f.xlsx', workbook([{ name: 'S', rows: [...rows, total] }])));
  expect(tables[0]?.lines).toEqual(regions);
});

test('a parent whose formula copies its only part is a total', async () => {
  const copy = ['Tools', '<c r="@"><f>B3</f><v>240</v></c>'];
  const rows = [['item', 'cost'], copy, ['Lathe', 240], ['Reserve', 77]];
  const [table] = (await read(file('f.xlsx', workbook([{ name: 'S', rows, outline: [0, 0, 1, 0] }])))).tables;
  expect(table?.lines).toEqual(['group|item|cost', 'Tools|Lathe|240', '|Reserve|77']);
  expect(table?.questions).toBeUndefined();
});

test('asks whether rows that are struck through count, and keeps the label that they hold', async () => {
  const struck = (...cells: (string | number)[]) => cells.map((cell) => styled('struck', cell));
  const rows = [
    ['region', 'city', 'revenue'],
    struck('East', 'Boston', 100),
    [null, 'New York', 200],
    ['West', ...struck('Denver'), 30],
    [null, 'Seattle', 40],
  ];
  const sheet = file('f.xlsx', workbook([{ name: 'S', rows }]));
  const [asked] = (await read(sheet)).tables;
  expect(asked).toMatchObject({ lines: byRegion, questions: [{ kind: 'struck', line: 2 }] });
  const [table] = (await readWith({ [asked?.questions?.[0]?.id ?? '']: 'cancelled' }, sheet)).tables;
  expect(table?.lines).toEqual(byRegion.toSpliced(1, 1));
  expect(table?.notes).toContainEqual({ kind: 'rows', what: 'struck', line: 2, count: 1 });
});

test('sheets and files of one shape are one table if they are periods or parts', async () => {
  const sheet = (name: string, store: string, amount: number) => ({
    name,
    rows: [
      ['store', 'revenue'],
      [store, amount],
    ],
  });
  const { tables } = await read(
    file('months.xlsx', workbook([sheet('Oct', 'A', 1), sheet('Nov', 'A', 2), sheet('Q4', 'A', 3)])),
    file('regions.xlsx', workbook([sheet('East', 'A', 1), sheet('West', 'B', 2)])),
    file('versions.xlsx', workbook([sheet('Draft', 'A', 1), sheet('Final', 'A', 2)])),
    file('sales_2026-10.csv', 'k,v\na,1\n'),
    file('sales_2026-11.csv', 'v,k\n2.5,a\n'),
    {
      name: 'Targets',
      sheets: [
        {
          name: 'Sheet1',
          rows: [
            ['k', 'n'],
            ['a', '5'],
          ].map((cells, at) => ({ line: at + 1, cells })),
        },
      ],
    },
  );
  expect(Object.fromEntries(tables.map(({ name, lines }) => [name, lines]))).toEqual({
    months: ['month|store|revenue', 'Oct|A|1', 'Nov|A|2'],
    Q4: ['store|revenue', 'A|3'],
    regions: ['source|store|revenue', 'East|A|1', 'West|B|2'],
    Draft: ['store|revenue', 'A|1'],
    Final: ['store|revenue', 'A|2'],
    sales: ['month|k|v', '2026-10-01|a|1.0', '2026-11-01|a|2.5'],
    Targets: ['k|n', 'a|5'],
  });
});

test('reads .xls, and the HTML, XML and text that go by that name', async () => {
  const sheet = utils.aoa_to_sheet([
    ['地区', '编号', '日期', '销售额'],
    ['华东', '007', { t: 'n', v: 46027, z: 'm/d/yy' }, 1200.5],
    [null, '008', { t: 'n', v: 46028, z: 'm/d/yy' }, 35],
  ]);
  sheet['!merges'] = [utils.decode_range('A2:A3')];
  const html = `<html><meta charset="gbk"><body><table><tr><th>地区</th><th>编号</th><th>日期</th><th>销售额</th></tr>
    <tr><td rowspan="2">华东</td><td>007</td><td>2026-01-05</td><td>1,200.50</td></tr>
    <tr><td>008</td><td>2026-01-06</td><td>35</td></tr><tr><td colspan="3">合计</td><td>1,235.50</td></tr></table></body></html>`;
  const { tables } = await read(
    file('old.xls', write(utils.book_new(sheet), { type: 'buffer', bookType: 'biff8' })),
    file('xml.xls', write(utils.book_new(sheet), { type: 'buffer', bookType: 'xlml' })),
    file('html.xls', iconv.encode(html, 'gbk')),
    file('text.xls', '地区\t编号\t日期\t销售额\n华东\t007\t2026-01-05\t1200.5\n华东\t008\t2026-01-06\t35\n'),
  );
  expect(tables.map(({ lines }) => lines.join().replace(/\.(5)0?|\.0+/g, '$1'))).toEqual(
    Array(4).fill('地区|编号|日期|销售额,华东|007|2026-01-05|12005,华东|008|2026-01-06|35'),
  );
});
