import type { Unit } from '../arithmetic.js';
import { addDays } from '../days.js';
import type { Calendar } from '../period.js';
import { englishCardinal, englishOrdinal, numberOf } from './numerals.js';
import { ends, fullYear } from './numeric-rules.js';
import {
  date,
  edge,
  month,
  nth,
  type Part,
  portion,
  relative,
  rolling,
  toDate,
  weekday,
  weekend,
  year,
} from './parts.js';
import { latest } from './point.js';
import { type Rule, rule, type Setting } from './token.js';

const monthName =
  '(jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t(?:ember)?)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)(?![a-z])';
const weekdayName = '(mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)';
const unit = '(day|week|month|quarter|qtr|half(?:[ -]year)?|year|yr)';
const fiscal = '(?:(fiscal |financial )|calendar )?';
const count = `(\\d{1,9}|${englishCardinal})`;
const dayNumber = `(${englishOrdinal}|[0-3]?\\d${ends}(?! (?:day|week|month|year)s?\\b))`;
const spokenYear = `(?:two thousand(?: and)?(?: ${englishCardinal})?|(?:(?:seven|eigh|nine)teen(?: hundred)?|twenty(?= \\w+t[ye])) ${englishCardinal})`;
const anyYear = `(${fullYear}(?!\\d)|(?<=\\d(?:st|nd|rd|th)? [a-z]+ of )\\d\\d(?= ?(?:$|[.?!]))|${spokenYear})`;
const optionalYear = `(?:(?: ?, ?| of |[ /-])${anyYear})?`;
const past = '(last|past|previous|prior|preceding|trailing|rolling|(?:most )?recent|latest)';
const future = '(?:next|coming|upcoming|following)';
const the = '(?:the )?';

export const englishRules: readonly Rule[] = [
  rule('today\\b|(?:the )?current date\\b', (_, c) => [relative('day', 0, c)]),
  rule('(?:the )?(day before )?yesterday\\b', ([, before], c) => [relative('day', before ? -2 : -1, c)]),
  rule('(?:the )?(day after )?tomorrow\\b', ([, after], c) => [relative('day', after ? 2 : 1, c)]),
  rule(`(?:this|${the}current|${the}present) ${fiscal}${unit}\\b`, ([, f, u], c) => [relative(unitOf(u), 0, c, !!f)]),
  rule(`(?<=\\b(?:for|in|during) )the ${fiscal}${unit}(?= ?(?:$|[.?!,]|so far|by ))`, ([, f, u], c) =>
    u === 'day' ? undefined : [relative(unitOf(u), 0, c, !!f)],
  ),
  rule(`${the}${future} ${fiscal}${unit}\\b`, ([, f, u], c) => [relative(unitOf(u), 1, c, !!f)]),
  rule(`(the |this )?${past} ${fiscal}(full |complete |whole )?${unit}\\b`, ([text, article, word, f, full, u], c) => {
    // "Last month" is the calendar's; "the last month" and "past month" reach up to today.
    const named = /previous|prior|preceding/.test(word ?? '') || (word === 'last' && !article);
    const part = rolling(unitOf(u), -1, c, named || !!full || /calendar|half/.test(text), !!f);
    if (!named && !full && /recent|latest/.test(word ?? '')) return 'vague';
    return [word === 'last' ? { ...part, within: portion(unitOf(u), -1, c).within } : part];
  }),
  rule(`${the}${unit} (before last|after next)\\b(?! ${unit})`, ([, u, way], c) => [
    relative(unitOf(u), way === 'after next' ? 2 : -2, c),
  ]),
  rule(`(this|current|last|previous|prior|next) fy\\b(?! ?\\d)`, ([, word], c) => [
    relative('year', offsetOf(word), c, true),
  ]),
  rule(`(a|\\d{1,3}|${englishCardinal}) ${unit}s? ago\\b`, ([, n, u], c) => [relative(unitOf(u), -numberOf(n), c)]),

  rule(
    `${the}(?:(?:${past}|${future}) ${count}|${count} (?:(past|previous)|${future}))[ -]?(full |complete |completed |whole |calendar )?(fiscal |financial )?${unit}s?\\b`,
    (match, c) => {
      const [text, word, n, early, earlyWord, full, f, u] = match;
      if (early && !text.endsWith('s')) return undefined;
      const signed = numberOf(n ?? early) * ((word ?? earlyWord) ? -1 : 1);
      const part = rolling(unitOf(u), signed, c, !!full || groupsBy(unitOf(u), match.input), !!f);
      return [word === 'last' ? { ...part, within: portion(unitOf(u), signed, c).within } : part];
    },
  ),
  rule('(?:last |past |l)(\\d{1,3})d\\b', ([, n], c) => [rolling('day', -numberOf(n), c, false)]),
  rule('(?:ttm|ltm)\\b', (_, c) => [rolling('month', -12, c, true)]),
  rule(`${the}(first|final) ${count} ${unit}s\\b`, ([, word, n, u], c) => [
    portion(unitOf(u), numberOf(n) * (word === 'first' ? 1 : -1), c),
  ]),

  rule(
    `(?:(last|previous|prior) |this |the )?${fiscal}(week|month|quarter|year)[ -]to[ -]date\\b`,
    ([, last, f, u], c) => [...(last ? [relative(unitOf(u), -1, c, !!f)] : []), toDate(unitOf(u), c, !!f)],
  ),
  rule(`so far,? (?:in )?this ${fiscal}(week|month|quarter|year)\\b`, ([, f, u], c) => [toDate(unitOf(u), c, !!f)]),

  rule(
    `${the}(?:(?:fiscal|financial)(?: year)?|(calendar year|(?:full |whole )?year(?: of)?)) (${fullYear})${ends}`,
    ([, plain, y], c) => [year(numberOf(y), c, !plain)],
  ),
  rule(`${the}(${fullYear}) (?:fiscal|financial) year\\b`, ([, y], c) => [year(numberOf(y), c, true)]),
  rule(`(?<=\\b(?:in|year|since) )${spokenYear}`, ([text], c) => [year(numberOf(text), c)]),
  rule(
    `${the}${fiscal}(${englishOrdinal}) ${fiscal}${unit}\\b(?![ -](?:orders?|purchases?|retention))`,
    ([, f1, n, f2, u], c) => {
      const of = unitOf(u);
      return [nth(of, numberOf(n), c, of === 'quarter' || of === 'half' ? ['year'] : [], !!(f1 ?? f2))];
    },
  ),
  rule(
    `${the}(?:first|second|1st|2nd|last|latter) half of(?= (?:${monthName}|q\\d|(?:the|this|last) (?:month|quarter|week)))`,
    'vague',
  ),
  rule(`${the}(fiscal )?(quarter|week)s? #?(\\d\\d?)${ends}`, ([, f, u, n], c) => [
    nth(unitOf(u), numberOf(n), c, u === 'week' ? ['year', 'quarter', 'month'] : ['year'], !!f),
  ]),

  rule(`(?:the month of )?${monthName}`, (match, c) => (isMonth(match, c) ? [monthOf(match[1], c)] : undefined)),
  // Spreadsheets write March 2025 as Mar-25.
  rule(`${monthName}-[23]\\d(?![\\d,-]| \\d)`, 'vague'),
  rule(`(this|last|next) ${monthName}`, ([, word, m], c) =>
    word === 'this' ? [relative('year', 0, c), monthOf(m, c)] : nearestOther(monthOf(m, c), word === 'next', c),
  ),
  rule(`${monthName}\\.?(?:(?: ?, ?| of |[ /-])?${anyYear}| ?'(\\d\\d)\\b)`, ([, m, y, short], c) => [
    monthOf(m, c),
    year(numberOf(y ?? short), c),
  ]),
  rule(`${monthName}\\.?[ /-]?${the}${dayNumber}${optionalYear}`, ([, m, d, y], c) => dayParts(y, m, d, c)),
  rule(
    `(?<!\\b(?:top|bottom|best|worst|store|region|branch|team|level|tier) )${the}${dayNumber}(?: day)?(?: of |[ /-])${monthName}${optionalYear}`,
    ([, d, m, y], c) => dayParts(y, m, d, c),
  ),
  rule(`(\\d\\d?)-${monthName}-(\\d\\d)${ends}`, ([, d, m, y], c) => dayParts(y, m, d, c)),
  rule(`(${fullYear})[/-](\\d\\d?)[/-]${monthName}`, ([, y, d, m], c) => dayParts(y, m, d, c)),
  rule(`${monthName}[/-](${fullYear})[/-](\\d\\d?)(?![\\d/-])(?! [a-z])`, ([, m, y, d], c) => dayParts(y, m, d, c)),
  rule(`(\\d\\d?)[/-](${fullYear})[/-]${monthName}(?![ /-]?\\d)`, ([, d, y, m], c) => dayParts(y, m, d, c)),
  rule('(?<=(?:mon|tues|wednes|thurs|fri|satur|sun)day )[0-3]?\\d(?= ?(?:$|[?!]|\\.(?!\\d)))', ([d], c) => [
    date(numberOf(d), c),
  ]),
  rule(`(${fullYear})[/-]${monthName}(?:[/-](\\d\\d?)${ends})?`, ([, y, m, d], c) => dayParts(y, m, d, c)),
  rule(
    `(?:(?<=\\b(?:on|since|of|from|until|between|before|after) )the |(?<=(?:day|mon|tue|wed|thu|fri|sat|sun),? )${the})(${englishOrdinal})(?= ?(?:$|[.?!,-]|(?:to|of|and|through|until|by|with|for|vs|last|this)\\b))`,
    ([, d], c) => [date(numberOf(d), c)],
  ),
  rule(`${the}(${englishOrdinal})(?= of (?:this|last|next) month)`, ([, d], c) => [date(numberOf(d), c)]),
  rule(`${the}(${englishOrdinal})`, ([, d]) => ({ kind: 'number', value: numberOf(d) })),

  rule(
    `(?:(this past|past|this|last|previous|${future}) )?(?:${weekdayName}(day)?|weekend)\\b(?:[,-](?= ?(?:\\d|the |${monthName})))?`,
    (match, c) => {
      const [text, word, name, spelled] = match;
      const after = match.input.slice(match.index + text.length);
      if (name && !spelled && !word && !new RegExp(`^ ?(?:\\d|${monthName})`).test(after)) return undefined;
      const part = name ? weekday('montuewedthufrisatsun'.indexOf(name.slice(0, 3)) / 3 + 1, c) : weekend(c);
      if (word === undefined) return name ? [part] : { kind: 'edge', parts: [part] };
      return word.endsWith('past') ? nearestOther(part, false, c) : [relative('week', offsetOf(word), c), part];
    },
  ),

  rule(
    `${the}(start|beginning|end) of(?: ${the}${fiscal}(week|month|quarter|year)\\b(?! \\d))?`,
    ([, side, f, u], c) => ({
      kind: 'edge',
      parts: [edge(side === 'end' ? 'end' : 'start'), ...(u ? [relative(unitOf(u), 0, c, !!f)] : [])],
    }),
  ),
  rule(
    `${the}(?:same|this|corresponding) (?:period|time|dates|${unit}),? (?:of |in )?${the}(?:(?:last|previous|prior) (?:fiscal )?${unit}|an? ${unit} (?:ago|earlier|before)|(${fullYear}))\\b`,
    ([text, of, back, ago, y]) => {
      // "This month last year" is the same month, but "this month last week" is nothing.
      if (text.startsWith('this') && (y || (of && (back ?? ago) !== 'year'))) return undefined;
      const move = y ? { year: numberOf(y) } : { count: 1 };
      return { kind: 'same', same: { unit: unitOf(back ?? ago ?? 'year'), ...move, of: of ? unitOf(of) : undefined } };
    },
  ),
  rule('(?:sply|(?:the )?year[ -]ago period)\\b', () => ({ kind: 'same', same: { unit: 'year', count: 1 } })),
];

export function unitOf(word: string | undefined = ''): Unit {
  return word.startsWith('half') ? 'half' : word === 'qtr' ? 'quarter' : word === 'yr' ? 'year' : (word as Unit);
}

function offsetOf(word: string | undefined): number {
  return word === 'this' || word === 'current'
    ? 0
    : word === 'last' || word === 'previous' || word === 'prior'
      ? -1
      : 1;
}

function monthOf(name: string | undefined = '', calendar: Calendar): Part {
  // A number beside a month's name is never another month.
  return {
    ...month('janfebmaraprmayjunjulaugsepoctnovdec'.indexOf(name.slice(0, 3)) / 3 + 1, calendar),
    like: undefined,
  };
}

function dayParts(y: string | undefined, m: string | undefined, d: string | undefined, calendar: Calendar): Part[] {
  return [
    ...(y ? [year(numberOf(y), calendar)] : []),
    monthOf(m, calendar),
    ...(d ? [date(numberOf(d), calendar)] : []),
  ];
}

/** The latest one that is over, or the first that has not begun: in March, "last March" is a year ago. */
function nearestOther(part: Part, next: boolean, calendar: Calendar): Part[] {
  const begun = latest([part], calendar.today, calendar);
  if (begun === undefined) return [{ size: part.size }];
  if (next) return [{ size: part.size, alone: latest([part], addDays(begun.start, 370), calendar) }];
  return [
    { size: part.size, alone: begun.end > calendar.today ? latest([part], addDays(begun.start, -1), calendar) : begun },
  ];
}

/** "May" is also a verb, and only its neighbours or its capital tell which. */
function isMonth(match: RegExpExecArray, { original }: Setting): boolean {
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
function groupsBy(by: Unit, text: string): boolean {
  return new RegExp(`\\b(?:(?:by|per|each|every) ${by}|${by}ly${by === 'year' ? '|annual(?:ly)?' : ''})\\b`).test(text);
}
