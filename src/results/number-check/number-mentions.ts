import { ExactDecimal } from '../../text/exact-decimal.js';
import { numeralPattern, type ParsedNumeral, parseNumeral } from '../../text/parse-numeral.js';
import { type DateMention, extractDateMentions } from './date-mentions.js';

/** A number in a sentence, as an absolute value, with the meaning that the surrounding words give it. */
export interface NumberMention extends ParsedNumeral {
  readonly kind: 'amount' | 'percent' | 'points' | 'times';
  readonly sign?: 'plus' | 'minus';
  /** From a verb: "rose 12%". */
  readonly direction?: 'up' | 'down';
  readonly hedge?: 'about' | 'over' | 'under';
}

const numerals = new RegExp(numeralPattern, 'gi');
const symbol = '(?:[A-Z]{0,3}\\p{Sc}\\s?)?';
const precededBy = (words: string): RegExp => new RegExp(`(?:${words})\\s?${symbol}$`, 'iu');
const about = '\\b(?:about|around|roughly|approximately|some|close to)|~|≈|约|大概';
const over = '\\b(?:over|more than|above|at least|exceed(?:s|ed|ing)?)|超过?|逾|至少|突破|高于';
const under = '\\b(?:under|less than|fewer than|below|nearly|almost)|不到|不足|低于|[将接]?近';
const hedged = `(?:\\s?(?:${about}|${over}|${under}))?`;

const hedges = { about: precededBy(about), over: precededBy(over), under: precededBy(under) };
const signs = { minus: precededBy('(?<![\\w%万亿])[-−]|\\bminus|负'), plus: precededBy('(?<![\\w%])\\+') };
const directions = {
  up: precededBy(
    `(?:\\b(?:rose|risen|grew|grown|up|increased?|climbed|jumped|gained)(?: by| of)?|(?:增长|上升|增加|上涨|提升)了?)${hedged}`,
  ),
  down: precededBy(
    `(?:\\b(?:fell|fallen|down|decreased?|declined?|drop(?:ped)?|shrank)(?: by| of)?|(?:下降|下滑|减少|下跌|降低)了?)${hedged}`,
  ),
};
const kinds = {
  points: /^\s?(?:percentage[ -]points?|pp\b|pts?\b|多?个百分点)/i,
  percent: /^\s?(?:%|per ?cent\b)/i,
  times: /^\s?(?:x\b|×|times\b|-?fold\b|多?倍)/i,
};

/** A measure word after 三 makes it a number. In 三星 or 四川 the character is part of a name. */
const chineseMeasureWord = /^[多余]?[个家笔单件名位人次倍成元块天日周年款种类项条台张%]/;

/**
 * Quantities with no numeral ("half", "twice") are rewritten with digits, so that they are checked like other numbers.
 */
const idioms: readonly (readonly [RegExp, (...match: string[]) => string])[] = [
  [
    /(?<!(?:first|second|last|latter|1st|2nd)[ -])\bhalf\b(?![ -](?:year|an hour|a million))|一半|半数|过半|减半/gi,
    () => '5成',
  ],
  [/\b(?:twice|doubled?)\b(?!-)|翻倍|翻了?一[番倍]/gi, () => '2x'],
  [/\btripled?\b/gi, () => '3x'],
  [/\b(a|one|two)[ -]thirds?\b/gi, (_, part) => approximatePercent(part === 'two' ? 2 : 1, 3)],
  [/\b(a|one|three)[ -]quarters? of\b/gi, (_, part) => approximatePercent(part === 'three' ? 3 : 1, 4)],
  [
    /([三四五六八十])分之([一二三四五七九])/g,
    (_, whole = '', part = '') =>
      approximatePercent(Number(parseNumeral(part).value), Number(parseNumeral(whole).value)),
  ],
];

/** Every number and date in a text. */
export function extractNumbersAndDates(text: string): { numbers: NumberMention[]; dates: DateMention[] } {
  const plain = text
    .replace(/[０-９％．＋－]/g, (wide) => wide.normalize('NFKC'))
    .replace(/[萬億兩]/g, toSimplifiedChinese);
  const { dates, rest } = extractDateMentions(plain);
  const spelled = idioms
    .reduce((soFar, [pattern, spell]) => soFar.replace(pattern, spell), rest)
    .replaceAll('百分之', '\0');

  const numbers = [...spelled.matchAll(numerals)].flatMap(({ 0: written, index }): NumberMention[] => {
    const [left, right] = [
      spelled.slice(Math.max(0, index - 40), index),
      spelled.slice(index + written.length).slice(0, 24),
    ];
    const tenths = /^成(?![本交功为员长立])/.test(right);
    const kind = tenths || left.endsWith('\0') ? 'percent' : (firstMatch(kinds, right) ?? 'amount');
    if (kind === 'amount' && isFigureOfSpeech(written, right)) return [];

    const { value, step } = parseNumeral(written);
    const lead = left.replace(/\0$/, '');
    const trailing =
      /^%?[多余+]|^[%成倍元]?以上/.test(right) || written.includes('多')
        ? 'over'
        : /^[%成倍元]?左右/.test(right)
          ? 'about'
          : undefined;
    return [
      {
        value: value.times(tenths ? 10 : 1),
        step: step.times(tenths ? 10 : 1),
        kind,
        sign: firstMatch(signs, lead),
        direction: firstMatch(directions, lead),
        hedge: trailing ?? firstMatch(hedges, lead),
      },
    ];
  });
  return { numbers, dates };
}

/** "One of the", 进一步, 十分, 万一, 百货. */
function isFigureOfSpeech(written: string, right: string): boolean {
  if (/^(one|一|万一|千万|万万|一一|[百千万亿]+)$/i.test(written))
    return !(written.length > 1 && /^[元级]/.test(right));
  if (/^[零〇一二两三四五六七八九]+$/.test(written) && written.length > 1) return true;
  return /^\p{Script=Han}$/u.test(written) && !chineseMeasureWord.test(right);
}

function approximatePercent(part: number, whole: number): string {
  return `~${new ExactDecimal(part).div(whole).times(100).toFixed(0)}%`;
}

function toSimplifiedChinese(character: string): string {
  return '万亿两'.charAt('萬億兩'.indexOf(character));
}

function firstMatch<Name extends string>(patterns: Record<Name, RegExp>, text: string): Name | undefined {
  return (Object.keys(patterns) as Name[]).find((name) => patterns[name].test(text));
}
