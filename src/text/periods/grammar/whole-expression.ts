import { chineseNumeralPattern } from '../../number-words.js';
import type { PeriodPhrase } from './phrases.js';
import type { PeriodToken, PeriodTokenKind } from './token.js';

interface PeriodExtent {
  readonly from: number;
  readonly to: number;
}

interface PhraseSurroundings {
  readonly phrase: PeriodPhrase;
  /** Normalized. */
  readonly text: string;
  /** The nearest tokens that no phrase has read, nearest first. */
  readonly before: readonly PeriodToken[];
  readonly after: readonly PeriodToken[];
}

const chineseWords = new Intl.Segmenter('zh', { granularity: 'word' });
const maxWordLength = 4;
const singleCharacterWords = '的呢吧吗啊呀了和与跟及或比较各每按总共有是在卖买做新净都也还就谁哪里内到前';
const maxNeighbours = 8;

/** A measure word shows that the number before it counts something else: 上周三个门店, 去年10大客户. */
const measureWord = /^ ?[个家种款类名位次件笔大条张台份单人线级星期岁折万千亿元块成倍%]|^号[店仓线楼馆厅门机位柜车]/;
/** What may come before a weekday that is no part of a name, as it is in Super Saturday and 黑色星期五. */
const leadsToWeekday =
  /(?:^|[^a-z\u4e00-\u9fff ]|\b(?:on|for|of|in|from|to|and|or|vs|versus|with|than|about|was|were|is|did|show|me)|[看查比和与跟较在从问是那的下]|查询|统计) *$/;

/**
 * The extent of the time expression, if the phrase is only a part of it: what touches the phrase was not read, and may
 * change its meaning.
 */
export function findUnreadExtent(
  phrase: PeriodPhrase,
  unread: readonly PeriodToken[],
  [previous, next]: readonly (PeriodPhrase | undefined)[],
  text: string,
): PeriodExtent | undefined {
  const before = unread.filter(({ from, to }) => to <= phrase.from && from >= (previous?.to ?? 0));
  const after = unread.filter(({ from, to }) => from >= phrase.to && to <= (next?.from ?? text.length));
  const around = { phrase, text, before: before.slice(-maxNeighbours).reverse(), after: after.slice(0, maxNeighbours) };
  const touching = [numberAfter, numberBefore, restOfCode, restOfWord, weekdayModifier, restOfRange].flatMap(
    (find) => find(around) ?? [],
  );
  if (touching.length === 0) return undefined;
  // It takes in the neighbour only if that lies wholly between the phrases.
  const inside = touching.filter(({ from, to }) => from >= (previous?.to ?? 0) && to <= (next?.from ?? text.length));
  return { from: phrase.from, to: Math.max(phrase.to, ...inside.map(({ to }) => to)) };
}

/** 八月十五, "April of 24", "Q3 25". */
function numberAfter({ phrase, text, after: [first, second] }: PhraseSurroundings): PeriodExtent | undefined {
  const linked = first !== undefined && /^(?:of|[,./'-])$/.test(text.slice(first.from, first.to));
  const number = linked ? second : first;
  if (number?.kind !== 'number') return undefined;
  const rest = text.slice(number.to);
  if (measureWord.test(rest) || startsLongerWord(number, text)) return undefined;
  const isJoined = !/[ ,]/.test(text.slice(phrase.to, number.from));
  const endsClause = /^ ?(?:$|[.?!,)的]|(?:by|for|in|vs)\b)/.test(rest);
  const isDatePart = /^(?:\d\d?|[\u4e00-\u9fff]+)$/.test(text.slice(number.from, number.to));
  const followsName = text.startsWith('of', first?.from) || (!linked && /\d$/.test(text.slice(0, phrase.to)));
  return isJoined || (isDatePart && (endsClause || followsName)) ? number : undefined;
}

/** "06 2025", 一二三月. A number before a word, as in "store 12 last month", is not a part of it. */
function numberBefore({ phrase, text, before: [number] }: PhraseSurroundings): PeriodExtent | undefined {
  if (number?.kind !== 'number') return undefined;
  const start = text.slice(phrase.from, phrase.to);
  const isJoined = number.to === phrase.from && new RegExp(`^(?:\\d|${chineseNumeralPattern})`).test(start);
  // "2nd last month" counts back from the last.
  const countsBack = /[a-z]$/.test(text.slice(number.from, number.to)) && start.startsWith('last');
  return isJoined || countsBack || (/^\d{4}\b(?![-/.年])/.test(start) && (number.value ?? 0) <= 12)
    ? number
    : undefined;
}

/** PO-2025-03, 2025_03, 2025-03-15-002. */
function restOfCode({ phrase, text }: PhraseSurroundings): PeriodExtent | undefined {
  const own = text.slice(phrase.from, phrase.to);
  const continuesBefore = /^[a-z\d]/.test(own) && /[a-z\d][-_#]$|\d[./]$/.test(text.slice(0, phrase.from).slice(-2));
  const continuesAfter = /[a-z\d]$/.test(own) && /^(?:[-_][a-z\d]|[./]\d)/.test(text.slice(phrase.to));
  return continuesBefore || continuesAfter ? phrase : undefined;
}

/** In 五月花 the last character is no word of its own. Only a date in Chinese numerals can be a part of a name. */
function restOfWord({ phrase, text }: PhraseSurroundings): PeriodExtent | undefined {
  if (!new RegExp(`^${chineseNumeralPattern}+[月日号]$`).test(text.slice(phrase.from, phrase.to))) return undefined;
  const next = firstWord(text.slice(phrase.to, phrase.to + maxWordLength));
  return /^[\u4e00-\u9fff]$/.test(next) && !singleCharacterWords.includes(next)
    ? { from: phrase.to, to: phrase.to + 1 }
    : undefined;
}

function weekdayModifier({ phrase, text }: PhraseSurroundings): PeriodExtent | undefined {
  const parts = phrase.left.flatMap((token) => token.parts ?? []);
  const isBare = phrase.left[0]?.from === phrase.from && parts.length === 1 && parts[0]?.role === 'weekday';
  const lead = text.slice(Math.max(0, phrase.from - 20), phrase.from);
  return isBare && phrase.link.length === 0 && !leadsToWeekday.test(lead) ? phrase : undefined;
}

/** One end of a range whose other end is no date: "from launch to March", 从3月到开业. */
function restOfRange({ phrase, text, before, after }: PhraseSurroundings): PeriodExtent | undefined {
  // In "since the March launch" the month only says which launch.
  if (/\b(?:since|before|after|until) (?:the|our) $/.test(text.slice(0, phrase.from).slice(-12))) return phrase;
  if (phrase.link.length > 0) return undefined;
  const links = (opening?: PeriodTokenKind, link?: PeriodTokenKind): boolean =>
    (opening === 'from' && (link === 'to' || link === 'until')) || (opening === 'between' && link === 'and');
  const isEnd = before.some(({ kind }) => links(kind, before[0]?.kind));
  return isEnd || links(before[0]?.kind, after[0]?.kind) ? phrase : undefined;
}

/** The 一 of 一共 and the 四 of 四川 are no numbers. */
function startsLongerWord({ from, to }: PeriodToken, text: string): boolean {
  return !/\d/.test(text.charAt(from)) && firstWord(text.slice(from, to + 1)).length > to - from;
}

function firstWord(text: string): string {
  return chineseWords.segment(text).containing(0)?.segment ?? '';
}
