import type { Unit } from '../arithmetic.js';
import { fieldsOf } from '../days.js';
import { chineseNumeral, numberOf } from './numerals.js';
import {
  current,
  date,
  edge,
  month,
  nth,
  portion,
  relative,
  rolling,
  toDate,
  weekday,
  weekend,
  year,
} from './parts.js';
import { type Rule, rule } from './token.js';

export const count = `(\\d{1,9}|${chineseNumeral}{1,6})`;
export const unit = '(天|日|周|星期|礼拜|月份?|季度?|年度?|财年|财季|财务年度|会计年度)';
const week = '(?:周|星期|礼拜)';
/** Chinese has no spaces, so a day's last character may begin the next word: 上周一共, 上周日均, 上周四川. */
const dayOfWeek =
  '(一(?![共般直线级些起样季])|二(?![线级手季])|三(?![线级亚星季])|四(?![川线季])|五(?![金粮星])|六|日(?![均活销报本用志期])|天(?![津猫气数]))(?![个家种款类名位次件笔十百千万大月])';
/** 周 is a surname too. A name leaves one character over that is no word: 周一鸣的业绩, 周天成上个月. */
const restOfName =
  /^(?:[鸣帆凡杰伟涛婷翔]|(?![的呢吧吗啊呀嘛么了前后起止到至和与跟及或比较早晚夜午上下中内里间时那这当有是为在卖买来去做也都还就又共总各每按对同])[\u4e00-\u9fff](?:$|[ ,?的]|上[个月周半]|本[月周年季]|[今去昨][年天]))/;
/** 前3天 and 当天 count from today only when they do not hang on an event, as in 活动前3天 and 下单当天. */
const unattached = '(?<=^|[^\\u4e00-\\u9fff]|[看查比和与跟较在从计问示出到至是]|一下|查询|分析)';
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

export const chineseRules: readonly Rule[] = [
  rule('(大前|前|昨|今|明|后|大后)天|(昨|今|本|明)日|(今|昨)儿个?', ([, a, b, d], c) => [
    relative('day', offsetOf(a ?? b ?? d), c),
  ]),
  rule('(大前|前|去|今|明|后)年(?:度|全年|一?整年|内(?![部容销存地]))?', ([, word], c) => [
    relative('year', offsetOf(word), c),
  ]),
  rule(`(本|这一?|当前|上{1,3}一?|下{1,3}一?) ?个?(?:自然)?(?![天日])${unit}(?:度|全年)?`, ([, word, u], c) => [
    relative(unitOf(u), offsetOf(word), c, isFiscal(u)),
  ]),
  rule(`${unattached}当(天|日|周|月|季度?|年)`, ([, u], c) => [relative(unitOf(u), 0, c)]),
  rule(`${count} ?(?:(天|周|年)|个? ?(星期|礼拜)|个 ?(月|季度))前(?![\\d后]|${chineseNumeral})`, ([, n, a, b, d], c) =>
    numberOf(n) < 1000 ? [relative(unitOf(a ?? b ?? d), -numberOf(n), c)] : undefined,
  ),

  rule(
    `(最近的?|近|过去的?|未来的?|今后|接下来的?|这) ?(?:${count}|(半)) ?个? ?(完整的?|自然|整)?${unit}(?![半多])(?:之内|以内|以来|内|来)?`,
    (match, c) => {
      const [, word = '', n, half, whole, u] = match;
      const [way, of] = [/未|今|接/.test(word) ? 1 : -1, unitOf(u)];
      if (word === '这' && !half) return numberOf(n) === 1 ? undefined : 'vague';
      if (!half) return [rolling(of, way * numberOf(n), c, !!whole || groupsBy(of, match.input), isFiscal(u))];
      if (of === 'year') return [rolling('month', way * 6, c, groupsBy('month', match.input))];
      return of === 'month' ? [rolling('day', way * 15, c, false)] : 'vague';
    },
  ),
  rule(`${notRanked}(前|头|最后|后) ?${count} ?个? ?(完整的?|自然)?${unit}(?![半多])`, (match, c) => {
    const [, word, n, whole, u] = match;
    const [of, value] = [unitOf(u), numberOf(n)];
    const part = portion(of, word === '前' || word === '头' ? value : -value, c);
    // 前三季度 is the first three quarters of the year, as in every financial report.
    if (of === 'quarter' && word === '前' && value > 1 && value < 4) return [{ ...part, cycle: current('year', c) }];
    const free =
      (word === '前' || word === '后') && new RegExp(`${unattached}$`).test(match.input.slice(0, match.index));
    const window = rolling(of, word === '前' ? -value : value, c, !!whole || groupsBy(of, match.input), isFiscal(u));
    return [{ ...part, alone: free ? window.alone : undefined }];
  }),

  rule(
    `(\\d{4}|[一二][〇零一二三四五六七八九]{3}|\\d\\d(?= ?财)) ?(?:年?(财年|财务年度|会计年度)|年度?(?:全年)?|全年)`,
    ([, y, f], c) => [year(numberOf(y), c, !!f)],
  ),
  rule(`(\\d\\d|[〇零一二][〇零一二三四五六七八九]) ?年(?!以[上下内]|[内多半])(?:度|全年)?`, (match, c) => {
    const value = /\d/.test(match[0]) ? numberOf(match[1]) : numberOf(`二〇${match[1]}`) - 2000;
    const age = (fieldsOf(c.today).year % 100) - value;
    const dated = new RegExp(`^ ?(?:第?${count} ?[月季]|[上下]半年|[qh][1-4])`).test(
      match.input.slice(match.index + match[0].length),
    );
    // 25年 is a year, but 10年 is more likely ten of them.
    return dated || (age >= -1 && age <= 6) ? [year(value, c)] : undefined;
  }),
  rule('(20\\d\\d)[-/](20\\d\\d) ?财年', ([, a, b], c) => {
    // Where a fiscal year straddles two calendar years, the pair names just that one.
    return c.fiscalYearStart !== 1 && numberOf(b) === numberOf(a) + 1 ? [year(numberOf(b), c, true)] : undefined;
  }),
  rule('(上|下|前|后)半(财)?年', ([, side, f], c) => [
    nth('half', side === '上' || side === '前' ? 1 : 2, c, ['year'], !!f),
  ]),
  rule(`(财年)?第? ?([1-4一二三四]) ?(?:季度|(财季)|(?<=第.)(?:个季度|季))`, ([, f1, n, f2], c) => [
    nth('quarter', numberOf(n), c, ['year'], !!(f1 ?? f2)),
  ]),
  rule(`(?:${count}|元) ?月份?`, ([, n], c) => [month(n ? numberOf(n) : 1, c)]),
  rule(`第 ?${count} ?个? ?(天|周|星期|月)`, ([, n, u], c) => [
    // 第一周 is as often the first week of a launch as of the year.
    nth(unitOf(u), numberOf(n), c, u === '周' && numberOf(n) > 4 ? ['year', 'quarter', 'month'] : []),
  ]),
  rule(`${count} ?(?:日(?![均活内]|留存|复购|转化)|号(?![店仓线楼馆厅门机位柜车]))(?:当[天日]|那天)?`, ([, n], c) =>
    numberOf(n) <= 31 ? [date(numberOf(n), c)] : undefined,
  ),
  rule(`(?<=月)([0-3]?\\d)(?=$|[ ,?的到至和-])`, ([, n], c) => [date(numberOf(n), c)]),
  rule(`(本|这|上{1,3}|下{1,3})?个?${week}(?:${dayOfWeek}|末)`, (match, c) => {
    const [phrase, word, name] = match;
    if (name && phrase.startsWith('周') && restOfName.test(match.input.slice(match.index + 2, match.index + 6)))
      return undefined;
    const part = name ? weekday('一二三四五六'.indexOf(name) + 1 || 7, c) : weekend(c);
    if (word) return [relative('week', offsetOf(word), c), part];
    return name ? [part] : { kind: 'edge', parts: [part] };
  }),
  rule(`第?(${chineseNumeral}{1,4}|(?<=第)\\d\\d?)`, ([, n]) => ({ kind: 'number', value: numberOf(n) })),

  rule('(财年|年|季度?|月|周)(?:至今|迄今)', ([, u], c) => [toDate(unitOf(u), c, isFiscal(u))]),
  rule('(年|季度?|月)?(初(?![级始步次中])|底(?![部价薪层])|末(?![位尾端])|终(?![端止]))', ([, u, side], c) => {
    const part = edge(side === '初' ? 'start' : 'end');
    return { kind: 'edge', parts: [u ? { ...part, cycle: current(unitOf(u), c) } : part] };
  }),
  rule(
    `(?:(去|前|上一?)年度?|上个?(月|周|季度?|财年)|(\\d{4}) ?年)的?(?:同一?(?:期|时期|时间段?|时段|个?(天|日|周|月|季度?))|这个?时候|(今天|今日))`,
    ([, word, u, y, of, today]) => ({
      kind: 'same',
      same: {
        unit: unitOf(u ?? '年'),
        ...(y ? { year: numberOf(y) } : { count: word === '前' ? 2 : 1 }),
        of: today ? 'day' : of ? unitOf(of) : undefined,
      },
    }),
  ),
];

function unitOf(word: string | undefined = ''): Unit {
  if (word.includes('年')) return 'year';
  if (word.includes('季')) return 'quarter';
  if (word.includes('月')) return 'month';
  return word === '天' || word === '日' ? 'day' : 'week';
}

function isFiscal(word: string | undefined = ''): boolean {
  return /财|会计/.test(word);
}

function offsetOf(word: string | undefined = ''): number {
  return dayOffsets[word] ?? word.split('下').length - word.split('上').length;
}

/** A window that is drawn month by month is made of whole months, or its first and last bars would mislead. */
function groupsBy(by: Unit, text: string): boolean {
  return [...text.matchAll(/(?:按照?|每一?|各|逐|分)个?(周|月|年)|(月|年)度/g)].some(
    ([, a, b]) => unitOf(a ?? b) === by,
  );
}
