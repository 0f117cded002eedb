import type { Grain } from '../../../../text/periods/period.js';
import { holdsDates } from '../../../time-storage.js';
import { writeTuple } from '../conditions.js';
import { type JoinBuilder, type SqlWriteContext, selectFrom } from '../join-builder.js';
import { asSubquery, writeSelect } from '../syntax/select.js';
import { periodConditions, type ScopedTimeColumn, writeTimeBucket } from '../time.js';

interface SnapshotSource {
  readonly table: string;
  readonly snapshotOf?: readonly string[];
  readonly timeIn: (scope: JoinBuilder) => ScopedTimeColumn;
  readonly grain?: Grain;
  readonly eachDay?: boolean;
}

/**
 * Keeps the rows of the last day with data in each bucket. That day comes from the whole table, ignoring the query's
 * filters, so that groups add up to the total and sold-out items are not counted from an older day.
 */
export function lastSnapshotConditions(
  { table, snapshotOf, timeIn, grain, eachDay }: SnapshotSource,
  scope: JoinBuilder,
  writeContext: SqlWriteContext,
): string[] {
  const { time, sql } = timeIn(scope);
  const holdsDays = holdsDates(time);
  const daySql = (each: JoinBuilder): string =>
    holdsDays ? timeIn(each).sql : writeTimeBucket(timeIn(each), 'day', writeContext);
  const latest = (write: (inner: JoinBuilder) => { columns: string[]; groupBy: string[] }): string =>
    asSubquery(
      writeSelect(
        selectFrom(table, writeContext, (inner) => ({
          ...write(inner),
          where: periodConditions(timeIn(inner), writeContext),
        })),
      ),
    );

  const conditions: string[] = [];
  if (grain !== 'day' && !eachDay) {
    const days = latest((inner) => ({
      columns: [`MAX(${daySql(inner)})`],
      groupBy: grain ? [writeTimeBucket(timeIn(inner), grain, writeContext)] : [],
    }));
    conditions.push(`${daySql(scope)} ${grain ? 'IN' : '='} ${days}`);
  }
  const entityKey = holdsDays ? undefined : snapshotOf;
  if (entityKey) {
    const keyColumnsSql = (each: JoinBuilder): string[] =>
      entityKey.map((column) => each.columnWriter([])({ table, column }));
    const latestSnapshots = latest((inner) => ({
      columns: [...keyColumnsSql(inner), `MAX(${timeIn(inner).sql})`],
      groupBy: [...keyColumnsSql(inner), daySql(inner)],
    }));
    conditions.push(`${writeTuple([...keyColumnsSql(scope), sql])} IN ${latestSnapshots}`);
  }
  return conditions;
}

/** How many days of a row's bucket have a snapshot. They are those of the whole table, so that groups add up. */
export function writeSnapshotDays(
  { table, timeIn, grain }: SnapshotSource,
  scope: JoinBuilder,
  writeContext: SqlWriteContext,
): string {
  const bucketIn = (each: JoinBuilder, unit: Grain): string => writeTimeBucket(timeIn(each), unit, writeContext);
  const days = selectFrom(table, writeContext, (inner) => ({
    columns: [
      ...(grain ? [`${bucketIn(inner, grain)} AS first_day`] : []),
      `COUNT(DISTINCT ${bucketIn(inner, 'day')}) AS day_count`,
    ],
    where: periodConditions(timeIn(inner), writeContext),
    groupBy: grain ? ['1'] : [],
  }));
  const on = grain ? [[bucketIn(scope, grain), 'first_day'] as const] : [];
  return `${scope.joinSubquery(asSubquery(writeSelect(days)), 'snapshot_days', on)}.day_count`;
}
