import type { CalendarUnit } from '../arithmetic.js';
import type { Calendar } from '../period.js';
import type { PeriodPart } from './parts.js';

/** Each kind of token has a letter, so that the shape of a phrase can be written as a pattern over letters. */
export const periodTokenLetters = {
  /** Names a stretch of time: 2025, March, the 5th, last week. */
  parts: 'P',
  /** "The end of", 初: only a side of a range. */
  edge: 'e',
  /** Takes its meaning from the other side of a range: the 3 of "3-5月". */
  number: 'N',
  /** "Now": only a side of a range. */
  now: 'n',
  /** Names a time that the grammar cannot place: Christmas, 最近. */
  vague: 'V',
  /** Not a period itself, but changes an adjacent period in a way that the grammar does not support: morning, 下午. */
  qualifier: 'v',
  /** The same, but only before a period: early, mid, every. */
  prefix: 'x',
  duration: 'D',
  /** 去年同期. */
  same: 'M',
  of: 'g',
  and: 'a',
  versus: 'c',
  to: 't',
  until: 'u',
  between: 'b',
  from: 'f',
  since: 's',
  starting: 'k',
  ending: 'z',
  before: 'p',
  after: 'q',
  weekOf: 'w',
  onwards: 'S',
  earlier: 'B',
  orEarlier: 'I',
  later: 'A',
  toDate: 'T',
  /** The 之间 that closes a range. */
  inBetween: 'E',
  /** Says whether an end belongs to the period: "inclusive", 不含今天. Phrases are grouped without these. */
  bound: 'i',
  /** Only looks like time: the 本月 of 成本月度, the 2000 of "top 2000". */
  other: '_',
} as const;

export type PeriodTokenKind = keyof typeof periodTokenLetters;

/** The period under discussion, moved back by `count` units or into `year`. */
export interface SamePeriodShift {
  readonly unit: CalendarUnit;
  readonly count?: number;
  readonly year?: number;
  /** The "month" of "same month last year". */
  readonly of?: CalendarUnit;
}

interface PeriodTokenMeaning {
  readonly kind: PeriodTokenKind;
  readonly parts?: readonly PeriodPart[];
  readonly value?: number;
  readonly same?: SamePeriodShift;
  /** `today` is false when it is about the end that the phrase names. */
  readonly bound?: { readonly included: boolean; readonly today: boolean };
  /** Of a duration. "The 3 days before" are `definite`, and "3 days before" is one day. */
  readonly length?: { readonly unit: CalendarUnit; readonly count: number; readonly definite: boolean };
}

export interface PeriodToken extends PeriodTokenMeaning {
  readonly from: number;
  readonly to: number;
}

export interface PeriodRuleContext extends Calendar {
  /** The text as it was typed, since case tells May from may. */
  readonly original: string;
}

/** Returns undefined to reject the match. */
type PeriodRuleHandler = (
  match: RegExpExecArray,
  context: PeriodRuleContext,
) => PeriodTokenKind | PeriodTokenMeaning | readonly PeriodPart[] | undefined;

export interface PeriodRule {
  readonly pattern: RegExp;
  readonly read: PeriodRuleHandler;
}

/** Patterns run on normalized text. When several match, the longest wins, and then the first. */
export function periodRule(source: string, read: PeriodTokenKind | PeriodRuleHandler): PeriodRule {
  return { pattern: new RegExp(source, 'y'), read: typeof read === 'string' ? () => read : read };
}
