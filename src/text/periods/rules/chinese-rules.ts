import { chineseNumeralPattern, parseNumberWords } from '../../number-words.js';
import type { CalendarUnit } from '../arithmetic.js';
import { parseIsoDay } from '../days.js';
import {
  currentPeriod,
  dayOfMonthPart,
  edgePart,
  firstOrLastPart,
  monthPart,
  ordinalPart,
  relativePart,
  rollingPart,
  tenDaysPart,
  toDatePart,
  weekdayPart,
  weekendPart,
  yearPart,
} from '../grammar/parts.js';
import { type PeriodRule, periodRule } from '../grammar/token.js';

export const chineseCountPattern = `(\\d{1,9}|${chineseNumeralPattern}{1,6})`;
export const chineseUnitPattern = '(天|日|周|星期|礼拜|月份?|季度?|年度?|财年|财季|财务年度|会计年度)';
const week = '(?:周|星期|礼拜)';
/** Chinese has no spaces, so a day's last character may begin the next word: 上周一共, 上周日均, 上周四川. */
const dayOfWeek =
  '(一(?![共般直线级些起样季])|二(?![线级手季])|三(?![线级亚星季])|四(?![川线季])|五(?![金粮星])|六|日(?![均活销报本用志期])|天(?![津猫气数]))(?![个家种款类名位次件笔十百千万大月])';
/** 周 is also a surname. In a name, one more character follows that is not a word: 周一鸣的业绩, 周天成上个月. */
const restOfName =
  /^(?:[鸣帆凡杰伟涛婷翔]|(?![的呢吧吗啊呀嘛么了前后起止到至和与跟及或比较早晚夜午上下中内里间时那这当有是为在卖买来去做也都还就又共总各每按对同])[\u4e00-\u9fff](?:$|[ ,?的]|上[个月周半]|本[月周年季]|[今去昨][年天]))/;
/** 前3天 and 当天 count from today, unless they follow an event as in 活动前3天 and 下单当天. */
const notAfterEvent = '(?<=^|[^\\u4e00-\\u9fff\\d]|[看查比和与跟较在从计问示出到至是]|一下|查询|分析)';
const notRanked = '(?<!(?:最[\\u4e00-\\u9fff]{1,2}的?|排名|排行|排在?) ?)';

const dayOffsets: Readonly<Record<string, number>> = {
  大前: -3,
  前: -2,
  昨: -1,
  去: -1,
  今: 0,
  本: 0,
  明: 1,
  后: 2,
  大后: 3,
};

export const chinesePeriodRules: readonly PeriodRule[] = [
  periodRule('(大前|前|昨|今|明|后|大后)天|(昨|今|本|明)日|(今|昨)儿个?', ([, a, b, d], calendar) => [
    relativePart('day', parseOffset(a ?? b ?? d), calendar),
  ]),
  periodRule('(大前|前|去|今|明|后)年(?:度|全年|一?整年|内(?![部容销存地]))?', ([, word], calendar) => [
    relativePart('year', parseOffset(word), calendar),
  ]),
  periodRule(
    `(本|这一?|当前|上{1,3}一?|下{1,3}一?) ?个?(?:自然)?(?![天日])${chineseUnitPattern}(?:度|全年)?`,
    ([, word, unitWord], calendar) => [
      relativePart(parseChineseUnit(unitWord), parseOffset(word), calendar, isFiscal(unitWord)),
    ],
  ),
  periodRule(`${notAfterEvent}当(天|日|周|月|季度?|年)`, ([, unitWord], calendar) => [
    relativePart(parseChineseUnit(unitWord), 0, calendar),
  ]),
  periodRule(
    `${chineseCountPattern} ?(?:(天|周|年)|个? ?(星期|礼拜)|个 ?(月|季度))前(?![\\d后]|${chineseNumeralPattern})`,
    ([, n, a, b, d], calendar) =>
      parseNumberWords(n) < 1000
        ? [relativePart(parseChineseUnit(a ?? b ?? d), -parseNumberWords(n), calendar)]
        : undefined,
  ),

  periodRule(
    `(最近的?|近|过去的?|未来的?|今后|接下来的?|这) ?(?:${chineseCountPattern}|(半)) ?个? ?(完整的?|自然|整)?${chineseUnitPattern}(?![半多])(?:之内|以内|以来|内|来)?`,
    (match, calendar) => {
      const [, word = '', n, half, whole, unitWord] = match;
      const [direction, of] = [/未|今|接/.test(word) ? 1 : -1, parseChineseUnit(unitWord)];
      if (word === '这' && !half) return parseNumberWords(n) === 1 ? undefined : 'vague';
      if (!half)
        return [
          rollingPart(
            of,
            direction * parseNumberWords(n),
            calendar,
            !!whole || asksToGroupBy(of, match.input),
            isFiscal(unitWord),
          ),
        ];
      if (of === 'year') return [rollingPart('month', direction * 6, calendar, asksToGroupBy('month', match.input))];
      return of === 'month' ? [rollingPart('day', direction * 15, calendar, false)] : 'vague';
    },
  ),
  periodRule(
    `${notRanked}(前|头|最后|后) ?${chineseCountPattern} ?个? ?(完整的?|自然)?${chineseUnitPattern}(?![半多])`,
    (match, calendar) => {
      const [, word, n, whole, unitWord] = match;
      const [of, value] = [parseChineseUnit(unitWord), parseNumberWords(n)];
      const part = firstOrLastPart(of, word === '前' || word === '头' ? value : -value, calendar);
      // 前三季度 is the first three quarters of the year, as in every financial report.
      if (of === 'quarter' && word === '前' && value > 1 && value < 4)
        return [{ ...part, cycle: currentPeriod('year', calendar) }];
      const free =
        (word === '前' || word === '后') && new RegExp(`${notAfterEvent}$`).test(match.input.slice(0, match.index));
      const window = rollingPart(
        of,
        word === '前' ? -value : value,
        calendar,
        !!whole || asksToGroupBy(of, match.input),
        isFiscal(unitWord),
      );
      return [{ ...part, alone: free ? window.alone : undefined }];
    },
  ),

  periodRule(
    `(\\d{4}|[一二][〇零一二三四五六七八九]{3}|\\d\\d(?= ?财)) ?(?:年?(财年|财务年度|会计年度)|年度?(?:全年)?|全年)`,
    ([, y, f], calendar) => [yearPart(parseNumberWords(y), calendar, !!f)],
  ),
  periodRule(
    `(\\d\\d|[〇零一二][〇零一二三四五六七八九]) ?年(?!以[上下内]|[内多半])(?:度|全年)?`,
    (match, calendar) => {
      const value = /\d/.test(match[0]) ? parseNumberWords(match[1]) : parseNumberWords(`二〇${match[1]}`) - 2000;
      const age = (parseIsoDay(calendar.today).year % 100) - value;
      const dated = new RegExp(`^ ?(?:第?${chineseCountPattern} ?[月季]|[上下]半年|[qh][1-4])`).test(
        match.input.slice(match.index + match[0].length),
      );
      // 25年 means the year 2025, but 10年 more likely means ten years.
      return dated || (age >= -1 && age <= 6) ? [yearPart(value, calendar)] : undefined;
    },
  ),
  periodRule('(20\\d\\d)[-/](20\\d\\d) ?财年', ([, a, b], calendar) => {
    // Where a fiscal year straddles two calendar years, the pair names just that one.
    return calendar.fiscalYearStart !== 1 && parseNumberWords(b) === parseNumberWords(a) + 1
      ? [yearPart(parseNumberWords(b), calendar, true)]
      : undefined;
  }),
  periodRule('(上|下|前|后)半(财)?年', ([, side, f], calendar) => [
    ordinalPart('half', side === '上' || side === '前' ? 1 : 2, calendar, ['year'], !!f),
  ]),
  periodRule(`(财年)?第? ?([1-4一二三四]) ?(?:季度|(财季)|(?<=第.)(?:个季度|季))`, ([, f1, n, f2], calendar) => [
    ordinalPart('quarter', parseNumberWords(n), calendar, ['year'], !!(f1 ?? f2)),
  ]),
  periodRule(`(?:${chineseCountPattern}|元) ?月份?`, ([, n], calendar) => [
    monthPart(n ? parseNumberWords(n) : 1, calendar),
  ]),
  periodRule(`第 ?${chineseCountPattern} ?个? ?(天|周|星期|月)`, ([, n, unitWord], calendar) => [
    // 第一周 is as often the first week of a launch as of the year.
    ordinalPart(
      parseChineseUnit(unitWord),
      parseNumberWords(n),
      calendar,
      unitWord === '周' && parseNumberWords(n) > 4 ? ['year', 'quarter', 'month'] : [],
    ),
  ]),
  periodRule(
    `${chineseCountPattern} ?(?:日(?![均活内]|留存|复购|转化)|号(?![店仓线楼馆厅门机位柜车]))(?:当[天日]|那天)?`,
    ([, n], calendar) => (parseNumberWords(n) <= 31 ? [dayOfMonthPart(parseNumberWords(n), calendar)] : undefined),
  ),
  periodRule('(上中?|中下?|下)旬', ([, thirds = ''], calendar) => [
    tenDaysPart('上中下'.indexOf(thirds.charAt(0)), thirds.length, calendar),
  ]),
  periodRule(`(?<=月)([0-3]?\\d)(?=$|[ ,?的到至和-])`, ([, n], calendar) => [
    dayOfMonthPart(parseNumberWords(n), calendar),
  ]),
  periodRule(`(本|这|上{1,3}|下{1,3})?个?${week}(?:${dayOfWeek}|末)`, (match, calendar) => {
    const [phrase, word, name] = match;
    if (name && phrase.startsWith('周') && restOfName.test(match.input.slice(match.index + 2, match.index + 6)))
      return undefined;
    const part = name ? weekdayPart('一二三四五六'.indexOf(name) + 1 || 7, calendar) : weekendPart(calendar);
    if (word) return [relativePart('week', parseOffset(word), calendar), part];
    return name ? [part] : { kind: 'edge', parts: [part] };
  }),
  periodRule(`第?(${chineseNumeralPattern}{1,4}|(?<=第)\\d\\d?)`, ([, n]) => ({
    kind: 'number',
    value: parseNumberWords(n),
  })),

  periodRule('(财年|年|季度?|月|周)(?:至今|迄今)', ([, unitWord], calendar) => [
    toDatePart(parseChineseUnit(unitWord), calendar, isFiscal(unitWord)),
  ]),
  periodRule(
    '(年|季度?|月)?(初(?![级始步次中])|底(?![部价薪层])|末(?![位尾端])|终(?![端止]))',
    ([, unitWord, side], calendar) => {
      const part = edgePart(side === '初' ? 'start' : 'end');
      return {
        kind: 'edge',
        parts: [unitWord ? { ...part, cycle: currentPeriod(parseChineseUnit(unitWord), calendar) } : part],
      };
    },
  ),
  periodRule(
    `(?:(去|前|上一?)年度?|上个?(月|周|季度?|财年)|(\\d{4}) ?年)的?(?:同一?(?:期|时期|时间段?|时段|个?(天|日|周|月|季度?))|这个?时候|(今天|今日))`,
    ([, word, unitWord, y, of, today]) => ({
      kind: 'same',
      same: {
        unit: parseChineseUnit(unitWord ?? '年'),
        ...(y ? { year: parseNumberWords(y) } : { count: word === '前' ? 2 : 1 }),
        of: today ? 'day' : of ? parseChineseUnit(of) : undefined,
      },
    }),
  ),
];

function parseChineseUnit(word: string | undefined = ''): CalendarUnit {
  if (word.includes('年')) return 'year';
  if (word.includes('季')) return 'quarter';
  if (word.includes('月')) return 'month';
  return word === '天' || word === '日' ? 'day' : 'week';
}

function isFiscal(word: string | undefined = ''): boolean {
  return /财|会计/.test(word);
}

function parseOffset(word: string | undefined = ''): number {
  return dayOffsets[word] ?? word.split('下').length - word.split('上').length;
}

/** A window that is drawn month by month is made of whole months, or its first and last bars would mislead. */
function asksToGroupBy(by: CalendarUnit, text: string): boolean {
  return [...text.matchAll(/(?:按照?|每一?|各|逐|分)个?(周|月|年)|(月|年)度/g)].some(
    ([, a, b]) => parseChineseUnit(a ?? b) === by,
  );
}
