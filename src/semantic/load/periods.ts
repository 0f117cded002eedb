import { throwProblem } from '../../base/problem.js';
import { addDays, parseIsoDay, toIsoDay } from '../../text/periods/days.js';
import type { PeriodOccurrence } from '../../text/periods/period.js';
import { referencedColumns } from '../expression.js';
import { parseRowExpression } from '../metrics/aggregate.js';
import type { PeriodDefinition } from '../model.js';
import { requireTable } from '../schema-lookup.js';
import { collectMistakes, type ModelLoadContext } from './load-context.js';
import { namesOrKey } from './metric-heading.js';
import type { ModelFile, PeriodEntry } from './model-file.js';

/** The years for which a period that has the same dates each year is known. */
const years = Array.from({ length: 110 }, (_, index) => 1990 + index);

export function readPeriods(file: ModelFile, loadContext: ModelLoadContext): PeriodDefinition[] {
  return Object.entries(file.periods).flatMap(
    ([key, entry]) => collectMistakes(loadContext, ['periods', key], () => readPeriod(key, entry, loadContext)) ?? [],
  );
}

function readPeriod(key: string, entry: PeriodEntry, loadContext: ModelLoadContext): PeriodDefinition {
  const { from, to = from, dates } = entry;
  if (entry.table) {
    const table = requireTable(loadContext.schema, entry.table).name;
    const { name, year, filter, names } = entry;
    if (!from || !to || !(name || names.length > 0) || Object.keys(dates).length > 0)
      throwProblem('period_table_incomplete');
    for (const sql of [name, from, to, year, filter].filter((each) => each !== undefined))
      for (const ref of referencedColumns(parseRowExpression(sql, table, loadContext)))
        if (ref.table !== table) throwProblem('table_filter_uses_other_table', { table: ref.table });
    return { key, names, occurrences: [], rows: { table, name, from, to, year, filter } };
  }
  if (entry.name || entry.year || entry.filter) throwProblem('period_table_incomplete');
  const listed = Object.entries(dates).map(([year, [first = '', last = first, more]]) =>
    /^\d{4}$/.test(year) && !more
      ? { ...readDates(first, last, Number(year)), year: Number(year) }
      : throwProblem('period_dates_invalid'),
  );
  const isOnce = /^\d{4}/.test(from ?? '');
  const regular = from && to ? (isOnce ? [0] : years).map((year) => ({ ...readDates(from, to, year), of: year })) : [];
  const occurrences = [
    ...listed,
    ...regular.filter(({ of }) => !Object.hasOwn(dates, of)).map(({ start, end }) => ({ start, end })),
  ].sort((a, b) => a.start.localeCompare(b.start));
  if (occurrences.length === 0) throwProblem('period_dates_invalid');
  return { key, names: namesOrKey(entry.names, key), occurrences };
}

/** Both days are included. Without years, a last day before the first is in the next year. */
function readDates(first: string, last: string, year: number): PeriodOccurrence {
  const start = readDay(first, year);
  const startYear = parseIsoDay(start).year;
  const lastDay = readDay(last, readDay(last, startYear) < start ? startYear + 1 : startYear);
  return lastDay < start ? throwProblem('period_dates_invalid') : { start, end: addDays(lastDay, 1) };
}

/** In a year that has no 29 February, `02-29` is the 28th. */
function readDay(text: string, defaultYear: number): string {
  const [, written, month = '', date = ''] = /^(?:(\d{4})-)?(\d\d)-(\d\d)$/.exec(text) ?? [];
  const dayIn = (year: number): string => toIsoDay(year, Number(month), Number(date));
  if (!month || !dayIn(Number(written ?? 2000)).endsWith(`-${month}-${date}`)) throwProblem('period_dates_invalid');
  const day = dayIn(Number(written ?? defaultYear));
  return day.endsWith(`-${date}`) ? day : addDays(day, -1);
}
