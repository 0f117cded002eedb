import type { BuiltInRequestOf } from '../../semantic/queries/built-in-request.js';
import type { QueryDescription } from '../../semantic/queries/describe-query.js';
import type { Cell, Result, ResultColumn } from '../../sql/result.js';
import type { Grain, Period } from '../../text/periods/period.js';

/** What a built-in analysis found, as plain data. Figures are exact strings. */
export type Insight = Attribution | Forecast | AnomalyReport;

interface InsightBase {
  /** The display names of the metrics, dimensions and values that it mentions. */
  readonly names: QueryDescription;
  /** How the metric is formatted. */
  readonly measure: ResultColumn;
  /** Its main table, for export. */
  readonly result: Result;
  /** The days explained, forecast or searched. */
  readonly period: Period | null;
  /** Lines in English. They quote cell values, so send them only where the rows themselves may be sent. */
  readonly facts: readonly string[];
  readonly caveats: readonly InsightCaveat[];
}

export type InsightCaveat =
  | { readonly kind: 'overlap' | 'noise_unknown' | 'no_season' | 'season_not_better' | 'unfinished_left_out' }
  /** Only in analyses that an earlier release stored. */
  | { readonly kind: 'like_for_like' }
  | { readonly kind: 'skipped'; readonly why: DimensionSkipReason; readonly dimensions: readonly string[] }
  | { readonly kind: 'data_ends'; readonly lastDay: string }
  | { readonly kind: 'filled'; readonly count: number; readonly as: 'zero' | 'gap' };

export type DimensionSkipReason =
  | 'too_many_values'
  | 'too_many_dimensions'
  | 'unavailable'
  /** The two sides have no value of the dimension in common, for example two regions have no city in common. */
  | 'tied'
  /** Rows only move between its values over time. */
  | 'relabels'
  /** Its values only say which rows a ratio's numerator counts. */
  | 'defines_metric';

/**
 * When two groups are compared, `before` is the second and `after` the first. A ratio with a zero denominator is null.
 */
export interface BeforeAfter {
  readonly before: string | null;
  readonly after: string | null;
}

export interface DimensionMember {
  readonly dimension: string;
  readonly value: Cell;
}

export interface Attribution extends InsightBase, BeforeAfter {
  readonly kind: 'attribution';
  readonly request: BuiltInRequestOf<'why' | 'compare'>;
  /** The days compared with. */
  readonly previous?: Period;
  readonly before: string;
  readonly after: string;
  readonly change: string;
  /** Set for a sum over periods of different lengths. */
  readonly perDay?: BeforeAfter & { readonly days: readonly [before: number, after: number] };
  /** The metrics that a formula is made of. Those of a sum have contributions, which add up to `change`. */
  readonly parts: readonly (BeforeAfter & { readonly metric: string; readonly contribution?: string })[];
  /** The dimensions tried, best explanation first. `steps` and `result` break down the first one. */
  readonly examined: readonly string[];
  /** The members of the first dimension that stand out in the direction of the change; none when nothing does. */
  readonly causes: readonly AttributionCause[];
  /** With no cause: the member that stands out most against the direction of the change. */
  readonly opposed?: AttributionCause;
  /** With neither: a member that nearly stands out. Noise alone gives one now and then. */
  readonly suspected?: AttributionCause;
  /** What stands out within the first cause. */
  readonly drilled?: AttributionCause;
  /** Their contributions add up to `change`. */
  readonly steps: readonly AttributionStep[];
  /**
   * For a ratio: `mix` comes from shifts between the first dimension's members, and `rate` from changes within them.
   */
  readonly effects?: { readonly mix: string; readonly rate: string };
}

export interface AttributionCause extends DimensionMember, BeforeAfter {
  readonly contribution: string;
  /** Its share of the total, or of a ratio's denominator. For a drilled cause, the total is its parent cause. */
  readonly size: BeforeAfter;
  /** Everything else in that total. */
  readonly rest: BeforeAfter;
  /** Set only for a ratio, and only if its denominator has the dimension too. */
  readonly effect?: 'mix' | 'rate';
}

export interface AttributionStep extends BeforeAfter {
  /** `rest` is what remains of its path after the earlier steps are subtracted. `overlap` belongs to no member. */
  readonly kind: 'member' | 'rest' | 'overlap';
  readonly path: readonly DimensionMember[];
  readonly contribution: string;
  readonly standsOut?: boolean;
}

interface TimeSeriesPoint {
  /** The bucket's first day. */
  readonly start: string;
  readonly value: string;
}

export interface EstimateRange {
  readonly low: string;
  readonly high: string;
}

export interface Forecast extends InsightBase {
  readonly kind: 'forecast';
  readonly request: BuiltInRequestOf<'forecast'>;
  readonly period: Period;
  readonly grain: Grain;
  /** The latest finished buckets. */
  readonly history: readonly TimeSeriesPoint[];
  /** From the end of the history to the end of the period. */
  readonly points: readonly (TimeSeriesPoint & EstimateRange)[];
  /** The confidence level of the ranges, for example 0.8. */
  readonly level: number;
  /** The total over the period, for an additive metric. `actual` is the part that has already happened. */
  readonly total?: EstimateRange & { readonly value: string; readonly actual?: string };
  /** Absolute errors as a fraction of the actual values, over forecasts made from `origins` past dates. */
  readonly backtest: {
    readonly origins: number;
    readonly error: number;
    readonly baselineError: number;
    readonly baseline: 'seasonal_naive' | 'naive';
  };
}

export interface AnomalyReport extends InsightBase {
  readonly kind: 'anomalies';
  readonly request: BuiltInRequestOf<'anomalies'>;
  readonly period: Period;
  readonly grain: Grain;
  /** Every bucket searched. An anomaly lies outside its range. */
  readonly points: readonly AnomalyCheckPoint[];
  /** The most unusual first. */
  readonly found: readonly AnomalyCheckPoint[];
}

interface AnomalyCheckPoint extends TimeSeriesPoint, EstimateRange {
  readonly expected: string;
}
