import type { Grain } from '../../time/period.js';
import { tuple } from './conditions.js';
import { type Scope, selectFrom, type Writing } from './scope.js';
import { bracketed, writeSelect } from './select.js';
import { bucketOf, type Timed, withinPeriod } from './time.js';

interface Snapshots {
  readonly table: string;
  readonly snapshotOf?: readonly string[];
  readonly timeIn: (scope: Scope) => Timed;
  readonly grain?: Grain;
}

/**
 * Keeps the rows of each bucket's last day with any. That day is the whole table's, whatever the query filters, so
 * that groups add up to the total and what has run out is not counted from an older day.
 */
export function lastSnapshot(
  { table, snapshotOf, timeIn, grain }: Snapshots,
  scope: Scope,
  writing: Writing,
): string[] {
  const { time, sql } = timeIn(scope);
  const holdsDays = time.storage === 'date' || time.storage === 'yyyymmdd';
  const dayIn = (each: Scope): string => (holdsDays ? timeIn(each).sql : bucketOf(timeIn(each), 'day', writing));
  const latest = (write: (inner: Scope) => { columns: string[]; groupBy: string[] }): string =>
    bracketed(
      writeSelect(
        selectFrom(table, writing, (inner) => ({ ...write(inner), where: withinPeriod(timeIn(inner), writing) })),
      ),
    );

  const conditions: string[] = [];
  if (grain !== 'day') {
    const days = latest((inner) => ({
      columns: [`MAX(${dayIn(inner)})`],
      groupBy: grain ? [bucketOf(timeIn(inner), grain, writing)] : [],
    }));
    conditions.push(`${dayIn(scope)} ${grain ? 'IN' : '='} ${days}`);
  }
  const subject = holdsDays ? undefined : snapshotOf;
  if (subject) {
    const keysIn = (each: Scope): string[] => subject.map((column) => each.at([])({ table, column }));
    const readings = latest((inner) => ({
      columns: [...keysIn(inner), `MAX(${timeIn(inner).sql})`],
      groupBy: [...keysIn(inner), dayIn(inner)],
    }));
    conditions.push(`${tuple([...keysIn(scope), sql])} IN ${readings}`);
  }
  return conditions;
}
