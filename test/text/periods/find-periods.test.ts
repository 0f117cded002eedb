import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { lastDayOfPeriod } from '../../../src/text/periods/arithmetic.js';
import { findPeriods } from '../../../src/text/periods/find-periods.js';
import type { Calendar, Period } from '../../../src/text/periods/period.js';
import { isSharedDataMissing } from '../../support/prerequisites.js';
import { judgePublicSet } from './public-set.js';

/** A Wednesday. */
const calendar: Calendar = { today: '2026-12-16', timezone: 'Asia/Shanghai', weekStart: 1, fiscalYearStart: 4 };

/** First and last day of each period, then `?` for each unresolved phrase. */
function read(text: string, changes: Partial<Calendar> = {}, context?: Period) {
  const { periods, unresolved } = findPeriods(text, { ...calendar, ...changes }, context);
  const days = periods.map(({ period }) => `${period.start ?? ''}..${lastDayOfPeriod(period) ?? ''}`);
  return [...days, ...unresolved.map(() => '?')].join(' ');
}

/** Lines of `expected = phrase | phrase`. */
const cases = (table: string) =>
  table
    .trim()
    .split('\n')
    .flatMap((line) => {
      const [expected = '', phrases = ''] = line.split(' = ');
      return phrases.split(' | ').map((phrase) => [phrase, expected.trim()] as const);
    });

const misread = (table: string) =>
  cases(table).flatMap(([phrase, expected]) => (read(phrase) === expected ? [] : `${phrase}: ${read(phrase)}`));

describe('findPeriods', () => {
  it('reads days and weeks', () => {
    expect(
      misread(`
      2026-12-16..2026-12-16 = today | today's orders | 今天 | 今日销售额 | 本日 | 当天的订单 | on Wednesday | 周三
      2026-12-15..2026-12-15 = yesterday | 昨天下单的客户 | 昨日 | 12月15日 | 十二月十五号 | 15号 | Dec 15 | 15 December | on the 15th | 2026-12-15 | 2026/12/15 | 2026.12.15 | 20261215 | 12/15/2026 | 15/12/2026 | 15-Dec-26 | December 15th, 2026 | 12.15号 | ２０２６年１２月１５日 | 12月15
      2026-12-14..2026-12-14 = the day before yesterday | 前天 | 2 days ago | 两天前 | 本周一 | this Monday | two days before today
      2025-12-25..2025-12-25 = Dec 25 | 12月25日
      2026-11-30..2026-11-30 = the last day of last month | 上月最后一天 | 上个月30号 | the 30th of last month
      2026-12-11..2026-12-11 = last Friday | 上周五 | 上星期五 | 上個禮拜五 | Friday last week | on Friday
      2026-12-14..2026-12-20 = this week | 本周 | 这周 | 这个星期 | 這週 | week 51 | 第51周 | 2026-W51 | the week of Dec 15 | 12月15日那周 | 12月15号所在的那一周
      2026-12-07..2026-12-13 = last week | previous week | 上周 | 上个礼拜 | 上周一共卖了多少 | 上周日均销售额 | 上周四川的订单 | 上周三个门店 | 上周天津 | a week ago
      2026-11-30..2026-12-06 = the week before last | 上上周 | 12月第一周 | first week of December
      2026-11-01..2026-11-10 = 11月上旬 | 上个月上旬
      2026-12-11..2026-12-20 = 本月中旬 | 中旬
      2026-02-11..2026-02-28 = 2月中下旬
      2026-12-12..2026-12-13 = last weekend | 上周末`),
    ).toEqual([]);
  });

  it('reads months, quarters, halves and years', () => {
    expect(
      misread(`
      2026-12-01..2026-12-31 = this month | the current month | 本月 | 这个月 | 当月 | December | 12月 | 十二月份 | sales for the month
      2026-11-01..2026-11-30 = last month | last month's revenue | 上月 | 上個月 | 上一个月 | 线上上月销售额 | 查一下上月 | Nov | Nov '26 | 2026-11 | 11/2026 | 26年11月 | 上月前10名 | 上月前十的商品 | 上月到货量 | last month late orders | revenue last month after refunds | top 10 November 2026 | last November | 上月不含税销售额
      2026-05-01..2026-05-31 = in May | May revenue | revenue may | may 2026 | May I see May | 五月 | 今年5月 | this May | which day in May sold most | region 7, May | 门店7，5月
      2025-12-01..2025-12-31 = last December | 去年12月 | December last year | same month last year | this month last year | 去年同月
      2026-10-01..2026-12-31 = this quarter | 本季度 | 本季 | Q4 | 4Q26 | 四季度 | 第四季度 | the fourth quarter | Q4季度
      2026-07-01..2026-09-30 = last quarter | 上季度 | 上个季度 | Q3 2026 | 2026Q3 | 26Q3 | 2026年Q3 | 今年第3季度 | third quarter, 2026 | Q3'26 | 今年三季度
      2025-10-01..2025-12-31 = Q4 last year | the last quarter of 2025 | 去年四季度 | 去年最后一个季度
      2026-01-01..2026-06-30 = H1 | 1H26 | the first half of 2026 | first half of this year | the first half of the year | 上半年 | 今年上半年 | 2026H1
      2026-01-01..2026-09-30 = 前三季度 | 今年前三季度 | 今年前9个月 | the first nine months of 2026
      2026-01-01..2026-12-31 = this year | 今年 | 本年度 | 2026 | 二〇二六年 | 今年每个月 | by month in 2026 | top 3 months of 2026 | the best month in 2026 | 今年销售额最高的前3个月 | each month of this year | 今年各季度
      2025-01-01..2025-12-31 = last year | 去年 | 上年 | 去年全年 | 2025 revenue | 25年 | 2025全年 | 2025年度 | 二零二五年 | 去年前10大客户 | top 2000 customers in 2025 | last year financial results | 2025年人均消费 | 2025 人均消费
      2000-01-01..2000-12-31 = in 2000 | 2000年`),
    ).toEqual([]);
  });

  it('names a fiscal year after the year in which it ends', () => {
    expect(
      misread(`
      2026-04-01..2027-03-31 = this fiscal year | FY27 | FY2027 | fiscal 2027 | fiscal year 2027 | FY26/27 | 本财年 | 2027财年 | 27财年 | 2026-2027财年 | this FY
      2025-04-01..2026-03-31 = last fiscal year | last financial year | 上财年 | 上一财年 | 上个财年 | the year ended March 2026
      2026-04-01..2026-06-30 = Q1 FY27 | FY27 Q1 | FY27Q1 | fiscal Q1 | fiscal Q1 2027 | 2027财年第一季度 | 第一财季 | the first fiscal quarter | Q1 of this fiscal year
      2026-02-01..2026-02-28 = February FY26 | 2026财年2月
      2025-04-01..2025-12-31 = Q1 to Q3 FY26 | 2026财年一至三季度
      2026-04-01..2026-12-16 = FYTD | fiscal year to date | 本财年至今 | 财年至今`),
    ).toEqual([]);
    expect(read('FY2026', { fiscalYearStart: 1 })).toBe('2026-01-01..2026-12-31');
    expect(read('last fiscal quarter', { fiscalYearStart: 2 })).toBe('2026-08-01..2026-10-31');
  });

  it('ends a rolling window yesterday and a period to date today', () => {
    expect(
      misread(`
      2026-12-09..2026-12-15 = last 7 days | the past seven days | past week | in the last week | 近7天 | 最近七天 | 过去7日 | 近一周 | 最近一个星期 | 近７天内 | 前7天 | L7D
      2026-11-16..2026-12-15 = last 30 days | trailing 30 days | over the last 30 days | 近30天 | 近三十天 | 近一个月 | past month | daily revenue for the last 30 days
      2026-06-19..2026-12-15 = 近一百八十天 | last 180 days
      2026-06-16..2026-12-15 = last 6 months | 近半年 | 最近6个月 | 近六月
      2026-06-01..2026-11-30 = last 6 full months | last six complete months | 近6个完整月 | 近6个自然月 | last 6 months by month | monthly revenue, last 6 months | 近半年每月销售额
      2026-04-01..2026-09-30 = last 2 quarters | 近两个季度
      2025-12-01..2026-11-30 = TTM | the 12 months ending November
      2026-12-17..2026-12-23 = next 7 days | 未来7天 | 未来一周
      2026-01-01..2026-12-16 = YTD | year to date | year-to-date | so far this year | this year so far | 2026 YTD | 今年以来 | 年初至今 | 今年至今 | 本年迄今 | 年初到现在 | 今年年初至今 | 今年到目前为止 | 今年截至目前 | 年初以来
      2026-12-01..2026-12-16 = MTD | month to date | 本月至今 | 月初至今 | 本月以来 | 本月1号到今天
      2026-10-01..2026-12-16 = QTD | 本季度至今
      2025-01-01..2025-12-16 = YTD last year | last year to date | 2025 YTD
      2025-01-01..2026-12-16 = 去年至今 | 去年年初至今 | 2025 to date | from 2025 until now`),
    ).toEqual([]);
  });

  it('takes in all of both ends of a range, and carries what only one side says', () => {
    expect(
      misread(`
      2026-03-01..2026-05-31 = March to May | from March through May | between March and May | Mar-May | 3月到5月 | 3-5月 | 三至五月 | 3月和5月之间 | 3～5月份 | by month from March to May | 从3月开始到5月 | from the start of March to the end of May | 3月初到5月底
      2025-03-01..2025-05-31 = March to May 2025 | March 2025 to May | March to May last year | last year from March to May | 去年3月到5月 | 2025年3-5月 | 去年从3月到5月 | 2025-03 to 2025-05 | 2025.3-2025.5
      2025-11-01..2026-02-28 = Nov to Feb 2026 | November 2025 to February | 去年11月到今年2月 | 去年11月至2月
      2026-12-01..2026-12-10 = Dec 1-10 | 1-10 December | December 1 to 10 | 12月1日到10日 | 12月1-10日 | 12.1-12.10的销售额 | 12月1号至12月10号 | 2026-12-01~2026-12-10 | 2026-12-01 - 2026-12-10 | 本月前10天 | the first 10 days of December | 10 days starting Dec 1 | from the 1st to the 10th
      2024-01-01..2025-12-31 = 2024-2025 | from 2024 to 2025 | 2024到2025年 | 2024年至2025年 | 前年到去年
      2026-12-07..2026-12-11 = 上周一到周五 | Monday to Friday last week
      2026-01-01..2026-09-30 = Q1-Q3 | 一到三季度 | 今年截至9月 | YTD through September | 今年1-9月
      2026-03-01.. = since March | from March onwards | starting March | after February | 3月以来 | 自3月起 | 从3月开始 | 2月之后 | 3月及以后 | by month since March | since the start of March | top 3 months since March
      ..2026-02-28 = before March | until February | through February 2026 | as of Feb 28 | 3月之前 | 3月以前 | 截至2月底 | 截止到2月28日 | 到2月为止 | 2月及以前 | by month before March`),
    ).toEqual([]);
  });

  it('keeps listed periods apart, and shares their year or month', () => {
    expect(
      misread(`
      2025-03-01..2025-03-31 2025-04-01..2025-04-30 = March and April 2025 | March vs April last year | 2025年3月和4月 | 去年3、4月 | compare March to April 2025 | the difference between March and April 2025 | 去年3月和4月之间的差异
      2026-03-01..2026-03-31 2025-03-01..2025-03-31 = March vs March last year | 3月和去年3月 | March 2026 vs 2025 | 今年和去年的3月 | 3月对比去年同期 | March vs the same period last year | 3月和2025年同期
      2026-12-05..2026-12-05 2026-12-06..2026-12-06 = December 5 and 6 revenue | 12月5日和6日
      2024-01-01..2024-12-31 2025-01-01..2025-12-31 = 2024 vs 2025 | 2024, 2025 | 2024和2025年 | 前年比去年
      2026-12-01..2026-12-31 2026-11-01..2026-11-30 = this month vs last month | compare this month to last month | 本月比上月
      2026-12-09..2026-12-15 2026-12-02..2026-12-08 = last 7 days vs the previous 7 days | 近7天和前7天
      2026-03-01..2026-03-31 2026-02-01..2026-02-28 = March vs the prior month | 3月比上月 | 3月和前一个月
      2024-03-01..2024-03-31 2023-03-01..2023-03-31 = March 2024 vs the previous year | 2024年3月比上年
      2026-10-01..2026-10-31 2026-11-01..2026-11-30 = 上上月比上月
      2026-01-01..2026-01-31 ? = December and January 2026`),
    ).toEqual([]);
  });

  it('counts 去年同期 from another period, like for like', () => {
    const march = { start: '2024-02-01', end: '2024-03-01', unit: 'month' } as const;
    expect(read('今年和去年同期')).toBe('2026-01-01..2026-12-31 2025-01-01..2025-12-16');
    expect(read('本月和上月同期')).toBe('2026-12-01..2026-12-31 2026-11-01..2026-11-16');
    expect(read('那去年同期呢', {}, march)).toBe('2023-02-01..2023-02-28');
    expect(read('and the same period last year?', {}, march)).toBe('2023-02-01..2023-02-28');
    expect(read('same week last year')).toBe('2025-12-15..2025-12-21');
    expect(read('去年同期')).toBe('?');
    expect(read('春节和去年同期', {}, march)).toBe('? ?');
  });

  it('leaves unresolved what it does not fully understand', () => {
    expect(
      misread(`
      ? = the week before Christmas 2025 | last month's first Monday | 01/02/2024 | 3/4 | early March | mid-2025 | the end of last month | last summer | summer 2025 | Black Friday 2025 | Christmas, 2025 | yesterday afternoon | yesterday at 3pm | last 24 hours | last few weeks | last 5 business days | the first half of March | February 30 | 2026-02-29 | Friday December 15 | the 30 days before March 1 | more than 30 days ago | last 30 days before launch | in March before the 15th | March in the last 3 years | every March | weekends in March | from 2025 to 2024 | the first 30 days | recently | the last Friday of March | within 3 days of March 5 | 2026-03-01 08:00 | last 99999 days | 2024/25 | Mar-25
      ? = 去年春节 | 去年双11 | 国庆期间 | 上月底 | 2025年初 | 昨天下午 | 最近 | 最近几天 | 近两三天 | 近24小时 | 近一年半 | 13月 | 2月30日 | 农历八月 | 3月前后 | 每年3月 | 每周一 | 去年夏天 | 上个月第一个周一 | 活动前3天 | 下单后7天 | 30天以前 | 上月的工作日 | 3月中 | 五一前一周`),
    ).toEqual([]);
  });

  it('resolves nothing when what touches the phrase was not read', () => {
    expect(
      misread(`
      ? = 黑色星期五期间 | 二〇二四年八月十五 | 八月十五的销售额 | 12月15销售额 | 去年腊月二十三 | 疯狂星期四的订单 | 超级星期六 | 五月花的销量 | 五月天演唱会 | 三月三 | 2025年13 | 从开业到3月 | 从3月到开业 | 除了3月 | 3月以外 | 不含12月 | 今年不含2月 | 12月1日到10日(不含10日) | 九月初九 | 2025年6
      ? = April of 24 | Q1 of 24 | Q3 25 | April, 24 | 06 2025 | 2025 06 | 13-2025 | week 12 of 25 | Super Saturday | Giving Tuesday sales | Ash Wednesday | PO-2025-03 | 2025-03-15-002 | March-end | from launch to March | from March to launch | between launch and March | excluding December | 2025 except March | not in 2025 | other than last month | Dec 1 up to but not including Dec 10
      ? = 上周一、三 | Q4 FY | w/e 13 Dec | 2025 H3 | Q5 2025 | since the March launch | last year but one | 2nd last month
      2025-06-01..2025-06-30 = 06-2025 | 6-2025 | 06.2025 | revenue for 06-2025
      2025-01-01..2025-03-31 = 01-2025 to 03-2025
      2023-01-01..2025-12-31 = 2023-25 | 23到25年
      2025-01-01..2025-12-31 = in 2025, 20 stores opened | 去年10大客户 | 去年3家店 | 去年一共多少 | 2025年一线城市
      2026-11-01..2026-11-30 = store 12 last month | last month 5 best stores | change it to November | 上月3号店 | 上月到店人数 | 十一月销售额 | revenue last month exclusive of tax | 上月含税收入 | 换到11月 | 11月一共进件多少
      2026-12-11..2026-12-11 = Friday | revenue for Friday | 周五呢`),
    ).toEqual([]);
  });

  it('takes in or leaves out an end when told to', () => {
    expect(
      misread(`
      2026-12-10..2026-12-16 = last 7 days including today | last 7 days (incl. today) | past week, including today | last 7 days revenue including today | 近7天(含今天) | 近7天（包含今天）的销售额 | 最近七天含今日 | 近7天销售额，包括今天 | 含今天近7天
      2026-12-09..2026-12-15 = last 7 days excluding today | last 7 days, not including today | 近7天不含今天 | last 7 days ex today
      2026-12-01..2026-12-15 = this month excluding today | MTD excl. today | 本月(不含今天) | 本月至今，不包括今天 | since Dec 1 but not today | from Dec 1 to today exclusive
      2026-12-01..2026-12-09 = Dec 1 to Dec 10 exclusive | 2026-12-01 to 2026-12-10 (exclusive) | 12月1日到10日(不含) | 12月1日(含)至12月10日(不含)
      2026-12-01..2026-12-10 = Dec 1 to Dec 10 inclusive | between Dec 1 and Dec 10, inclusive | 12月1日到10日(含)
      2026-12-02..2026-12-10 = 12月1日(不含)至12月10日
      2025-03-01..2025-04-30 = March to May 2025 exclusive
      ..2026-03-05 = before March 5 inclusive | 3月5日(含)之前 | 3月5日之前(含当天)
      ..2026-03-04 = until March 5 exclusive | 截至3月5日(不含)
      2026-03-05.. = 3月5日(含)以后
      2026-03-06.. = since March 5 (exclusive)
      ? = last week including today | between Dec 1 and Dec 10 exclusive | last 7 days inclusive | revenue excluding today | today excluding today | 上月含今天 | 近3个月含本月`),
    ).toEqual([]);
  });

  it('sees no period in words that only look like one', () => {
    const phrases = `may I see the revenue | revenue may drop | top 2000 customers | top 2025 | orders over 2025 yuan | price between 1990 and 2020 dollars | order 2024 | id = 2019 | $2020 | 2000 customers | SKU A2024 | 20250 | by month | monthly revenue | revenue per day | year over year | month-on-month growth | day of the week | open 24/7 | 1/3 of customers | 30 day retention | marketing spend | we sat in the sun | first order | second best | last name | delivered within 3 days
      | 一月一次 | 每月 | 按月 | 各年 | 同比 | 环比 | 月度趋势 | 日均 | 年龄 | 线上月销售额 | 成本月度趋势 | 查一下月销售额 | 日本年销量 | room nights | 3号店 | 评分4.5-4.8 | 1.5-2.5倍 | 2025级学生 | 2024届 | 7日留存 | 超过2025元 | 前2000名 | 满18周岁 | 工作10年 | 今日头条 | 下单当天 | 11.11当天 | 销售额最高的前3天 | 最近一次下单 | 库存周转 | 提前3天 | 目前库存 | 两个月`;
    const found = phrases.split(/\s+\| /).filter((phrase) => read(phrase) !== '');
    expect(found).toEqual([]);
  });

  it('follows the week start, month ends and leap days', () => {
    expect(read('last week', { weekStart: 7 })).toBe('2026-12-06..2026-12-12');
    expect(read('上周日', { weekStart: 7 })).toBe('2026-12-06..2026-12-06');
    expect(read('last month', { today: '2024-03-31' })).toBe('2024-02-01..2024-02-29');
    expect(read('近一个月', { today: '2026-03-31' })).toBe('2026-02-28..2026-03-30');
    expect(read('YTD last year', { today: '2024-02-29' })).toBe('2023-01-01..2023-02-28');
    expect(read('Q4', { today: '2027-01-02' })).toBe('2026-10-01..2026-12-31');
    expect(read('2月29日')).toBe('2024-02-29..2024-02-29');
  });

  it('gives offsets into the text as it was typed', () => {
    const text = '📈İ㈱ 請問２０２５年３月到５月，和 Last Week？去年春節呢';
    const { periods, unresolved } = findPeriods(text, calendar);
    expect([...periods, ...unresolved].map(({ from, to }) => text.slice(from, to))).toEqual([
      '２０２５年３月到５月',
      'Last Week',
      '去年春節',
    ]);
  });

  it('gives ordered, separate, well-formed periods for any jumble of words', () => {
    const words = `last|this|next|first|3|12|31|9999|0|2025|0001|March|May|Q1|FY25|week|weeks|years|days|ago|to|from|since|before|and|of|the|end of|YTD|Friday|today|starting|ending|same period last year|-|,|/|去年|3月|5日|近|前|后|天|周|年|季度|到|至今|以来|同期|的|十|初`;
    const jumble = fc.array(fc.constantFrom(...words.split('|')), { maxLength: 7 });
    fc.assert(
      fc.property(jumble, fc.constantFrom(' ', ''), (parts, gap) => {
        const { periods, unresolved } = findPeriods(parts.join(gap), calendar);
        const spans = [...periods, ...unresolved].sort((a, b) => a.from - b.from);
        for (const [at, { from }] of spans.entries()) expect(from).toBeGreaterThanOrEqual(spans[at - 1]?.to ?? 0);
        for (const { period } of periods) {
          expect(`${period.start ?? '0000-00-00'} ${period.end ?? '9999-99-99'}`).toMatch(/^(\d{4}-\d\d-\d\d ?){2}$/);
          expect((period.start ?? '') < (period.end ?? '9999')).toBe(true);
        }
      }),
      { seed: 1, numRuns: 5000 },
    );
  });
});

describe.skipIf(isSharedDataMissing())('the public time expressions', () => {
  it('are right when they are reporting phrases, and wrong in under 2% of all', () => {
    const judged = judgePublicSet();
    expect(judged.filter(({ verdict }) => verdict === 'wrong').length / judged.length).toBeLessThan(0.02);
    expect(judged.filter(({ verdict, why }) => verdict === 'unresolved' && why === undefined)).toEqual([]);
  });
});

describe('what only looks like the period it first seems', () => {
  it.each([
    ['from november to february', '2025-11-01..2026-02-28'],
    ['11月到2月', '2025-11-01..2026-02-28'],
    ['from october to december', '2026-10-01..2026-12-31'],
    ['from november 2026 to february', '2026-11-01..2027-02-28'],
    ['周一鸣的业绩', ''],
    ['周天成上个月的业绩', '2026-10-01..2026-10-31'],
    ['周一销售额', '2026-11-16..2026-11-16'],
    ['周一呢', '2026-11-16..2026-11-16'],
    ['march madness', '?'],
  ])('reads %s', (text, days) => {
    expect(read(text, { today: '2026-11-18' })).toBe(days);
  });
});
