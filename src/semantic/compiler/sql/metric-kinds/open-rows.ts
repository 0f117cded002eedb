import { throwProblem } from '../../../../base/problem.js';
import { addDays, daysBetween } from '../../../../text/periods/days.js';
import type { Grain } from '../../../../text/periods/period.js';
import type { MetricPart, TimeColumn, TimeRule } from '../../../model.js';
import { closingDay, daysToClosing, splitIntoBuckets } from '../../counted-days.js';
import type { MetricRowSet } from '../../row-sets.js';
import type { JoinBuilder, SqlWriteContext } from '../join-builder.js';
import { asSubquery, lineBreakMarker } from '../syntax/select.js';
import { periodConditions, type ScopedTimeColumn, timeIsSetConditions, writeDay, writeTimeBucket } from '../time.js';

/** The rows that are open on a closing day. With a grain, a row appears once for each bucket that it is open in. */
export interface OpenRows {
  readonly conditions: readonly string[];
  /** The first day of the row's bucket. */
  readonly bucket?: string;
  readonly closingDay: string;
  /** Set if a row appears once for each day that it is open on: the number of days in its bucket. */
  readonly dayCount?: string;
}

/** The buckets are written out in the statement, whose length is limited. */
const maxBuckets = 370;

export function selectOpenRows(
  part: MetricPart,
  { from, until, includesEnd, eachDay }: { readonly from: TimeColumn } & Extract<TimeRule, { kind: 'open' }>,
  { rowSet, grain }: { readonly rowSet: MetricRowSet; readonly grain?: Grain },
  scope: JoinBuilder,
  writeContext: SqlWriteContext,
): OpenRows {
  if ((rowSet.period?.start ?? '') > writeContext.calendar.today) throwProblem('period_not_begun');
  const scoped = (time: TimeColumn, start: string | null, end: string | null): ScopedTimeColumn => ({
    time,
    sql: scope.columnWriter([])(time),
    period: { start, end },
    firstMonth: 1,
  });
  const last = closingDay(rowSet, writeContext);
  const end = addDays(last, 1);
  const started = periodConditions(scoped(from, null, end), writeContext);
  /** A row that outlasts the last closing day outlasts them all, so a far-off date for "never" is not converted. */
  const notEnded = (outlastsBucket?: (until: TimeColumn) => string): string[] => {
    if (!until) return [];
    const ended = scoped(until, includesEnd ? last : end, null);
    const ways = [
      `${ended.sql} IS NULL`,
      ...timeIsSetConditions(until, ended.sql, writeContext).map((isSet) => `NOT (${isSet})`),
      periodConditions(ended, writeContext).join(' AND '),
      ...(outlastsBucket ? [outlastsBucket(until)] : []),
    ];
    return [`(${ways.join(' OR ')})`];
  };
  if (!grain && !eachDay) return { conditions: [...started, ...notEnded()], closingDay: writeDay(last, writeContext) };

  const days = daysToClosing(part, rowSet, writeContext);
  const groups = grain ? splitIntoBuckets(days, grain, rowSet, writeContext) : [{ ...days, bucket: days.start }];
  const buckets = groups.flatMap((group) =>
    (eachDay ? splitIntoBuckets(group, 'day', rowSet, writeContext) : [group]).map(({ end }) => ({ end, group })),
  );
  if (buckets.length === 0) throwProblem('period_not_begun');
  if (buckets.length > maxBuckets) throwProblem('too_many_closing_days', { metric: part.name, max: maxBuckets });
  const dayNames = grain === 'day' ? ['last_day'] : ['last_day', 'first_day'];
  const names = [...dayNames, ...(eachDay ? ['day_count'] : [])];
  const rows = buckets.map(({ group, end }, row) => {
    const cells = [
      ...[addDays(end, -1), group.bucket].slice(0, dayNames.length).map((day) => writeDay(day, writeContext)),
      daysBetween(group.start, group.end),
    ];
    return `SELECT ${names.map((name, index) => (row === 0 ? `${cells[index]} AS ${name}` : cells[index])).join(', ')}`;
  });
  const alias = scope.joinSubquery(asSubquery(rows.join(`${lineBreakMarker}UNION ALL `)), 'buckets', []);
  const dayOf = (time: TimeColumn): string => writeTimeBucket(scoped(time, days.start, end), 'day', writeContext);
  return {
    conditions: [
      ...started,
      `${dayOf(from)} <= ${alias}.last_day`,
      ...notEnded((time) => `${dayOf(time)} ${includesEnd ? '>=' : '>'} ${alias}.last_day`),
    ],
    bucket: `${alias}.${dayNames.at(-1)}`,
    dayCount: eachDay && `${alias}.day_count`,
    closingDay: `${alias}.last_day`,
  };
}
