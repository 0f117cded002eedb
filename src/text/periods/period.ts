import { z } from 'zod';

export const grains = ['day', 'week', 'month', 'quarter', 'year'] as const;
export type Grain = (typeof grains)[number];

/** Half-open, as `YYYY-MM-DD` in the configured time zone. A null side is open ("since March"). */
export const periodSchema = z.object({
  start: z.string().nullable(),
  end: z.string().nullable(),
  /** The calendar unit it was named by, which says what "the previous period" is for a to-date period. */
  unit: z.enum([...grains, 'half']).optional(),
  /** The word for it, if it is one of the company's own periods. It says what "a year earlier" is. */
  name: z.string().optional(),
});

export type Period = Readonly<z.infer<typeof periodSchema>>;

export const allTime: Period = { start: null, end: null };

/** What a period is compared with. `year_start` is as long a period at the start of its year. */
export const baselineSchema = z.union([z.enum(['previous', 'last_year', 'year_start']), periodSchema]);

export type PeriodBaseline = z.infer<typeof baselineSchema>;

/** Half-open, like a `Period`. */
export interface PeriodOccurrence {
  readonly start: string;
  readonly end: string;
  /** The year that people name it by. Left out, it is the year of its middle day. */
  readonly year?: number;
}

/** A period that the company names itself: a sale, a holiday, or the months of its fiscal calendar. */
export interface NamedPeriod {
  readonly names: readonly string[];
  /** Oldest first. */
  readonly occurrences: readonly PeriodOccurrence[];
}

export interface Calendar {
  /** `YYYY-MM-DD` in `timezone`. */
  readonly today: string;
  readonly timezone: string;
  /** 1 is Monday and 7 is Sunday. */
  readonly weekStart: number;
  /** The month in which the fiscal year starts, 1 to 12. */
  readonly fiscalYearStart: number;
  readonly namedPeriods?: readonly NamedPeriod[];
  /** The first day whose data is not complete. It is set for the metrics of one query, and is today at the latest. */
  readonly completeUntil?: string;
  /** Likewise, the day after the last row of its tables whose rows stand for a span. It may be in the future. */
  readonly rowsUntil?: string;
}
