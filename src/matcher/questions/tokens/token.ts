import type { ChartKind } from '../../../semantic/chart-kind.js';
import type { MetricQuery } from '../../../semantic/metric-query.js';
import type { Dimension, Metric } from '../../../semantic/model.js';
import type { Grain, Period } from '../../../text/periods/period.js';

export type RankDirection = 'asc' | 'desc';
export type ComparisonMode = NonNullable<MetricQuery['compare']>;
type ThresholdOperator = '>' | '>=' | '<' | '<=';

/** Token kinds that carry no other data. vocabulary.ts lists their words. */
export type WordRole =
  | 'filler'
  | 'comma'
  | 'and'
  | 'or'
  | 'prep'
  | 'having'
  | 'by'
  | 'each'
  | 'per'
  | 'split'
  | 'separately'
  | 'which'
  | 'who'
  | 'list'
  | 'vague'
  | 'wise'
  | 'distinct'
  | 'not'
  | 'exceptSuffix'
  | 'exclusionEnd'
  | 'place'
  | 'howmany'
  | 'howmuch'
  | 'count'
  | 'amount'
  | 'average'
  | 'total'
  /** No period, whatever the last query had. */
  | 'allTime'
  | 'sold'
  /** A verb that only ties the metric to whoever it is about: "did Mike process". */
  | 'linkingVerb'
  | 'classifier'
  | 'between'
  | 'to'
  | 'sort'
  | 'share'
  | 'running'
  | 'trend'
  | 'versus'
  | 'change'
  | 'current'
  | 'new'
  | 'about'
  | 'also'
  | 'only'
  | 'instead'
  | 'as'
  | 'draw'
  /** A business term with a definition that only a model can apply. */
  | 'term';

export type TokenMeaning =
  | { readonly [R in WordRole]: { readonly kind: R } }[WordRole]
  /** A `countedNoun` word names the things that a metric counts: 订单 for 订单数, "order" for "orders". */
  | { readonly kind: 'metric' | 'countedNoun'; readonly metric: Metric }
  /** `entity`: the word also names the dimension's table, so "product sales" need not mean "by product". */
  | {
      readonly kind: 'dimension';
      readonly dimension: Dimension;
      readonly plural: boolean;
      readonly entity: boolean;
      /** Said without its table's name: "reason" for "refund reason". */
      readonly clipped?: true;
    }
  /** A `code` is a value that reads as an ordinary word or number unless its dimension is named beside it. */
  | { readonly kind: 'value' | 'code'; readonly dimension: Dimension; readonly values: readonly string[] }
  | { readonly kind: 'noun'; readonly table: string }
  /** A `relative` period is counted from another period: 去年同期. For a `closing` period, only its end was named. */
  | { readonly kind: 'period'; readonly period: Period; readonly relative?: true; readonly closing?: true }
  | { readonly kind: 'number'; readonly value: number; readonly unit?: string }
  | { readonly kind: 'unit' | 'periodic' | 'eachunit'; readonly grain: Grain; readonly plural?: boolean }
  /** `judged`: best and worst, which mean highest and lowest only where more is better. */
  | { readonly kind: 'rank'; readonly direction: RankDirection; readonly judged?: boolean; readonly count?: number }
  | { readonly kind: 'direction'; readonly direction: RankDirection }
  /** A `bound` comes before its number ("over 5") and a `limit` after it ("5 or more"). */
  | { readonly kind: 'bound' | 'limit'; readonly op: ThresholdOperator }
  /** `compare` asks for a comparison (同比); a `baseline` only names its other side ("the previous month"). */
  | { readonly kind: 'compare' | 'baseline'; readonly mode: ComparisonMode; readonly grain?: Grain }
  | { readonly kind: 'chart'; readonly chart: ChartKind };

/** One possible meaning of a part of the question. */
export type QuestionToken = TokenMeaning & {
  /** `text` is as written, and `key` is normalized as in `phraseKey`. */
  readonly text: string;
  readonly key: string;
  readonly from: number;
  readonly to: number;
};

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
