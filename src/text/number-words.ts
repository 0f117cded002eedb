const smallCardinals =
  'zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen';
const smallOrdinals =
  'zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth';
const tens = 'twenty thirty forty fifty sixty seventy eighty ninety';

const wordValues = new Map<string, number>([
  ...[smallCardinals, smallOrdinals].flatMap((list) =>
    list.split(' ').map((word, value): [string, number] => [word, value]),
  ),
  ...tens.split(' ').map((word, at): [string, number] => [word, at * 10 + 20]),
  ['twentieth', 20],
  ['thirtieth', 30],
  ['a', 1],
]);

const anyOf = (list: string, from: number = 0, to?: number): string => list.split(' ').slice(from, to).join('|');

/** Patterns without capturing groups. */
export const englishCardinalPattern = `(?:(?:${anyOf(tens)})(?:[ -](?:${anyOf(smallCardinals, 1, 10)}))?|${anyOf(smallCardinals, 1)})\\b`;
export const englishOrdinalPattern = `(?:\\d{1,2}(?:st|nd|rd|th)|(?:twenty|thirty)[ -](?:${anyOf(smallOrdinals, 1, 10)})|twentieth|thirtieth|${anyOf(smallOrdinals, 1)})\\b`;
export const chineseNumeralPattern = '[〇零一二两三四五六七八九十百廿卅]';

/** The value of `12`, `12th`, `twenty-first`, `two thousand and five`, `十二`, `一百八十` or `二〇二五`. */
export function parseNumberWords(text: string | undefined = ''): number {
  if (/^\d/.test(text)) return Number.parseInt(text, 10);
  return /^[a-z]/.test(text) ? parseEnglishNumber(text) : parseChineseNumber(text);
}

function parseEnglishNumber(text: string): number {
  const [, century, rest] = /^(\w+teen|twenty(?= \w+t[ye]))(?: hundred)? (.+)/.exec(text) ?? [];
  if (century && rest) return parseEnglishNumber(century) * 100 + parseEnglishNumber(rest);
  return text
    .split(/[ -]+/)
    .reduce((sum, word) => (word === 'thousand' ? sum * 1000 : sum + (wordValues.get(word) ?? 0)), 0);
}

function parseChineseNumber(text: string): number {
  const digits = text
    .replaceAll('廿', '二十')
    .replaceAll('卅', '三十')
    .replace(/[^十百]/g, (digit) => String(digit === '两' ? 2 : Math.max(0, '〇一二三四五六七八九'.indexOf(digit))));
  if (/^\d+$/.test(digits)) {
    // 两三天 is "two or three days". Only years are read out digit by digit.
    return digits.length === 1 || digits.length === 4 ? Number(digits) : Number.NaN;
  }
  const [whole, hundreds = 0, ten, tensDigit, zero, ones = 0] = /^(?:(\d)百)?((\d)?十)?(0)?(\d)?$/.exec(digits) ?? [];
  if (whole === undefined) return Number.NaN;
  // 一百八 is 180, and 一百零八 is 108.
  const last = Number(ones) * (ten === undefined && zero === undefined ? 10 : 1);
  return Number(hundreds) * 100 + (ten === undefined ? 0 : Number(tensDigit ?? 1) * 10) + last;
}
