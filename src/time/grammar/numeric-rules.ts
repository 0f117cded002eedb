import { fieldsOf } from '../days.js';
import type { Calendar } from '../period.js';
import { numberOf } from './numerals.js';
import { date, month, nth, type Part, toDate, year } from './parts.js';
import { type Rule, rule } from './token.js';

export const fullYear = '(?:19|20)\\d\\d';
/** Not the start of a longer number or of a code. */
export const ends = '(?![a-z0-9_%]|[.:]\\d|,\\d{3}(?!\\d))';

const amount = '\\d[\\d,.]*';
const quantityBefore =
  '(?:\\b(?:top|bottom|best|worst|over|above|under|below|than|least|most|exceed(?:s|ed|ing)?|exactly|with|limit|id|no\\.?|number|code|sku|order|invoice|room|store|customer|product|model|version|rmb|usd|cny|eur)' +
  '|[$¥€£#<>≥≤]=?|超过|大于|小于|高于|低于|多于|少于|不足|不到|至少|达到|等于|满|编号|单号|型号|工号|尾号|前)';
const quantityAfter =
  '(?:(?:yuan|rmb|usd|cny|eur|euros?|dollars?|pounds?|units?|pieces|pcs|items|times|points|rows|people|kg|km|k|m|percent|or (?:more|less|fewer|above|below))\\b' +
  '|[%元块万亿件个条笔单人名位次家台份分款米克]|美元|以上|以下|公[斤里])';
const timeAfter = ' ?(?:个? ?(?:年|月|日|号|天|周|星期|季|财)|(?:day|week|month|quarter|year)s?\\b)';
const yearCue = /\b(?:in|year|since|during|of|for|before|after|until) $/;

const periodUnits = { y: 'year', q: 'quarter', m: 'month', w: 'week' } as const;

/** Forms that are written alike in both languages. */
export const numericRules: readonly Rule[] = [
  rule(`(?<=${quantityBefore} ?[:=]? ?)${amount}(?![\\d,./-]|${timeAfter})`, 'other'),
  rule(
    `${amount}(?: ?(?:-|to|and|到|至|和) ?${amount})?(?= ?${quantityAfter})(?! ?(?:[人单件]均|单[价量]|[人单件笔次]数|分[类店地区渠月]|个月|份额))`,
    'other',
  ),
  // A class or a model that is named after a year.
  rule(`${fullYear} ?[级届版]`, 'other'),
  rule('24/7|\\d/\\d(?= of\\b| ?的)', 'other'),

  rule(`(${fullYear})([-/.])(\\d\\d?)\\2(\\d\\d?)(?!\\d)[日号]?`, ([, y, , m, d], c) => fullDate(y, m, d, c)),
  rule(`(${fullYear})(0[1-9]|1[0-2])([0-3]\\d)${ends}`, ([, y, m, d], c) => fullDate(y, m, d, c)),
  rule(`(${fullYear}) (0[1-9]|1[0-2]) ([0-3]\\d)${ends}`, ([, y, m, d], c) => fullDate(y, m, d, c)),
  rule(`(${fullYear})(?:[-/.](0[1-9]|1[0-2])|[-/.]([1-9]))${ends}月?`, ([, y, padded, bare], c) => [
    year(numberOf(y), c),
    month(numberOf(padded ?? bare), c),
  ]),
  rule(`(0?[1-9]|1[0-2])/(${fullYear})${ends}`, ([, m, y], c) => [year(numberOf(y), c), month(numberOf(m), c)]),
  rule(`(\\d\\d?)([-/.])(\\d\\d?)\\2(${fullYear})(?!\\d)`, ([, a, , b, y], c) => {
    const day = eitherOrder(numberOf(a), numberOf(b), c);
    return day ? [year(numberOf(y), c), ...day] : 'vague';
  }),
  rule(`([0-3]?\\d)/([0-3]?\\d)${ends}`, ([, a, b], c) => eitherOrder(numberOf(a), numberOf(b), c) ?? 'vague'),
  // 03/04/25, the season 2024/25, and 202503, which may as well be a code.
  rule(
    `\\d\\d?([-/])\\d\\d?\\1\\d\\d${ends}|${fullYear}/\\d\\d(?:\\d\\d)?${ends}|20[1-3]\\d(?:0[1-9]|1[0-2])${ends}`,
    'vague',
  ),
  rule('t?\\d\\d?:\\d\\d(?::\\d\\d)?|(?<=day )\\d\\d?\\.\\d\\d?(?![\\d%])', 'qualifier'),
  rule('(\\d\\d?)[./](\\d\\d?)[日号]', ([, m, d], c) => [month(numberOf(m), c), date(numberOf(d), c)]),

  rule(`(?:19|2[01])\\d\\d${ends}`, (match, c) => {
    const value = numberOf(match[0]);
    const likely = value >= 1950 && value !== 2000 && value <= fieldsOf(c.today).year + 10;
    const cued = yearCue.test(match.input.slice(Math.max(0, match.index - 10), match.index));
    return likely || cued ? [year(value, c)] : { kind: 'number', value };
  }),
  rule(`\\d{1,4}${ends}`, ([digits]) => ({ kind: 'number', value: numberOf(digits) })),

  rule(`(fy|cy) ?'?(${fullYear}|\\d\\d)(?:[-/ ]?([qh])([1-4]))?(?![a-z0-9])`, ([, kind, y, unit, n], c) => [
    year(numberOf(y), c, kind === 'fy'),
    ...(unit ? [ofYear(unit, n, c)] : []),
  ]),
  rule(`fy ?(?:20)?(\\d\\d)[-/](?:20)?(\\d\\d)${ends}`, ([, a, b], c) =>
    numberOf(b) === numberOf(a) + 1 && c.fiscalYearStart !== 1 ? [year(numberOf(b), c, true)] : undefined,
  ),
  rule(`(${fullYear}|[12]\\d)[-/]?([qh])([1-4])(?![a-z0-9])`, ([, y, unit, n], c) => [
    year(numberOf(y), c),
    ofYear(unit, n, c),
  ]),
  rule(
    `(fiscal |f)?(?:(q)([1-4])|(h)([12])|([1-4])(q)|([12])(h)(?=[ ']?\\d))(?:(?:[-/ ]|,? of |, )?(${fullYear})|(?: ?'|(?<=[qh]))(\\d\\d))?(?![a-z0-9])(?:季度)?`,
    ([, fiscal, q, qn, h, hn, nq, q2, nh, h2, long, short], c) => [
      ofYear(q ?? h ?? q2 ?? h2, qn ?? hn ?? nq ?? nh, c, fiscal !== undefined),
      ...((long ?? short) ? [year(numberOf(long ?? short), c, fiscal !== undefined)] : []),
    ],
  ),
  rule(`(${fullYear})-?w(\\d\\d?)${ends}`, ([, y, n], c) => [
    year(numberOf(y), c),
    nth('week', numberOf(n), c, ['year']),
  ]),
  rule('(f|fiscal )?([yqmw])td(?![a-z])', ([, fiscal, unit], c) => [
    toDate(periodUnits[unit as keyof typeof periodUnits], c, fiscal !== undefined),
  ]),

  rule('-{1,2}|\\.\\.', 'to'),
  rule(`(?<!\\d{4}|年),(?= ?${fullYear}(?![\\d/年-]))`, 'of'),
  rule('[,&/]', 'and'),
  rule('vs(?![a-z])\\.?', 'versus'),
  rule('[()]', 'of'),
];

function fullDate(y: string | undefined, m: string | undefined, d: string | undefined, calendar: Calendar): Part[] {
  return [year(numberOf(y), calendar), month(numberOf(m), calendar), date(numberOf(d), calendar)];
}

/** 22/04 and 04/22 can be read only one way. 01/02 is January to some and February to others. */
function eitherOrder(a: number, b: number, calendar: Calendar): Part[] | undefined {
  if (a !== b && a <= 12 && b <= 12) return undefined;
  return [month(Math.min(a, b), calendar), date(Math.max(a, b), calendar)];
}

function ofYear(
  letter: string | undefined,
  digit: string | undefined,
  calendar: Calendar,
  fiscal: boolean = false,
): Part {
  return nth(letter === 'q' ? 'quarter' : 'half', numberOf(digit), calendar, ['year'], fiscal);
}
