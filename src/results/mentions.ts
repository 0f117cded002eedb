import { type DateMention, dateMentions } from './date-mentions.js';
import { Exact } from './exact.js';
import { type Numeral, numeralOf, numeralPattern } from './numerals.js';

/** A number in a sentence, without its sign, and what the words around it make of it. */
export interface Mention extends Numeral {
  readonly kind: 'amount' | 'percent' | 'points' | 'times';
  readonly sign?: 'plus' | 'minus';
  /** From a verb: "rose 12%". */
  readonly direction?: 'up' | 'down';
  readonly hedge?: 'about' | 'over' | 'under';
}

const numerals = new RegExp(numeralPattern, 'gi');
const symbol = '(?:[A-Z]{0,3}\\p{Sc}\\s?)?';
const before = (words: string): RegExp => new RegExp(`(?:${words})\\s?${symbol}$`, 'iu');
const about = '\\b(?:about|around|roughly|approximately|some|close to)|~|≈|约|大概';
const over = '\\b(?:over|more than|above|at least|exceed(?:s|ed|ing)?)|超过?|逾|至少|突破|高于';
const under = '\\b(?:under|less than|fewer than|below|nearly|almost)|不到|不足|低于|[将接]?近';
const hedged = `(?:\\s?(?:${about}|${over}|${under}))?`;

const hedges = { about: before(about), over: before(over), under: before(under) };
const signs = { minus: before('(?<![\\w%万亿])[-−]|\\bminus|负'), plus: before('(?<![\\w%])\\+') };
const directions = {
  up: before(
    `(?:\\b(?:rose|risen|grew|grown|up|increased?|climbed|jumped|gained)(?: by| of)?|(?:增长|上升|增加|上涨|提升)了?)${hedged}`,
  ),
  down: before(
    `(?:\\b(?:fell|fallen|down|decreased?|declined?|drop(?:ped)?|shrank)(?: by| of)?|(?:下降|下滑|减少|下跌|降低)了?)${hedged}`,
  ),
};
const kinds = {
  points: /^\s?(?:percentage[ -]points?|pp\b|pts?\b|多?个百分点)/i,
  percent: /^\s?(?:%|per ?cent\b)/i,
  times: /^\s?(?:x\b|×|times\b|-?fold\b|多?倍)/i,
};

/** What makes 三 a count, where in 三星 or 四川 it is part of a name. */
const counted = /^[多余]?[个家笔单件名位人次倍成元块天日周年款种类项条台张%]/;

/** Figures that hold no numeral, spelled out so that they are checked like any other. */
const idioms: readonly (readonly [RegExp, (...match: string[]) => string])[] = [
  [
    /(?<!(?:first|second|last|latter|1st|2nd)[ -])\bhalf\b(?![ -](?:year|an hour|a million))|一半|半数|过半|减半/gi,
    () => '5成',
  ],
  [/\b(?:twice|doubled?)\b(?!-)|翻倍|翻了?一[番倍]/gi, () => '2x'],
  [/\btripled?\b/gi, () => '3x'],
  [/\b(a|one|two)[ -]thirds?\b/gi, (_, part) => fraction(part === 'two' ? 2 : 1, 3)],
  [/\b(a|one|three)[ -]quarters? of\b/gi, (_, part) => fraction(part === 'three' ? 3 : 1, 4)],
  [
    /([三四五六八十])分之([一二三四五七九])/g,
    (_, whole = '', part = '') => fraction(Number(numeralOf(part).value), Number(numeralOf(whole).value)),
  ],
];

/** Every number and date in a text. */
export function mentionsIn(text: string): { numbers: Mention[]; dates: DateMention[] } {
  const plain = text.replace(/[０-９％．＋－]/g, (wide) => wide.normalize('NFKC')).replace(/[萬億兩]/g, simplified);
  const { dates, rest } = dateMentions(plain);
  const spelled = idioms
    .reduce((soFar, [pattern, spell]) => soFar.replace(pattern, spell), rest)
    .replaceAll('百分之', '\0');

  const numbers = [...spelled.matchAll(numerals)].flatMap(({ 0: written, index }): Mention[] => {
    const [left, right] = [
      spelled.slice(Math.max(0, index - 40), index),
      spelled.slice(index + written.length).slice(0, 24),
    ];
    const tenths = /^成(?![本交功为员长立])/.test(right);
    const kind = tenths || left.endsWith('\0') ? 'percent' : (firstMatch(kinds, right) ?? 'amount');
    if (kind === 'amount' && isFigureOfSpeech(written, right)) return [];

    const { value, step } = numeralOf(written);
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
  return /^\p{Script=Han}$/u.test(written) && !counted.test(right);
}

function fraction(part: number, whole: number): string {
  return `~${new Exact(part).div(whole).times(100).toFixed(0)}%`;
}

function simplified(character: string): string {
  return '万亿两'.charAt('萬億兩'.indexOf(character));
}

function firstMatch<Name extends string>(patterns: Record<Name, RegExp>, text: string): Name | undefined {
  return (Object.keys(patterns) as Name[]).find((name) => patterns[name].test(text));
}
