import { file, workbook } from './files.js';

/** A sheet as people keep it, a column, and that column's right total. With no total, no sum of it is right. */
type KeptSheet = readonly [content: string | Uint8Array, column: string, total?: number];

/** Rows are parted by ` / ` and cells by commas. `=FORMULA=7` is a formula and its saved result. */
function xlsx(text: string, merges: string[] = []) {
  const cell = (written: string) => {
    const [, formula, value] = /^=(.+)=(.+)$/.exec(written) ?? [];
    if (formula) return `<c r="@"><f>${formula}</f><v>${value}</v></c>`;
    return /^-?[\d.]+$/.test(written) ? Number(written) : written || null;
  };
  return workbook([{ name: 'Sheet1', rows: text.split(' / ').map((row) => row.split(',').map(cell)), merges }]);
}

export const keptSheets: Record<string, KeptSheet> = {
  invoice: [
    'Description,Qty,Unit price,Amount / Design,12,85,1020 / Hosting,3,45,135 / Domain,1,15,15 / Subtotal,,,1170 / VAT,,,234 / Total,,,1404',
    'Amount',
    1170,
  ],
  'targets and actuals': [
    'Store,,Jan,Feb / Elm,Target,100,110 / ,Actual,93,118 / Oak,Target,200,210 / ,Actual,205,190',
    'value',
  ],
  'income statement': [
    '利润表,, / 编制单位：甲公司,2026年9月,单位：元 / 项目,行次,本期金额 / 一、营业收入,1,982350.5 / 减：营业成本,2,611200.25 / 税金及附加,3,8120 / 销售费用,4,73500 / 加：投资收益,5,12000 / 二、营业利润,6,301530.25 / 减：所得税费用,7,75382.56 / 三、净利润,8,226147.69',
    '本期金额',
  ],
  'cash flow': [
    'Line,FY2026 / Receipts from customers,84210 / Paid to suppliers,-51340 / Wages,-12875 / Net cash from operations,19995 / Equipment,-7400 / Disposals,1250 / Net cash from investing,-6150 / Net change in cash,13845 / Cash at start of year,20310 / Cash at end of year,34155',
    'FY2026',
    13845,
  ],
  'bank ledger': [
    'Date,Details,Paid in,Paid out,Balance / 2026-03-01,Balance brought forward,,,1520.4 / 2026-03-03,Acme,830.5,,2350.9 / 2026-03-09,Rent,,900,1450.9 / 2026-03-15,Bolt,412.25,,1863.15 / 2026-03-31,Balance carried forward,,,1863.15',
    'Paid in',
    1242.75,
  ],
  'cash book with balances among the amounts': [
    'Date,Particulars,Debit,Credit / 2026-04-01,To balance b/d,5230, / 2026-04-04,Cash sales,1875, / 2026-04-11,Stationery,,240 / 2026-04-19,Cash sales,2310, / 2026-04-30,By balance c/d,,9175 / ,,9415,9415',
    'Debit',
    4185,
  ],
  'ledger over two pages': [
    '日期,凭证号,摘要,借方,贷方,余额 / ,,上年结转,,,8000 / 2026-01-04,记-1,收货款,3215,,11215 / 2026-01-09,记-2,付运费,,460,10755 / 2026-01-15,记-3,收货款,1780,,12535 / ,,过次页,4995,460,12535 / 日期,凭证号,摘要,借方,贷方,余额 / ,,承前页,4995,460,12535 / 2026-01-22,记-4,收货款,905,,13440 / 2026-01-28,记-5,付房租,,3000,10440 / ,,本月合计,5900,3460,10440',
    '借方',
    5900,
  ],
  'stock card': [
    '物料卡,,,, / 品名：螺栓,规格：M8,,, / 日期,摘要,入库数量,出库数量,结存数量 / 2026-05-01,期初,340,,340 / 2026-05-06,采购,500,,840 / 2026-05-12,领用,,275,565 / 2026-05-20,采购,120,,685 / 合计,,960,275,685',
    '入库数量',
    620,
  ],
  'stock by month': [
    'Product,Movement,Jan,Feb / Tea,Opening,120,135 / ,In,60,45 / ,Out,45,70 / ,Closing,135,110 / Jam,Opening,80,62 / ,In,10,55 / ,Out,28,31 / ,Closing,62,86',
    'value',
  ],
  attendance: [
    '2026年3月考勤表,,,,,, / 姓名,1,2,3,4,5,出勤天数 / 张三,√,√,假,√,√,4 / 李四,√,√,√,√,√,5 / 王五,假,假,√,√,√,3 / 出勤人数,2,2,2,3,3,12 / 制表：赵六,,,审核：钱七,,,',
    '出勤天数',
    12,
  ],
  timesheet: [
    'Employee,Mon,Tue,Wed,Thu,Fri,Hours / Ann,8,7.5,8,8,6,37.5 / Bob,8,8,0,8,8,32 / Cy,4,4,4,4,4,20 / Daily total,20,19.5,12,20,18,89.5 / Per person,6.67,6.5,4,6.67,6,29.83',
    'Hours',
    89.5,
  ],
  'report with page headers': [
    'ACME LTD,,,Page 1 / Sales register,,,Run 2026-06-30 / Invoice no,Customer,Qty,Amount / INV-1,Ann,3,317.5 / INV-2,Bob,1,88 / INV-3,Cy,7,912.25 / ,Page total,11,1317.75 / ACME LTD,,,Page 2 / Sales register,,,Run 2026-06-30 / Invoice no,Customer,Qty,Amount / INV-4,Di,2,140 / INV-5,Ann,5,605.5 / ,Page total,7,745.5 / ,Report total,18,2063.25 / *** End of report ***,,,',
    'Amount',
    2063.25,
  ],
  'orders with their lines': [
    'Order no,Customer,Item,Qty,Amount / SO-1,Ann,,,347 / ,,Tea,3,120 / ,,Jam,2,227 / SO-2,Bob,,,95 / ,,Tea,1,95 / SO-3,Cy,,,611 / ,,Oil,4,400 / ,,Jam,2,211',
    'Amount',
    1053,
  ],
  'order amount on every line': [
    '订单号,订单金额,商品,数量,商品金额 / A1001,347,茶,3,120 / A1001,347,果酱,2,227 / A1002,95,茶,1,95 / A1003,611,油,4,400 / A1003,611,果酱,2,211',
    '订单金额',
    1053,
  ],
  'aged debts': [
    'Customer,Current,31-60,Over 60,Due / Acme,1200,300,0,1500 / Bolt,0,450,825,1275 / Cove,640,0,85,725 / Total,1840,750,910,3500 / % of total,52.6%,21.4%,26.0%,100.0%',
    'Due',
    3500,
  ],
  'recap at the foot': [
    '日期,客户,收款方式,金额 / 2026-07-01,甲,现金,320 / 2026-07-01,乙,微信,1185 / 2026-07-02,丙,现金,77 / 2026-07-03,丁,微信,640 / 2026-07-03,戊,刷卡,2050 / ,,现金,397 / ,,微信,1825 / ,,刷卡,2050',
    '金额',
    4272,
  ],
  payroll: [
    xlsx(
      '部门,姓名,应发,,实发 / ,,基本工资,奖金, / 销售,张三,6000,1500,=C3+D3=7500 / ,李四,5500,830,=C4+D4=6330 / ,部门,=SUM(C3:C4)=11500,=SUM(D3:D4)=2330,=SUM(E3:E4)=13830 / 财务,王五,7200,0,=C6+D6=7200 / ,部门,=C6=7200,=D6=0,=E6=7200 / 全公司,,=C5+C7=18700,=D5+D7=2330,=E5+E7=21030',
      ['A1:A2', 'B1:B2', 'C1:D1', 'E1:E2', 'A3:A5', 'A6:A7'],
    ),
    '实发',
    21030,
  ],
  'pay slips': [
    '姓名,基本工资,奖金,实发 / 张三,6000,1500,7500 /  / 姓名,基本工资,奖金,实发 / 李四,5500,830,6330 /  / 姓名,基本工资,奖金,实发 / 王五,7200,0,7200',
    '实发',
    21030,
  ],
  'plan and result with totals of each': [
    xlsx(
      '门店,项目,1月,2月 / 朝阳,任务,100,120 / ,完成,96,131 / 海淀,任务,150,150 / ,完成,162,139 / 合计,任务,250,270 / ,完成,258,270',
      ['A2:A3', 'A4:A5', 'A6:A7'],
    ),
    '数值',
  ],
  'figures of a business': [
    'Month,Jan,Feb,Mar / Visitors,18200,17450,21030 / Signups,412,398,505 / Churned,31,44,29 / MRR,8240,8610,9475',
    'value',
  ],
  'this year and last': [
    'Region,Period,Sales / East,This year,4120 / East,Last year,3890 / West,This year,2210 / West,Last year,2475',
    'Sales',
  ],
  quotation: [
    xlsx(
      '报价单 / 序号,名称,数量,单价,金额 / 1,桌,4,650,=C3*D3=2600 / 2,椅,16,185,=C4*D4=2960 / 3,柜,2,940,=C5*D5=1880 / ,不含税金额,,,=SUM(E3:E5)=7440 / ,税额,,,=E6*0.13=967.2 / ,价税合计,,,=E6+E7=8407.2 / 大写：捌仟肆佰零柒元贰角',
    ),
    '金额',
    7440,
  ],
  'expense claim': [
    'Date,Purpose,Amount / 2026-02-03,Train,86.4 / 2026-02-03,Hotel,240 / 2026-02-04,Meals,53.15 / ,Claimed,379.55 / ,Less advance,200 / ,Due to employee,179.55',
    'Amount',
    379.55,
  ],
  'income beside spending': [
    'Source,Received,Purpose,Spent / Dues,4200,Hall,1800 / Raffle,615,Printing,235 / Total,4815,Insurance,410 / ,,Food,1290 / ,,Total,3735',
    'Spent',
    3735,
  ],
  'trial balance': [
    '科目编码,科目名称,本期借方,本期贷方 / 1001,库存现金,3200,1850 / 1002,银行存款,91500,64300 / 1002.01,工行,60000,41000 / 1002.02,建行,31500,23300 / ,资产小计,94700,66150 / 2202,应付账款,12000,40550 / ,负债小计,12000,40550 / ,合计,106700,106700',
    '本期借方',
    106700,
  ],
  'bill of quantities': [
    '序号,项目,金额 / 一,土建工程,58300 / (一),基础,21500 / 1,开挖,8200 / 2,回填,13300 / (二),主体,36800 / 二,安装工程,17450 / 1,电气,9900 / 2,给排水,7550 / ,总造价,75750',
    '金额',
    75750,
  ],
  'days with weekly rows': [
    'Day,Covers,Takings / 2026-06-01,41,1230.5 / 2026-06-02,38,1104 / 2026-06-03,52,1688.25 / Wk 23,131,4022.75 / 2026-06-08,44,1302 / 2026-06-09,35,998.5 / Wk 24,79,2300.5 / Best day,52,1688.25',
    'Takings',
    6323.25,
  ],
  'months with a running row': [
    'Channel,Jan,Feb,Mar / Web,310,285,402 / Shop,125,140,118 / Month,435,425,520 / So far,435,860,1380',
    'value',
    1380,
  ],
  'marks with statistics': [
    '姓名,件数 / 张三,182 / 李四,240 / 王五,97 / 赵六,205 / 最高,240 / 最低,97 / 平均,181',
    '件数',
    724,
  ],
  'wide figures with a change row': [
    'Year,Q1,Q2,Q3,Q4 / 2025,410,455,390,520 / 2026,470,480,445,610 / Change,60,25,55,90',
    'value',
    3780,
  ],
  'sections with their own headers': [
    'Customer: Acme,, / Date,Invoice no,Amount / 2026-01-05,I-1,310 / 2026-01-19,I-2,455 / Balance due,,765 /  / Customer: Bolt,, / Date,Invoice no,Amount / 2026-01-07,I-3,128 / 2026-02-02,I-4,940 / Balance due,,1068',
    'Amount',
    1833,
  ],
  'a summary above the list': [
    'Orders,4, / Revenue,1460, / Average order,365, /  / Order no,Customer,Revenue / A1,Ann,310 / A2,Bob,455 / A3,Cy,128 / A4,Di,567',
    'Revenue',
    1460,
  ],
  'long export of indicators': [
    'country,indicator,year,value / FR,Population,2025,68400000 / FR,Exports,2025,612000 / DE,Population,2025,84500000 / DE,Exports,2025,1560000',
    'value',
  ],
  'loan schedule': [
    'No,Due date,Payment,Interest,Principal,Remaining / 0,2026-01-01,,,,3000 / 1,2026-02-01,1020.07,30,990.07,2009.93 / 2,2026-03-01,1020.07,20.1,999.97,1009.96 / 3,2026-04-01,1020.06,10.1,1009.96,0 / ,,3060.2,60.2,3000,',
    'Interest',
    60.2,
  ],
  receipt: ['Item,Amount / Soup,12.5 / Steak,38 / Wine,27.9 / Service 10%,7.84 / To pay,86.24', 'Amount', 78.4],
  'budget by department': [
    'Department,Account,Budget,Spent / Sales,Travel,12000,9410 / ,Events,8000,8825 / ,Sales dept,20000,18235 / IT,Licences,15500,14020 / ,Hardware,6000,7315 / ,IT dept,21500,21335 / Company,,41500,39570',
    'Spent',
    39570,
  ],
  'daily takings by shift': [
    '日期,班次,营业额 / 2026-08-01,早班,2315 / ,晚班,4180 / ,全天,6495 / 2026-08-02,早班,1990 / ,晚班,5025 / ,全天,7015',
    '营业额',
    13510,
  ],
  'production with yield': [
    '车间,项目,周一,周二 / 一车间,投入,1200,1350 / ,合格,1164,1296 / ,合格率,97%,96% / 二车间,投入,800,900 / ,合格,792,873 / ,合格率,99%,97%',
    '周一',
  ],
  'balance sheet in one column': [
    'Account,Amount / Assets, / Cash,4120 / Receivables,9875 / Total assets,13995 / Liabilities, / Payables,3310 / Loans,5000 / Total liabilities,8310 / Equity, / Capital,5685 / Total liabilities and equity,13995',
    'Amount',
  ],
  'headcount movement': [
    'Headcount,Q1,Q2,Q3 / Start,120,127,125 / Joiners,12,6,15 / Leavers,5,8,3 / End,127,125,137',
    'value',
  ],
  'supplier statement': [
    '对账单,,, / 日期,单号,摘要,金额 / ,,上期欠款,12400 / 2026-09-03,S01,送货,3815 / 2026-09-17,S02,送货,2260 / 2026-09-25,S03,送货,990 / ,,本期发生,7065 / ,,累计欠款,19465',
    '金额',
    7065,
  ],
  'two views of the same sales': [
    'Breakdown,Sales / By region, / East,4120 / West,2215 / By product, / Tea,3300 / Jam,1985 / Oil,1050',
    'Sales',
  ],
  'top customers and the rest': [
    'Rank,Customer,Sales / 1,Acme,9120 / 2,Bolt,7345 / 3,Cove,4010 / ,Top 3,20475 / ,Others,6230 / ,Company,26705',
    'Sales',
    26705,
  ],
  'accounting package report': [
    'Acme Ltd,,,, / Sales by Customer Detail,,,, / ,Date,Num,Amount,Balance / Ann,,,, / ,2026-01-05,1001,310,310 / ,2026-01-19,1004,455,765 / Total for Ann,,,765, / Bob,,,, / ,2026-01-07,1002,128,128 / Total for Bob,,,128, / TOTAL,,,893,',
    'Amount',
    893,
  ],
  'starred subtotals': [
    'Cost center,Cost element,Value / 4100,Salaries,51200.5 / 4100,Rent,8400 / * 4100,,59600.5 / 4200,Salaries,33150 / 4200,Travel,2975.25 / * 4200,,36125.25 / ** ,,95725.75',
    'Value',
    95725.75,
  ],
  'quantities and amounts by turns': [
    xlsx('产品,,1月,2月 / 茶,件,120,135 / ,元,5400,6075 / 油,件,40,52 / ,元,3560,4628', ['A2:A3', 'A4:A5']),
    '数值',
  ],
  'meter readings': [
    '房号,上月读数,本月读数,用量,电费 / 101,1520,1688,168,100.8 / 102,2210,2305,95,57 / 103,870,1102,232,139.2 / 本栋,,,495,297',
    '电费',
    297,
  ],
  'export with a control record': [
    'id,date,amount / 1,2026-01-05,310.5 / 2,2026-01-06,455 / 3,2026-01-07,128.25 / TRAILER,3,893.75',
    'amount',
    893.75,
  ],
  'cube export': [
    'region,product,sales / East,Tea,310 / East,Jam,455 / East,ALL,765 / West,Tea,128 / West,Jam,940 / West,ALL,1068 / ALL,Tea,438 / ALL,Jam,1395 / ALL,ALL,1833',
    'sales',
    1833,
  ],
  'statistics by sex': [
    'area,sex,people / North,Both sexes,10412 / North,Male,5120 / North,Female,5292 / South,Both sexes,8377 / South,Male,4205 / South,Female,4172',
    'people',
    18789,
  ],
  'a region total on each of its rows': [
    'region,store,sales,region total / East,A,321,806 / East,B,287,806 / East,C,198,806 / South,D,412,786 / South,E,374,786',
    'region total',
    1592,
  ],
  'a target on each row of its group': [
    '序号,区域,门店,销售额,区域目标 / 1,华东,上海,321,1000 / 2,华东,杭州,485,1000 / 3,华南,广州,412,700 / 4,华南,深圳,374,700',
    '区域目标',
    1700,
  ],
  'a rollup with nulls': [
    'region,city,sales / East,Boston,321 / East,NYC,485 / East,NULL,806 / West,Denver,412 / West,LA,374 / West,NULL,786 / NULL,NULL,1592',
    'sales',
    1592,
  ],
  'a cube of two dimensions': [
    'region,channel,sales / ALL,ALL,1592 / ALL,Web,733 / ALL,Shop,859 / East,ALL,806 / East,Web,321 / East,Shop,485 / West,ALL,786 / West,Web,412 / West,Shop,374',
    'sales',
    1592,
  ],
  'growth rows without a percent sign': [
    '门店,1月,2月,3月 / 北京,321,342,363 / 环比,,0.065,0.061 / 上海,434,455,512 / 环比,,0.048,0.125',
    '数值',
    2427,
  ],
  'a typed total that is out of date': [
    'Rep,Sales / Ann,321 / Bob,485 / Cy,412 / Di,374 / TOTAL SALES 2026,1500',
    'Sales',
    1592,
  ],
  'a typed subtotal that is out of date': [
    'Name,Sales / Ann,321 / Bob,485 / East Total,800 / Cy,412 / Di,374 / West Total,786',
    'Sales',
    1592,
  ],
  'an outline by numbering': [
    '项目,金额 / 一、人员费用,806 / （一）工资,600 / 1.基本工资,420 / 2.奖金,180 / （二）社保,206 / 二、办公费用,412 / 三、差旅费用,374 / （一）交通,250 / （二）住宿,124',
    '金额',
    1592,
  ],
  'a unit in a remark': ['公司,营业收入 / 甲,806 / 乙,786 / 注：以上金额以千元计,', '营业收入', 1592000],
  'a year to date from before the sheet': [
    '日期,摘要,收入,支出,余额 / 2026-02-01,期初余额,,,1000 / 2026-02-01,货款,321,,1321 / 2026-02-01,运费,,57,1264 / 2026-02-01,本日合计,321,57,1264 / 2026-02-02,货款,485,,1749 / 2026-02-02,货款,786,,2535 / 2026-02-02,本日合计,1271,0,2535 / 2026-02-28,本月合计,1592,57,2535 / 2026-02-28,本年累计,4810,912,2535',
    '收入',
    1592,
  ],
  'subtotals named with a colon': [
    'Name,Region,Sales / Ann,East,321 / Bob,East,485 / ,East:,806 / Cy,West,412 / Di,West,374 / ,West:,786',
    'Sales',
    1592,
  ],
  'sum, average and count of each group': [
    'Owner,,Opportunity,Amount / Ann,,Acme,321 / ,,Bolt,485 / Subtotal,Sum,,806 / ,Avg,,403 / ,Count,2, / Bob,,Cato,412 / ,,Dune,374 / Subtotal,Sum,,786 / ,Avg,,393 / ,Count,2, / Total,Sum,,1592 / ,Avg,,398 / ,Count,4,',
    'Amount',
    1592,
  ],
  'numbered columns': ['项目,本期,上期,增减 / 栏次,1,2,3 / 甲,806,700,106 / 乙,786,800,-14', '本期', 1592],
  'an invoice with tax in a column': [
    '货物名称,数量,单价,金额,税率,税额 / 茶,2,403,806,13%,104.78 / 酒,3,262,786,13%,102.18 / 合计,,,1592,,206.96 / 价税合计,,,1798.96,,',
    '金额',
    1592,
  ],
  'a deduction written as positive': ['项目,金额 / 产品销售,806 / 服务收入,786 / 减：销售退回,92', '金额'],
  'groups named as their first row': [
    '大区,城市,销售额 / 华东,华东,806 / 华东,上海,321 / 华东,杭州,485 / 华南,华南,786 / 华南,广州,412 / 华南,深圳,374',
    '销售额',
    1592,
  ],
  'a tree with a parent column': [
    '科目,上级科目,金额 / 管理费用,,806 / 销售费用,,786 / 工资,管理费用,321 / 房租,管理费用,485 / 广告,销售费用,412 / 运费,销售费用,374',
    '金额',
    1592,
  ],
  'a payment bill with backticks': [
    '交易时间,商户订单号,应结订单金额 / `2026-01-01 10:00:00,`A1,`321.00 / `2026-01-02 10:00:00,`A2,`485.00 / 总交易单数,应结订单总金额,退款总金额 / `2,`806.00,`0.00',
    '应结订单金额',
    806,
  ],
  'regions among their stores': [
    '门店,销售额,客流 / 上海店,321,40 / 杭州店,485,52 / 华东区,806,92 / 广州店,412,61 / 深圳店,374,33 / 华南区,786,94 / 电商,200,10 / 公司,1792,196',
    '销售额',
    1792,
  ],
  'a ratio row with no telling name': [
    'Line,Jan,Feb,Mar / Shipped,321,342,363 / Late,17,23,11 / Slip,0.053,0.067,0.03',
    'value',
    1077,
  ],
  'similar measures with unknown names': ['Items,Jan,Feb,Mar / Picked,321,342,363 / Packed,317,329,351', 'value'],
  'the same under no heading, with groups': [
    ',,Jan,Feb / Elm,Picked,321,342 / Elm,Packed,317,329 / Oak,Picked,221,242 / Oak,Packed,207,236',
    'value',
  ],
  'a list of figures with unknown names': ['项目,数值 / 接通,321 / 转人工,287 / 回访,302', '数值'],
};

export const keptSheetFiles = Object.entries(keptSheets).map(([name, [content]]) =>
  typeof content === 'string' ? file(`${name}.csv`, content.replaceAll(' / ', '\n')) : file(`${name}.xlsx`, content),
);
