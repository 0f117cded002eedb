import { parseNumberWords } from '../../number-words.js';
import { parseIsoDay } from '../days.js';
import { dayOfMonthPart, monthPart, ordinalPart, type PeriodPart, toDatePart, yearPart } from '../grammar/parts.js';
import { type PeriodRule, periodRule } from '../grammar/token.js';
import type { Calendar } from '../period.js';

export const fullYearPattern = '(?:19|20)\\d\\d';
/** Not the start of a longer number or of a code. */
export const numberEndPattern = '(?![a-z0-9_%]|[.:]\\d|,\\d{3}(?!\\d))';

const amount = '\\d[\\d,.]*';
const quantityBefore =
  '(?:\\b(?:top|bottom|best|worst|over|above|under|below|than|least|most|exceed(?:s|ed|ing)?|exactly|with|limit|id|no\\.?|number|code|sku|order|invoice|room|store|customer|product|model|version|rmb|usd|cny|eur)' +
  '|[$¥€£#<>≥≤]=?|超过|大于|小于|高于|低于|多于|少于|不足|不到|至少|达到|等于|满|编号|单号|型号|工号|尾号|前)';
const quantityAfter =
  '(?:(?:yuan|rmb|usd|cny|eur|euros?|dollars?|pounds?|units?|pieces|pcs|items|times|points|rows|people|kg|km|k|m|percent|or (?:more|less|fewer|above|below))\\b' +
  '|[%元块万亿件个条笔单人名位次家台份分款米克]|美元|以上|以下|公[斤里])';
const timeAfter = ' ?(?:个? ?(?:年|月|日|号|天|周|星期|季|财)|(?:day|week|month|quarter|year)s?\\b)';
const yearCue = /\b(?:in|year|since|during|of|for|before|after|until) $/;

const dottedDay = '(1[0-2]|0?[1-9])\\.(3[01]|[12]\\d|0?[1-9])(?![\\d.%a-z])';
const dottedRange = new RegExp(`(?<=^ *|[从年] ?)${dottedDay} ?[-到至] ?${dottedDay}`);

const periodUnits = { y: 'year', q: 'quarter', m: 'month', w: 'week' } as const;

/** Forms that are written alike in both languages. */
export const numericPeriodRules: readonly PeriodRule[] = [
  periodRule(`(?<=${quantityBefore} ?[:=]? ?)${amount}(?![\\d,./-]|${timeAfter})`, 'other'),
  periodRule(
    `${amount}(?: ?(?:-|to|and|到|至|和) ?${amount})?(?= ?${quantityAfter})(?! ?(?:[人单件]均|单[价量]|[人单件笔次]数|分[类店地区渠月]|个月|份额))`,
    'other',
  ),
  // A class or a model that is named after a year.
  periodRule(`${fullYearPattern} ?[级届版]`, 'other'),
  periodRule('24/7|\\d/\\d(?= of\\b| ?的)', 'other'),

  periodRule(`(${fullYearPattern})([-/.])(\\d\\d?)\\2(\\d\\d?)(?!\\d)[日号]?`, ([, y, , m, d], c) =>
    fullDate(y, m, d, c),
  ),
  periodRule(`(${fullYearPattern})(0[1-9]|1[0-2])([0-3]\\d)${numberEndPattern}`, ([, y, m, d], c) =>
    fullDate(y, m, d, c),
  ),
  periodRule(`(${fullYearPattern}) (0[1-9]|1[0-2]) ([0-3]\\d)${numberEndPattern}`, ([, y, m, d], c) =>
    fullDate(y, m, d, c),
  ),
  periodRule(
    `(${fullYearPattern})(?:[-/.](0[1-9]|1[0-2])|[-/.]([1-9]))${numberEndPattern}月?`,
    ([, y, padded, bare], c) => [yearPart(parseNumberWords(y), c), monthPart(parseNumberWords(padded ?? bare), c)],
  ),
  periodRule(`(0?[1-9]|1[0-2])[-/.](${fullYearPattern})${numberEndPattern}`, ([, m, y], c) => [
    yearPart(parseNumberWords(y), c),
    monthPart(parseNumberWords(m), c),
  ]),
  periodRule(`(\\d\\d?)([-/.])(\\d\\d?)\\2(${fullYearPattern})(?!\\d)`, ([, a, , b, y], c) => {
    const day = parseDayAndMonth(parseNumberWords(a), parseNumberWords(b), c);
    return day ? [yearPart(parseNumberWords(y), c), ...day] : 'vague';
  }),
  periodRule(
    `([0-3]?\\d)/([0-3]?\\d)${numberEndPattern}`,
    ([, a, b], c) => parseDayAndMonth(parseNumberWords(a), parseNumberWords(b), c) ?? 'vague',
  ),
  // 03/04/25, the season 2024/25, and 202503, which may as well be a code.
  periodRule(
    `\\d\\d?([-/])\\d\\d?\\1\\d\\d${numberEndPattern}|${fullYearPattern}/\\d\\d(?:\\d\\d)?${numberEndPattern}|20[1-3]\\d(?:0[1-9]|1[0-2])${numberEndPattern}`,
    'vague',
  ),
  periodRule('t?\\d\\d?:\\d\\d(?::\\d\\d)?|(?<=day )\\d\\d?\\.\\d\\d?(?![\\d%])', 'qualifier'),
  periodRule('(\\d\\d?)[./](\\d\\d?)[日号]', ([, m, d], c) => [
    monthPart(parseNumberWords(m), c),
    dayOfMonthPart(parseNumberWords(d), c),
  ]),
  periodRule(dottedDay, (match, c) =>
    isInDottedRange(match)
      ? [monthPart(parseNumberWords(match[1]), c), dayOfMonthPart(parseNumberWords(match[2]), c)]
      : undefined,
  ),

  periodRule(`(?:19|2[01])\\d\\d${numberEndPattern}`, (match, c) => {
    const value = parseNumberWords(match[0]);
    const likely = value >= 1950 && value !== 2000 && value <= parseIsoDay(c.today).year + 10;
    const cued = yearCue.test(match.input.slice(Math.max(0, match.index - 10), match.index));
    return likely || cued ? [yearPart(value, c)] : { kind: 'number', value };
  }),
  periodRule(`(?!0\\d\\d)\\d{1,4}${numberEndPattern}`, ([digits]) => ({
    kind: 'number',
    value: parseNumberWords(digits),
  })),

  periodRule(
    `(fy|cy) ?'?(${fullYearPattern}|\\d\\d)(?:[-/ ]?([qh])([1-4]))?(?![a-z0-9])`,
    ([, kind, y, unit, n], c) => [
      yearPart(parseNumberWords(y), c, kind === 'fy'),
      ...(unit ? [quarterOrHalfPart(unit, n, c)] : []),
    ],
  ),
  periodRule(`fy ?(?:20)?(\\d\\d)[-/](?:20)?(\\d\\d)${numberEndPattern}`, ([, a, b], c) =>
    parseNumberWords(b) === parseNumberWords(a) + 1 && c.fiscalYearStart !== 1
      ? [yearPart(parseNumberWords(b), c, true)]
      : undefined,
  ),
  periodRule(`(${fullYearPattern}|[12]\\d)[-/]?([qh])([1-4])(?![a-z0-9])`, ([, y, unit, n], c) => [
    yearPart(parseNumberWords(y), c),
    quarterOrHalfPart(unit, n, c),
  ]),
  periodRule(
    `(fiscal |f)?(?:(q)([1-4])|(h)([12])|([1-4])(q)|([12])(h)(?=[ ']?\\d))(?:(?:[-/ ]|,? of |, )?(${fullYearPattern})|(?: ?'|(?<=[qh]))(\\d\\d))?(?![a-z0-9])(?:季度)?`,
    ([, fiscal, q, qn, h, hn, nq, q2, nh, h2, long, short], c) => [
      quarterOrHalfPart(q ?? h ?? q2 ?? h2, qn ?? hn ?? nq ?? nh, c, fiscal !== undefined),
      ...((long ?? short) ? [yearPart(parseNumberWords(long ?? short), c, fiscal !== undefined)] : []),
    ],
  ),
  periodRule(`(${fullYearPattern})-?w(\\d\\d?)${numberEndPattern}`, ([, y, n], c) => [
    yearPart(parseNumberWords(y), c),
    ordinalPart('week', parseNumberWords(n), c, ['year']),
  ]),
  periodRule('(f|fiscal )?([yqmw])td(?![a-z])', ([, fiscal, unit], c) => [
    toDatePart(periodUnits[unit as keyof typeof periodUnits], c, fiscal !== undefined),
  ]),

  // Q5, or FY with no year: the rules above have not read it, and it is about the period beside it.
  periodRule('(?:q\\d|h[34]|fy|w/e)(?![a-z0-9])', 'qualifier'),

  periodRule('-{1,2}|\\.\\.', 'to'),
  periodRule(`(?<!\\d{4}|年),(?= ?${fullYearPattern}(?![\\d/年-]))`, 'of'),
  periodRule('[,&/]', 'and'),
  periodRule('vs(?![a-z])\\.?', 'versus'),
  periodRule('[()]', 'of'),
];

function fullDate(
  y: string | undefined,
  m: string | undefined,
  d: string | undefined,
  calendar: Calendar,
): PeriodPart[] {
  return [
    yearPart(parseNumberWords(y), calendar),
    monthPart(parseNumberWords(m), calendar),
    dayOfMonthPart(parseNumberWords(d), calendar),
  ];
}

/**
 * In Chinese, 12.1-12.10 is a range of days, but 评分4.5-4.8 and 1.5-2.5倍 are not. So the range must open the message
 * or follow 从 or a year, and must either stand apart from the next word or have a zero that a decimal would not have.
 */
function isInDottedRange({ input, index }: RegExpExecArray): boolean {
  const range = /\p{Script=Han}/u.test(input) && dottedRange.exec(input);
  if (!range) return false;
  const end = range.index + range[0].length;
  const isMarked = /^([ ,日号]|期间)/.test(input.slice(end)) || /\.\d0/.test(range[0]);
  return isMarked && range.index <= index && index < end;
}

/** 22/04 and 04/22 can be read only one way. 01/02 is January to some and February to others. */
function parseDayAndMonth(a: number, b: number, calendar: Calendar): PeriodPart[] | undefined {
  if (a !== b && a <= 12 && b <= 12) return undefined;
  return [monthPart(Math.min(a, b), calendar), dayOfMonthPart(Math.max(a, b), calendar)];
}

function quarterOrHalfPart(
  letter: string | undefined,
  digit: string | undefined,
  calendar: Calendar,
  fiscal: boolean = false,
): PeriodPart {
  return ordinalPart(letter === 'q' ? 'quarter' : 'half', parseNumberWords(digit), calendar, ['year'], fiscal);
}
