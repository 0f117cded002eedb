import type { Cell, Result, ResultColumn } from '../../results/result.js';
import type { QueryDescription } from '../../semantic/direct/describe-query.js';
import type { Grain, Period } from '../../time/period.js';
import type { BuiltInOf } from './request.js';

/** What a built-in analysis found, as plain data. Figures are exact strings. */
export type Insight = Attribution | Forecast | Anomalies;

interface Common {
  /** The words for the metrics, dimensions and values that it mentions. */
  readonly names: QueryDescription;
  /** How the metric is written. */
  readonly measure: ResultColumn;
  /** Its main table, for export. */
  readonly result: Result;
  /** The days explained, forecast or searched. */
  readonly period: Period | null;
  /** English lines. They quote cells, so they go only where the rows themselves may. */
  readonly facts: readonly string[];
  readonly caveats: readonly Caveat[];
}

export type Caveat =
  | { readonly kind: 'like_for_like' | 'overlap' | 'noise_unknown' | 'no_season' | 'unfinished_left_out' }
  | { readonly kind: 'skipped'; readonly why: Skip; readonly dimensions: readonly string[] }
  | { readonly kind: 'data_ends'; readonly lastDay: string }
  | { readonly kind: 'filled'; readonly count: number; readonly as: 'zero' | 'gap' };

/** `tied`: the two sides share none of its values, as two regions share no city. */
export type Skip = 'too_many_values' | 'too_many_dimensions' | 'unavailable' | 'tied';

/** Of two groups, `before` is the second and `after` the first. A ratio of nothing is null. */
export interface Move {
  readonly before: string | null;
  readonly after: string | null;
}

export interface Member {
  readonly dimension: string;
  readonly value: Cell;
}

export interface Attribution extends Common, Move {
  readonly kind: 'attribution';
  readonly request: BuiltInOf<'why' | 'compare'>;
  /** The days compared with. */
  readonly previous?: Period;
  readonly before: string;
  readonly after: string;
  readonly change: string;
  /** Set for a sum over periods of different lengths. */
  readonly perDay?: Move & { readonly days: readonly [before: number, after: number] };
  /** The metrics that a formula is made of. Those of a sum have contributions, which add up to `change`. */
  readonly parts: readonly (Move & { readonly metric: string; readonly contribution?: string })[];
  /** The dimensions tried, the most telling first. `steps` and `result` split the first. */
  readonly examined: readonly string[];
  /** The members of the first dimension that stand out; none when nothing does. */
  readonly causes: readonly Cause[];
  /** What stands out within the first cause. */
  readonly drilled?: Cause;
  /** Their contributions add up to `change`. */
  readonly steps: readonly Step[];
  /** Of a ratio: the part due to shifts between the first dimension's members, and that due to changes within them. */
  readonly effects?: { readonly mix: string; readonly rate: string };
}

export interface Cause extends Member, Move {
  readonly contribution: string;
  /** Its share of the whole, or of a ratio's denominator. A drilled cause's whole is the cause above it. */
  readonly size: Move;
  /** Everything else in that whole. */
  readonly rest: Move;
  /** Of a ratio. */
  readonly effect?: 'mix' | 'rate';
}

export interface Step extends Move {
  /** `rest` is what its path leaves once the steps above are taken out; `overlap` belongs to no member. */
  readonly kind: 'member' | 'rest' | 'overlap';
  readonly path: readonly Member[];
  readonly contribution: string;
  readonly standsOut?: boolean;
}

export interface Point {
  /** The bucket's first day. */
  readonly start: string;
  readonly value: string;
}

export interface Range {
  readonly low: string;
  readonly high: string;
}

export interface Forecast extends Common {
  readonly kind: 'forecast';
  readonly request: BuiltInOf<'forecast'>;
  readonly period: Period;
  readonly grain: Grain;
  /** The latest finished buckets. */
  readonly history: readonly Point[];
  /** From the end of the history to the end of the period. */
  readonly points: readonly (Point & Range)[];
  /** The share of outcomes that the ranges are meant to hold. */
  readonly level: number;
  /** Over the period, of a metric that adds up. `actual` is the part of it that has already happened. */
  readonly total?: Range & { readonly value: string; readonly actual?: string };
  /** Absolute errors as a fraction of the actual values, over forecasts made from `origins` past dates. */
  readonly backtest: {
    readonly origins: number;
    readonly error: number;
    readonly baselineError: number;
    readonly baseline: 'seasonal_naive' | 'naive';
  };
}

export interface Anomalies extends Common {
  readonly kind: 'anomalies';
  readonly request: BuiltInOf<'anomalies'>;
  readonly period: Period;
  readonly grain: Grain;
  /** Every bucket searched. An anomaly lies outside its range. */
  readonly points: readonly Checked[];
  /** The most unusual first. */
  readonly found: readonly Checked[];
}

export interface Checked extends Point, Range {
  readonly expected: string;
}
