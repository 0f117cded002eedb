import { monthNames } from '../time/days.js';
import { numeralOf } from './numerals.js';

/** As much of a date as was written. */
export interface DateMention {
  readonly year?: number;
  readonly quarter?: number;
  readonly month?: number;
  readonly day?: number;
}

const name = `(?<month>${monthNames.join('|')}|(?:${monthNames.map((month) => month.slice(0, 3)).join('|')}|Sept)\\.?)`;
const year = '(?<year>[12]\\d{3})';
const day = '(?<day>[0-3]?\\d)(?:st|nd|rd|th)?';
const small = '\\d\\d?|[一二三四五六七八九十]{1,3}';
const chineseYear = '(?<year>[12]\\d{3}|[一二][〇零一二三四五六七八九]{3})\\s?年\\s?';
const noFigure = '(?![\\w%]|[.,]\\d)';

const patterns = [
  `(?<![\\d.,])${year}[-/](?<month>[01]?\\d)(?:[-/](?<day>[0-3]?\\d))?(?![\\d%]|[.,]\\d)`,
  `(?:${chineseYear})?(?<![\\d.])(?<month>${small})\\s?月份?(?:\\s?(?<day>${small})\\s?[日号])?`,
  `(?:${chineseYear})?第?(?<quarter>[1-4一二三四])\\s?季度`,
  `${year}\\s?[-年]?\\s?Q(?<quarter>[1-4])\\b`,
  `\\bQ(?<quarter>[1-4])\\b(?: (?:of )?${year}${noFigure})?`,
  `\\b${name} ${day}${noFigure}(?:,? ${year}${noFigure})?`,
  `(?<![\\d.,])\\b${day} (?:of )?${name}(?![a-z])(?:,? ${year}${noFigure})?`,
  `\\b${name},? (?:of )?${year}${noFigure}`,
  chineseYear,
].map((pattern) => new RegExp(pattern, 'g'));

/** The dates in a text, and the text without them, so that "12 March" vouches for no other 12. */
export function dateMentions(text: string): { dates: DateMention[]; rest: string } {
  const dates: DateMention[] = [];
  let rest = text;
  for (const pattern of patterns)
    rest = rest.replace(pattern, (...match) => {
      const parts: Record<string, string | undefined> = match.at(-1);
      const [year, quarter, month, day] = [parts.year, parts.quarter, parts.month, parts.day].map(numberOf);
      dates.push({ year, month, day, quarter: quarter ?? (month && Math.ceil(month / 3)) });
      return ' | ';
    });
  return { dates, rest };
}

/** Whether everything said of a date is true of a known one. */
export function agrees(said: DateMention, known: DateMention): boolean {
  return (['year', 'quarter', 'month', 'day'] as const).every(
    (part) => said[part] === undefined || said[part] === known[part],
  );
}

function numberOf(part: string | undefined): number | undefined {
  if (part === undefined) return undefined;
  if (/^\d+$/.test(part)) return Number(part);
  return monthNames.findIndex((month) => month.startsWith(part.slice(0, 3))) + 1 || numeralOf(part).value.toNumber();
}
