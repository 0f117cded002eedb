import type { Grain } from '../../time/period.js';
import { tableNamed } from '../lookup.js';
import type { TimeColumn } from '../model.js';
import { tuple } from './conditions.js';
import { keyOf } from './measure.js';
import { type Scope, selectFrom, type Writing } from './scope.js';
import { bracketed, writeSelect } from './select.js';
import { bucketOf, type Timed, withinPeriod } from './time.js';

export interface Snapshots {
  readonly table: string;
  readonly timeIn: (scope: Scope) => Timed;
  readonly grain?: Grain;
}

/**
 * Keeps the rows of each bucket's last day with any. That day is the whole table's, whatever the query filters, so
 * that groups add up to the total and what has run out is not counted from an older day.
 */
export function lastSnapshot({ table, timeIn, grain }: Snapshots, scope: Scope, writing: Writing): string[] {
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
  const subject = holdsDays ? undefined : subjectOf(table, time, writing);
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

/** What each row is a snapshot of, if a key says so. It may have several a day, of which the last counts. */
function subjectOf(table: string, time: TimeColumn, writing: Writing): string[] | undefined {
  if (time.table !== table) return undefined;
  const keys = [keyOf(table, writing), ...tableNamed(writing.schema, table).uniqueKeys];
  return keys.find((key) => key.includes(time.column))?.filter((column) => column !== time.column);
}
