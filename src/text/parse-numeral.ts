import { ExactDecimal } from './exact-decimal.js';

/** A number as it was written: `step` is the place of its last digit, so it stands for anything that rounds to it. */
export interface ParsedNumeral {
  readonly value: ExactDecimal;
  readonly step: ExactDecimal;
}

const chineseDigits = '零一二三四五六七八九';
const chinesePowers: Readonly<Record<string, number>> = { 十: 1, 百: 2, 千: 3, 万: 4, 亿: 8 };

export const smallCardinals =
  'zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen'.split(
    ' ',
  );
export const smallOrdinals =
  'zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth'.split(
    ' ',
  );
export const tensCardinals = 'twenty thirty forty fifty sixty seventy eighty ninety'.split(' ');
const wordValues = new Map<string, number>([
  ...[smallCardinals, smallOrdinals].flatMap((words) => words.map((word, value) => [word, value] as const)),
  ...tensCardinals.map((word, at) => [word, at * 10 + 20] as const),
  ['twentieth', 20],
  ['thirtieth', 30],
  ['a', 1],
]);
const scaleExponents: Readonly<Record<string, number>> = {
  hundred: 2,
  thousand: 3,
  k: 3,
  million: 6,
  m: 6,
  mn: 6,
  billion: 9,
  b: 9,
  bn: 9,
  trillion: 12,
  t: 12,
  w: 4,
};

const countWord = `(?:${[...tensCardinals, ...smallCardinals.toReversed()].join('|')})\\b`;
const scaleWord = '(?:hundred|thousand|million|billion|trillion)\\b';
const digits = '(?:\\d{1,3}(?:,\\d{3})+(?!\\d)|\\d+)(?:\\.\\d+)?(?:e[+-]?\\d{1,3}(?![\\da-z]))?|(?<![\\w.])\\.\\d+';

/** Matches one number, with its magnitude, in digits or in English or Chinese words. Use it ignoring case. */
export const numeralPattern = [
  `(?:${digits})(?:\\s?${scaleWord}|(?:mn|bn|[kmbtw])(?![a-z])|\\s?多?[十百千万亿]+(?![分克米瓦]))?`,
  `\\b(?:${countWord}|a(?= ${scaleWord}))(?:[ -](?:${countWord}|${scaleWord})|(?<=hundred|thousand) and ${countWord})*`,
  `[${chineseDigits}〇两十百千万亿]+(?:点[${chineseDigits}]+[万亿]*)?(?:多[万亿]+)?`,
].join('|');

export function parseNumeral(text: string): ParsedNumeral {
  const [, figure, scale = ''] = /^([\d,]*\.?\d+(?:e[+-]?\d+)?)\s?多?(.*)$/i.exec(text) ?? [];
  if (!figure) return /^[a-z]/i.test(text) ? parseEnglishNumeral(text.toLowerCase()) : parseChineseNumeral(text);
  const [mantissa = '', exponent = 0] = figure.replaceAll(',', '').split(/e/i);
  const power = scaleExponent(scale) + Number(exponent);
  return {
    value: new ExactDecimal(`${mantissa}e${power}`),
    step: powerOfTen(power - (mantissa.split('.')[1]?.length ?? 0)),
  };
}

/** The power of ten that a word such as `k`, `million` or `千万` stands for. It is 0 for no word. */
export function scaleExponent(scale: string): number {
  return scaleExponents[scale.toLowerCase()] ?? chineseUnitExponent(scale);
}

function parseEnglishNumeral(text: string): ParsedNumeral {
  let [total, group, power] = [0, 0, 0];
  for (const word of text.split(/[ -]/).filter((part) => part !== 'and')) {
    power = scaleExponents[word] ?? 0;
    if (power === 2) group *= 100;
    else if (power > 0) [total, group] = [total + group * 10 ** power, 0];
    else group += wordValues.get(word) ?? 0;
  }
  return { value: new ExactDecimal(total + group), step: powerOfTen(power) };
}

function parseChineseNumeral(text: string): ParsedNumeral {
  const plain = text.replaceAll('两', '二').replaceAll('〇', '零').replace('多', '');
  const [, whole, fraction, scale] = /^(.+)点([^万亿]+)(.*)$/.exec(plain) ?? [];
  const toDigits = (characters: string): string =>
    [...characters].map((digit) => chineseDigits.indexOf(digit)).join('');
  if (whole && fraction) return parseNumeral(`${parseChineseNumeral(whole).value}.${toDigits(fraction)}${scale}`);
  if (!/[十百千万亿]/.test(plain)) return parseNumeral(toDigits(plain));

  const unit = ['亿', '万', '千', '百', '十'].find((candidate) => plain.includes(candidate)) ?? '十';
  const at = plain.lastIndexOf(unit);
  const power = chineseUnitExponent(unit);
  const head = at === 0 ? parseNumeral('1') : parseChineseNumeral(plain.slice(0, at));
  const rest = plain.slice(at + 1);
  // 一万五 is 15,000, and 一万零五 is 10,005.
  const shift = rest.length === 1 && chineseDigits.includes(rest) ? powerOfTen(power - 1) : 1;
  const tail = rest ? parseChineseNumeral(rest.replace(/^零(?=.)/, '')) : undefined;
  return {
    value: head.value.times(powerOfTen(power)).plus(tail?.value.times(shift) ?? 0),
    step: tail ? tail.step.times(shift) : powerOfTen(power),
  };
}

function chineseUnitExponent(units: string): number {
  return [...units].reduce((sum, unit) => sum + (chinesePowers[unit] ?? 0), 0);
}

function powerOfTen(power: number): ExactDecimal {
  return new ExactDecimal(`1e${power}`);
}
