import type { Grain, Period } from '../../../text/periods/period.js';
import { type ColumnWriter, parseModelExpression, writeCondition } from '../../expression.js';
import type { Dimension, RelativeRule, TimeColumn, TimeRule } from '../../model.js';
import { type JoinBuilder, type SqlWriteContext, selectFrom } from './join-builder.js';
import { asSubquery, writeSelect } from './syntax/select.js';
import { timeIsSetConditions, writeDay, writeTimeBucket } from './time.js';

/** The days that a counted row's age, and whether it is new, are judged by. */
interface ReferenceDays {
  readonly period: Period | null;
  /** The day on which the row is counted. */
  closing(): string;
  /** Whoever has a row before one of these days is returning. */
  starts(): readonly string[];
}

interface CountedRows {
  readonly period: Period | null;
  readonly grain?: Grain;
  /** Set for rows that are open on a day. */
  readonly closingDay?: string;
  writeBucket(grain: Grain): string;
}

/** With no period and no grain, and in a daily average, someone is new on their first day. */
export function referenceDays(
  { kind }: TimeRule,
  { period, grain, closingDay, writeBucket }: CountedRows,
  context: SqlWriteContext,
): ReferenceDays {
  return {
    period,
    closing: () => closingDay ?? (kind === 'last' ? writeBucket('day') : writeDay(context.calendar.today, context)),
    starts() {
      const starts = [grain && writeBucket(grain), period?.start && writeDay(period.start, context)].flatMap(
        (day) => day || [],
      );
      return kind === 'average' || starts.length === 0 ? [writeBucket('day')] : starts;
    },
  };
}

/** A dimension whose value depends on the period, as an operand. */
export function writeRelativeDimension(
  { table, filter }: Dimension,
  rule: RelativeRule,
  days: ReferenceDays,
  { scope, writeColumn }: { readonly scope: JoinBuilder; readonly writeColumn: ColumnWriter },
  writeContext: SqlWriteContext,
): string {
  const dayOf = (time: TimeColumn, sql: string): string =>
    writeTimeBucket(
      { time, sql, period: { start: null, end: days.period?.end ?? null }, firstMonth: 1 },
      'day',
      writeContext,
    );
  if (rule.kind === 'age')
    return writeContext.dialect.time.daysBetween(dayOf(rule.time, writeColumn(rule.time)), days.closing());

  const firsts = selectFrom(table, writeContext, (inner) => {
    const write = inner.columnWriter([]);
    const passes = filter ? [writeCondition(parseModelExpression(filter, table, writeContext), write)] : [];
    return {
      columns: [`${write(rule.who)} AS first_who`, `MIN(${write(rule.time)}) AS first_time`],
      where: [...timeIsSetConditions(rule.time, write(rule.time), writeContext), ...passes],
      groupBy: [write(rule.who)],
    };
  });
  const who = writeColumn(rule.who);
  const alias = scope.joinSubquery(asSubquery(writeSelect(firsts)), 'first_rows', [[who, 'first_who']]);
  const isEarlier = days.starts().map((start) => `${dayOf(rule.time, `${alias}.first_time`)} < ${start}`);
  return `(CASE WHEN ${isEarlier.join(' OR ')} THEN 'returning' WHEN ${who} IS NOT NULL THEN 'new' END)`;
}
