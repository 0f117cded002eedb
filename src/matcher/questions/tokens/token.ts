import type { Dimension, Metric, TimeColumn } from '../../../semantic/model.js';
import type { Grain, Period } from '../../../text/periods/period.js';

/**
 * How much a sentence must do to mark a stored value as a filter. A `name` is a proper name, a declared value or no
 * dictionary word. A `thing` is a rare noun or a compound, which is a filter just before a metric. A `word` is any other
 * dictionary word. A plain `value` is a number or a function word.
 */
export type ValueClass = 'name' | 'thing' | 'word' | 'value';

export type TokenMeaning =
  /** A `countedNoun` names the things that a metric counts: 订单 for 订单数. A `verb` is "spend" for expenses. */
  | { readonly kind: 'metric' | 'countedNoun' | 'verb'; readonly metric: Metric }
  /** The 笔数 of 放款额和笔数, whose `stem` is 放款. */
  | { readonly kind: 'metricTail'; readonly metric: Metric; readonly stem: string }
  /** `entity`: the word also names the dimension's table, so "product sales" need not mean "by product". */
  | {
      readonly kind: 'dimension';
      readonly dimension: Dimension;
      readonly plural: boolean;
      readonly entity?: boolean;
      /** Only the end of its name: "reason" for "refund reason". */
      readonly clipped?: true;
    }
  | {
      readonly kind: 'value';
      readonly dimension: Dimension;
      readonly values: readonly string[];
      readonly class: ValueClass;
      readonly shortened?: true;
      /** The plural of a declared name. */
      readonly plural?: true;
      /** The last query groups or filters by its dimension. */
      readonly topical?: true;
      /** A value of a sheet's "month" column, which is also read as a period. */
      readonly isPeriod?: boolean;
    }
  /** A `goal` names the metric's target, and a `deed` is what makes one of its rows: "ordered", 下单. */
  | { readonly kind: 'goal' | 'deed'; readonly metric: Metric }
  /** What a target's name says it is for: the 签约 of 签约目标, the "travel" of "travel budget". */
  | { readonly kind: 'goalStem'; readonly metric: Metric; readonly isBudget: boolean }
  /** A number column, and the dimension that "who" stands for. */
  | { readonly kind: 'column' | 'who'; readonly dimension: Dimension }
  | { readonly kind: 'dateColumn' | 'dateVerb'; readonly time: TimeColumn }
  /** The unit of a metric or a column, as the model writes it. */
  | { readonly kind: 'unit'; readonly unit: string }
  /** Any words in quotes, or after "contains". */
  | { readonly kind: 'text' }
  | { readonly kind: 'noun'; readonly table: string }
  | {
      readonly kind: 'period';
      readonly period: Period;
      /** The one day, week, month, quarter or year that it is. */
      readonly grain?: Grain;
      /** Counted from another period: 去年同期. */
      readonly relative?: true;
      /** Only its end was named. */
      readonly closing?: true;
    }
  | { readonly kind: 'number'; readonly value: number; readonly unit?: string }
  /** What could be the number of a row: A1024. Only a list's grammar has a slot for it. */
  | { readonly kind: 'code' }
  /** A business term, which only a model can apply, and words about time that were not understood. Neither fills a slot. */
  | { readonly kind: 'term' | 'vagueTime' };

export type LexiconEntry = readonly [word: string, meaning: TokenMeaning];

export type PlacedMeaning = TokenMeaning & { readonly from: number; readonly to: number };

/** One possible meaning of a part of the question. `text` is as written, and `key` is normalized as in `phraseKey`. */
export type QuestionToken = PlacedMeaning & { readonly text: string; readonly key: string };

/** The members of a union that can be of one kind. */
export type OfKind<Union extends { readonly kind: string }, Kind> = Union extends unknown
  ? Kind extends Union['kind']
    ? Union
    : never
  : never;

export function filterByKind<Item extends { readonly kind: string }, Kind extends Item['kind']>(
  items: readonly Item[],
  ...kinds: Kind[]
): OfKind<Item, Kind>[] {
  return items.filter((item): item is OfKind<Item, Kind> => kinds.includes(item.kind as Kind));
}
