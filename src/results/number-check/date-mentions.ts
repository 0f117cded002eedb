import { parseNumeral } from '../../text/parse-numeral.js';
import { monthNames } from '../../text/periods/days.js';

/** The parts of a date that a text states. */
export interface DateMention {
  readonly year?: number;
  readonly quarter?: number;
  readonly month?: number;
  readonly day?: number;
}

const monthNamePattern = `(?<month>${monthNames.join('|')}|(?:${monthNames.map((month) => month.slice(0, 3)).join('|')}|Sept)\\.?)`;
const year = '(?<year>[12]\\d{3})';
const day = '(?<day>[0-3]?\\d)(?:st|nd|rd|th)?';
const smallNumberPattern = '\\d\\d?|[一二三四五六七八九十]{1,3}';
const chineseYear = '(?<year>[12]\\d{3}|[一二][〇零一二三四五六七八九]{3})\\s?年\\s?';
const notPartOfNumber = '(?![\\w%]|[.,]\\d)';

const patterns = [
  `(?<![\\d.,])${year}[-/](?<month>[01]?\\d)(?:[-/](?<day>[0-3]?\\d))?(?![\\d%]|[.,]\\d)`,
  `(?:${chineseYear})?(?<![\\d.])(?<month>${smallNumberPattern})\\s?月份?(?:\\s?(?<day>${smallNumberPattern})\\s?[日号])?`,
  `(?:${chineseYear})?第?(?<quarter>[1-4一二三四])\\s?季度`,
  `${year}\\s?[-年]?\\s?Q(?<quarter>[1-4])\\b`,
  `\\bQ(?<quarter>[1-4])\\b(?: (?:of )?${year}${notPartOfNumber})?`,
  `\\b${monthNamePattern} ${day}${notPartOfNumber}(?:,? ${year}${notPartOfNumber})?`,
  `(?<![\\d.,])\\b${day} (?:of )?${monthNamePattern}(?![a-z])(?:,? ${year}${notPartOfNumber})?`,
  `\\b${monthNamePattern},? (?:of )?${year}${notPartOfNumber}`,
  chineseYear,
].map((pattern) => new RegExp(pattern, 'g'));

const through = '\\s?(?:[-–—~]|to|through|and|至|到)\\s?';
const anyMonth = monthNamePattern.replace('?<month>', '?:');
const anyDay = '[0-3]?\\d(?:st|nd|rd|th)?';

/** One end of a range leaves out what it shares with the other: "Dec 1–15", 10-11月. Each is written out. */
const ranges: readonly (readonly [RegExp, string])[] = [
  [
    new RegExp(`\\b(${anyMonth}) (${anyDay})${through}(${anyDay})${notPartOfNumber}(?! (?:of )?${anyMonth})`, 'g'),
    '$1 $2 | $1 $3',
  ],
  [
    new RegExp(`(?<![\\d.,]|${anyMonth} )\\b(${anyDay})${through}(${anyDay}) (?:of )?(${anyMonth})(?![a-z])`, 'g'),
    '$1 $3 | $2 $3',
  ],
  [new RegExp(`(\\d\\d?\\s?月)\\s?(\\d\\d?)\\s?[日号]?${through}(\\d\\d?)\\s?[日号]`, 'g'), '$1$2日 | $1$3日'],
  [new RegExp(`(?<![\\d.]|月\\s?)(\\d\\d?)${through}(?=\\d\\d?\\s?月)`, 'g'), '$1月 | '],
  [new RegExp(`(\\d{4})(-\\d\\d-\\d\\d)${through}(\\d\\d-\\d\\d)(?![\\d-])`, 'g'), '$1$2 | $1-$3'],
];

/**
 * The dates in a text, and the text without them, so that the 12 in "12 March" does not count as evidence for another
 * 12.
 */
export function extractDateMentions(text: string): { dates: DateMention[]; rest: string } {
  const dates: DateMention[] = [];
  let rest = ranges.reduce((soFar, [pattern, whole]) => soFar.replace(pattern, whole), text);
  for (const pattern of patterns)
    rest = rest.replace(pattern, (...match) => {
      const parts: Record<string, string | undefined> = match.at(-1);
      const [year, quarter, month, day] = [parts.year, parts.quarter, parts.month, parts.day].map(parseDatePart);
      dates.push({ year, month, day, quarter: quarter ?? (month && Math.ceil(month / 3)) });
      return ' | ';
    });
  return { dates, rest };
}

/** Whether every stated part of the mentioned date equals that part of the known date. */
export function dateMentionMatches(mentioned: DateMention, known: DateMention): boolean {
  return (['year', 'quarter', 'month', 'day'] as const).every(
    (part) => mentioned[part] === undefined || mentioned[part] === known[part],
  );
}

function parseDatePart(part: string | undefined): number | undefined {
  if (part === undefined) return undefined;
  if (/^\d+$/.test(part)) return Number(part);
  return monthNames.findIndex((month) => month.startsWith(part.slice(0, 3))) + 1 || parseNumeral(part).value.toNumber();
}
