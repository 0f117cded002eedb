import { englishCardinalPattern, englishOrdinalPattern, parseNumberWords } from '../../number-words.js';
import type { CalendarUnit } from '../arithmetic.js';
import { addDays } from '../days.js';
import { resolveLatestPeriod } from '../grammar/expression.js';
import {
  dayOfMonthPart,
  edgePart,
  firstOrLastPart,
  monthPart,
  ordinalPart,
  type PeriodPart,
  relativePart,
  rollingPart,
  toDatePart,
  weekdayPart,
  weekendPart,
  yearPart,
} from '../grammar/parts.js';
import { type PeriodRule, type PeriodRuleContext, periodRule } from '../grammar/token.js';
import type { Calendar } from '../period.js';
import { fullYearPattern, numberEndPattern } from './numeric-rules.js';

const monthName =
  '(jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t(?:ember)?)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)(?![a-z])';
const weekdayName = '(mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)';
const unit = '(day|week|month|quarter|qtr|half(?:[ -]year)?|year|yr)';
const fiscal = '(?:(fiscal |financial )|calendar )?';
const count = `(\\d{1,9}|${englishCardinalPattern})`;
const dayNumber = `(${englishOrdinalPattern}|[0-3]?\\d${numberEndPattern}(?! (?:day|week|month|year)s?\\b))`;
const spokenYear = `(?:two thousand(?: and)?(?: ${englishCardinalPattern})?|(?:(?:seven|eigh|nine)teen(?: hundred)?|twenty(?= \\w+t[ye])) ${englishCardinalPattern})`;
const anyYear = `(${fullYearPattern}(?!\\d)|(?<=\\d(?:st|nd|rd|th)? [a-z]+ of )\\d\\d(?= ?(?:$|[.?!]))|${spokenYear})`;
const optionalYear = `(?:(?: ?, ?| of |[ /-])${anyYear})?`;
const past = '(last|past|previous|prior|preceding|trailing|rolling|(?:most )?recent|latest)';
const future = '(?:next|coming|upcoming|following)';
const the = '(?:the )?';

export const englishPeriodRules: readonly PeriodRule[] = [
  periodRule('today\\b|(?:the )?current date\\b', (_, c) => [relativePart('day', 0, c)]),
  periodRule('(?:the )?(day before )?yesterday\\b', ([, before], c) => [relativePart('day', before ? -2 : -1, c)]),
  periodRule('(?:the )?(day after )?tomorrow\\b', ([, after], c) => [relativePart('day', after ? 2 : 1, c)]),
  periodRule(`(?:this|${the}current|${the}present) ${fiscal}${unit}\\b`, ([, fiscalWord, unitWord], c) => [
    relativePart(parseEnglishUnit(unitWord), 0, c, !!fiscalWord),
  ]),
  periodRule(
    `(?<=\\b(?:for|in|during) )the ${fiscal}${unit}(?= ?(?:$|[.?!,]|so far|by ))`,
    ([, fiscalWord, unitWord], c) =>
      unitWord === 'day' ? undefined : [relativePart(parseEnglishUnit(unitWord), 0, c, !!fiscalWord)],
  ),
  periodRule(`${the}${future} ${fiscal}${unit}\\b`, ([, fiscalWord, unitWord], c) => [
    relativePart(parseEnglishUnit(unitWord), 1, c, !!fiscalWord),
  ]),
  periodRule(
    `(the |this )?${past} ${fiscal}(full |complete |whole )?${unit}\\b`,
    ([text, article, word, fiscalWord, full, unitWord], c) => {
      // "Last month" is the previous calendar month. "The last month" and "past month" are rolling windows up to today.
      const named = /previous|prior|preceding/.test(word ?? '') || (word === 'last' && !article);
      const part = rollingPart(
        parseEnglishUnit(unitWord),
        -1,
        c,
        named || !!full || /calendar|half/.test(text),
        !!fiscalWord,
      );
      if (!named && !full && /recent|latest/.test(word ?? '')) return 'vague';
      return [word === 'last' ? { ...part, within: firstOrLastPart(parseEnglishUnit(unitWord), -1, c).within } : part];
    },
  ),
  periodRule(`${the}${unit} (before last|after next)\\b(?! ${unit})`, ([, unitWord, way], c) => [
    relativePart(parseEnglishUnit(unitWord), way === 'after next' ? 2 : -2, c),
  ]),
  periodRule(`(this|current|last|previous|prior|next) fy\\b(?! ?\\d)`, ([, word], c) => [
    relativePart('year', parseOffset(word), c, true),
  ]),
  periodRule(`(a|\\d{1,3}|${englishCardinalPattern}) ${unit}s? ago\\b`, ([, n, unitWord], c) => [
    relativePart(parseEnglishUnit(unitWord), -parseNumberWords(n), c),
  ]),

  periodRule(
    `${the}(?:(?:${past}|${future}) ${count}|${count} (?:(past|previous)|${future}))[ -]?(full |complete |completed |whole |calendar )?(fiscal |financial )?${unit}s?\\b`,
    (match, c) => {
      const [text, word, n, early, earlyWord, full, fiscalWord, unitWord] = match;
      if (early && !text.endsWith('s')) return undefined;
      const signed = parseNumberWords(n ?? early) * ((word ?? earlyWord) ? -1 : 1);
      const part = rollingPart(
        parseEnglishUnit(unitWord),
        signed,
        c,
        !!full || asksToGroupBy(parseEnglishUnit(unitWord), match.input),
        !!fiscalWord,
      );
      return [
        word === 'last' ? { ...part, within: firstOrLastPart(parseEnglishUnit(unitWord), signed, c).within } : part,
      ];
    },
  ),
  periodRule('(?:last |past |l)(\\d{1,3})d\\b', ([, n], c) => [rollingPart('day', -parseNumberWords(n), c, false)]),
  periodRule('(?:ttm|ltm)\\b', (_, c) => [rollingPart('month', -12, c, true)]),
  periodRule(`${the}(first|final) ${count} ${unit}s\\b`, ([, word, n, unitWord], c) => [
    firstOrLastPart(parseEnglishUnit(unitWord), parseNumberWords(n) * (word === 'first' ? 1 : -1), c),
  ]),

  periodRule(
    `(?:(last|previous|prior) |this |the )?${fiscal}(week|month|quarter|year)[ -]to[ -]date\\b`,
    ([, last, fiscalWord, unitWord], c) => [
      ...(last ? [relativePart(parseEnglishUnit(unitWord), -1, c, !!fiscalWord)] : []),
      toDatePart(parseEnglishUnit(unitWord), c, !!fiscalWord),
    ],
  ),
  periodRule(`so far,? (?:in )?this ${fiscal}(week|month|quarter|year)\\b`, ([, fiscalWord, unitWord], c) => [
    toDatePart(parseEnglishUnit(unitWord), c, !!fiscalWord),
  ]),

  periodRule(
    `${the}(?:(?:fiscal|financial)(?: year)?|(calendar year|(?:full |whole )?year(?: of)?)) (${fullYearPattern})${numberEndPattern}`,
    ([, plain, y], c) => [yearPart(parseNumberWords(y), c, !plain)],
  ),
  periodRule(`${the}(${fullYearPattern}) (?:fiscal|financial) year\\b`, ([, y], c) => [
    yearPart(parseNumberWords(y), c, true),
  ]),
  periodRule(`(?<=\\b(?:in|year|since) )${spokenYear}`, ([text], c) => [yearPart(parseNumberWords(text), c)]),
  periodRule(
    `${the}${fiscal}(${englishOrdinalPattern}) ${fiscal}${unit}\\b(?![ -](?:orders?|purchases?|retention))`,
    ([, f1, n, f2, unitWord], c) => {
      const of = parseEnglishUnit(unitWord);
      return [ordinalPart(of, parseNumberWords(n), c, of === 'quarter' || of === 'half' ? ['year'] : [], !!(f1 ?? f2))];
    },
  ),
  periodRule(
    `${the}(?:first|second|1st|2nd|last|latter) half of(?= (?:${monthName}|q\\d|(?:the|this|last) (?:month|quarter|week)))`,
    'vague',
  ),
  periodRule(`${the}(fiscal )?(quarter|week)s? #?(\\d\\d?)${numberEndPattern}`, ([, fiscalWord, unitWord, n], c) => [
    ordinalPart(
      parseEnglishUnit(unitWord),
      parseNumberWords(n),
      c,
      unitWord === 'week' ? ['year', 'quarter', 'month'] : ['year'],
      !!fiscalWord,
    ),
  ]),

  periodRule(`(?:the month of )?${monthName}`, (match, c) =>
    isMonth(match, c) ? [parseMonthName(match[1], c)] : undefined,
  ),
  // Spreadsheets write March 2025 as Mar-25.
  periodRule(`${monthName}-[23]\\d(?![\\d,-]| \\d)`, 'vague'),
  periodRule(`(this|last|next) ${monthName}`, ([, word, m], c) =>
    word === 'this'
      ? [relativePart('year', 0, c), parseMonthName(m, c)]
      : nearestNonCurrent(parseMonthName(m, c), word === 'next', c),
  ),
  periodRule(`${monthName}\\.?(?:(?: ?, ?| of |[ /-])?${anyYear}| ?'(\\d\\d)\\b)`, ([, m, y, short], c) => [
    parseMonthName(m, c),
    yearPart(parseNumberWords(y ?? short), c),
  ]),
  periodRule(`${monthName}\\.?[ /-]?${the}${dayNumber}${optionalYear}`, ([, m, d, y], c) => dayParts(y, m, d, c)),
  periodRule(
    `(?<!\\b(?:top|bottom|best|worst|store|region|branch|team|level|tier) )${the}${dayNumber}(?: day)?(?: of |[ /-])${monthName}${optionalYear}`,
    ([, d, m, y], c) => dayParts(y, m, d, c),
  ),
  periodRule(`(\\d\\d?)-${monthName}-(\\d\\d)${numberEndPattern}`, ([, d, m, y], c) => dayParts(y, m, d, c)),
  periodRule(`(${fullYearPattern})[/-](\\d\\d?)[/-]${monthName}`, ([, y, d, m], c) => dayParts(y, m, d, c)),
  periodRule(`${monthName}[/-](${fullYearPattern})[/-](\\d\\d?)(?![\\d/-])(?! [a-z])`, ([, m, y, d], c) =>
    dayParts(y, m, d, c),
  ),
  periodRule(`(\\d\\d?)[/-](${fullYearPattern})[/-]${monthName}(?![ /-]?\\d)`, ([, d, y, m], c) =>
    dayParts(y, m, d, c),
  ),
  periodRule('(?<=(?:mon|tues|wednes|thurs|fri|satur|sun)day )[0-3]?\\d(?= ?(?:$|[?!]|\\.(?!\\d)))', ([d], c) => [
    dayOfMonthPart(parseNumberWords(d), c),
  ]),
  periodRule(`(${fullYearPattern})[/-]${monthName}(?:[/-](\\d\\d?)${numberEndPattern})?`, ([, y, m, d], c) =>
    dayParts(y, m, d, c),
  ),
  periodRule(
    `(?:(?<=\\b(?:on|since|of|from|until|between|before|after) )the |(?<=(?:day|mon|tue|wed|thu|fri|sat|sun),? )${the})(${englishOrdinalPattern})(?= ?(?:$|[.?!,-]|(?:to|of|and|through|until|by|with|for|vs|last|this)\\b))`,
    ([, d], c) => [dayOfMonthPart(parseNumberWords(d), c)],
  ),
  periodRule(`${the}(${englishOrdinalPattern})(?= of (?:this|last|next) month)`, ([, d], c) => [
    dayOfMonthPart(parseNumberWords(d), c),
  ]),
  periodRule(`${the}(${englishOrdinalPattern})`, ([, d]) => ({ kind: 'number', value: parseNumberWords(d) })),

  periodRule(
    `(?:(this past|past|this|last|previous|${future}) )?(?:${weekdayName}(day)?|weekend)\\b(?:[,-](?= ?(?:\\d|the |${monthName})))?`,
    (match, c) => {
      const [text, word, name, spelled] = match;
      const after = match.input.slice(match.index + text.length);
      if (name && !spelled && !word && !new RegExp(`^ ?(?:\\d|${monthName})`).test(after)) return undefined;
      const part = name ? weekdayPart('montuewedthufrisatsun'.indexOf(name.slice(0, 3)) / 3 + 1, c) : weekendPart(c);
      if (word === undefined) return name ? [part] : { kind: 'edge', parts: [part] };
      return word.endsWith('past')
        ? nearestNonCurrent(part, false, c)
        : [relativePart('week', parseOffset(word), c), part];
    },
  ),

  periodRule(
    `${the}(start|beginning|end) of(?: ${the}${fiscal}(week|month|quarter|year)\\b(?! \\d))?`,
    ([, side, fiscalWord, unitWord], c) => ({
      kind: 'edge',
      parts: [
        edgePart(side === 'end' ? 'end' : 'start'),
        ...(unitWord ? [relativePart(parseEnglishUnit(unitWord), 0, c, !!fiscalWord)] : []),
      ],
    }),
  ),
  periodRule(
    `${the}(?:same|this|corresponding) (?:period|time|dates|${unit}),? (?:of |in )?${the}(?:(?:last|previous|prior) (?:fiscal )?${unit}|an? ${unit} (?:ago|earlier|before)|(${fullYearPattern}))\\b`,
    ([text, of, back, ago, y]) => {
      // "This month last year" is the same month, but "this month last week" is nothing.
      if (text.startsWith('this') && (y || (of && (back ?? ago) !== 'year'))) return undefined;
      const move = y ? { year: parseNumberWords(y) } : { count: 1 };
      return {
        kind: 'same',
        same: { unit: parseEnglishUnit(back ?? ago ?? 'year'), ...move, of: of ? parseEnglishUnit(of) : undefined },
      };
    },
  ),
  periodRule('(?:sply|(?:the )?year[ -]ago period)\\b', () => ({ kind: 'same', same: { unit: 'year', count: 1 } })),
];

export function parseEnglishUnit(word: string | undefined = ''): CalendarUnit {
  return word.startsWith('half')
    ? 'half'
    : word === 'qtr'
      ? 'quarter'
      : word === 'yr'
        ? 'year'
        : (word as CalendarUnit);
}

function parseOffset(word: string | undefined): number {
  return word === 'this' || word === 'current'
    ? 0
    : word === 'last' || word === 'previous' || word === 'prior'
      ? -1
      : 1;
}

function parseMonthName(name: string | undefined = '', calendar: Calendar): PeriodPart {
  // A number beside a month's name is never another month.
  return {
    ...monthPart('janfebmaraprmayjunjulaugsepoctnovdec'.indexOf(name.slice(0, 3)) / 3 + 1, calendar),
    like: undefined,
  };
}

function dayParts(
  y: string | undefined,
  m: string | undefined,
  d: string | undefined,
  calendar: Calendar,
): PeriodPart[] {
  return [
    ...(y ? [yearPart(parseNumberWords(y), calendar)] : []),
    parseMonthName(m, calendar),
    ...(d ? [dayOfMonthPart(parseNumberWords(d), calendar)] : []),
  ];
}

/** The latest one that is over, or the first that has not begun: in March, "last March" is a year ago. */
function nearestNonCurrent(part: PeriodPart, next: boolean, calendar: Calendar): PeriodPart[] {
  const begun = resolveLatestPeriod([part], calendar.today, calendar);
  if (begun === undefined) return [{ size: part.size }];
  if (next) return [{ size: part.size, alone: resolveLatestPeriod([part], addDays(begun.start, 370), calendar) }];
  return [
    {
      size: part.size,
      alone: begun.end > calendar.today ? resolveLatestPeriod([part], addDays(begun.start, -1), calendar) : begun,
    },
  ];
}

/** "May" is also a verb, and only its neighbours or its capital tell which. */
function isMonth(match: RegExpExecArray, { original }: PeriodRuleContext): boolean {
  if (match[0] !== 'may') return true;
  const before = match.input.slice(Math.max(0, match.index - 12), match.index);
  const after = match.input.slice(match.index + 3, match.index + 16);
  if (/^ (?:i|we|you|he|she|they|it|be|have|not|need|want|the|a|my|our)\b/.test(after)) return false;
  return (
    original.startsWith('May', match.index) ||
    /(?:^|\b(?:in|of|for|since|from|to|and|or|vs|until|through|during|before|after|between|about|mid|early|late) |[-,] ?)$/.test(
      before,
    ) ||
    /^(?:'s| ?(?:$|[-,.?!])| (?:to|and|vs|through|by|last|this)\b)/.test(after)
  );
}

/** A window that is drawn month by month is made of whole months, or its first and last bars would mislead. */
function asksToGroupBy(by: CalendarUnit, text: string): boolean {
  return new RegExp(`\\b(?:(?:by|per|each|every) ${by}|${by}ly${by === 'year' ? '|annual(?:ly)?' : ''})\\b`).test(text);
}
