import type { ChartKind } from '../../charts/chart-kind.js';
import type { Grain, Period } from '../../time/period.js';
import type { MetricQuery } from '../metric-query.js';
import type { Dimension, Metric } from '../model.js';

export type Direction = 'asc' | 'desc';
export type Comparison = NonNullable<MetricQuery['compare']>;
export type Bound = '>' | '>=' | '<' | '<=';

/** Words that need nothing but their role. vocabulary.ts lists them. */
export type Role =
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
  | 'aside'
  | 'outside'
  | 'place'
  | 'howmany'
  | 'howmuch'
  | 'count'
  | 'amount'
  | 'average'
  | 'total'
  /** No period, whatever the last query had. */
  | 'ever'
  | 'sold'
  /** A verb that only ties the metric to whoever it is about: "did Mike process". */
  | 'deed'
  | 'piece'
  | 'between'
  | 'to'
  | 'sort'
  | 'share'
  | 'running'
  | 'trend'
  | 'versus'
  | 'change'
  | 'current'
  | 'added'
  | 'about'
  | 'also'
  | 'only'
  | 'instead'
  | 'as'
  | 'draw'
  /** A business term with a definition that only a model can apply. */
  | 'term';

export type Meaning =
  | { readonly [R in Role]: { readonly kind: R } }[Role]
  /** A `counted` word names the things that a metric counts: 订单 for 订单数, "order" for "orders". */
  | { readonly kind: 'metric' | 'counted'; readonly metric: Metric }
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
  /** A `relative` period is counted from another: 去年同期. Of a `closing` one, only the end was named. */
  | { readonly kind: 'period'; readonly period: Period; readonly relative?: true; readonly closing?: true }
  | { readonly kind: 'number'; readonly value: number; readonly unit?: string }
  | { readonly kind: 'unit' | 'periodic' | 'eachunit'; readonly grain: Grain; readonly plural?: boolean }
  /** `judged`: best and worst, which mean highest and lowest only where more is better. */
  | { readonly kind: 'rank'; readonly direction: Direction; readonly judged?: boolean; readonly count?: number }
  | { readonly kind: 'direction'; readonly direction: Direction }
  /** A `bound` comes before its number ("over 5") and a `limit` after it ("5 or more"). */
  | { readonly kind: 'bound' | 'limit'; readonly op: Bound }
  /** `compare` asks for a comparison (同比); a `baseline` only names its other side ("the previous month"). */
  | { readonly kind: 'compare' | 'baseline'; readonly mode: Comparison; readonly grain?: Grain }
  | { readonly kind: 'chart'; readonly chart: ChartKind };

/** One meaning of a stretch of the question. */
export type Token = Meaning & {
  /** The stretch as it was written, and folded as in `phraseKey`. */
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

export function allOf<Item extends { readonly kind: string }, Kind extends Item['kind']>(
  items: readonly Item[],
  ...kinds: Kind[]
): OfKind<Item, Kind>[] {
  return items.filter((item): item is OfKind<Item, Kind> => kinds.includes(item.kind as Kind));
}
