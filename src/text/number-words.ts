import { parseNumeral, smallCardinals, smallOrdinals, tensCardinals } from './parse-numeral.js';

const anyOf = (words: readonly string[], from: number = 0, to?: number): string => words.slice(from, to).join('|');

/** Patterns without capturing groups. */
export const englishCardinalPattern = `(?:(?:${anyOf(tensCardinals)})(?:[ -](?:${anyOf(smallCardinals, 1, 10)}))?|${anyOf(smallCardinals, 1)})\\b`;
export const englishOrdinalPattern = `(?:\\d{1,2}(?:st|nd|rd|th)|(?:twenty|thirty)[ -](?:${anyOf(smallOrdinals, 1, 10)})|twentieth|thirtieth|${anyOf(smallOrdinals, 1)})\\b`;
export const chineseNumeralPattern = '[〇零一二两三四五六七八九十百廿卅]';

const digit = '[〇零一二两三四五六七八九]';
/** 两三天 is "two or three days". Only years are read out digit by digit. */
const exactChineseNumber = new RegExp(
  `^(?:${digit}|${digit}{4}|(?=.*[十百])(?:${digit}百)?(?:${digit}?十)?[〇零]?${digit}?)$`,
);

/**
 * A count, an ordinal or a year, as dates write them: `12th`, `twenty-first`, `nineteen ninety`, `廿三` or `二〇二五`.
 * NaN if it is not one exact number.
 */
export function parseNumberWords(text: string | undefined): number {
  if (!text) return 0;
  if (/^\d/.test(text)) return Number.parseInt(text, 10);
  const [, century, rest] = /^(\w+teen|twenty(?= \w+t[ye]))(?: hundred)? (.+)/.exec(text) ?? [];
  if (century && rest) return parseNumberWords(century) * 100 + parseNumberWords(rest);
  const words = text.replaceAll('廿', '二十').replaceAll('卅', '三十');
  return /^[a-z]/.test(words) || exactChineseNumber.test(words) ? parseNumeral(words).value.toNumber() : Number.NaN;
}
