import { groupBy } from '../base/group-by.js';
import { throwProblem } from '../base/problem.js';
import type { Cell, Result } from '../sql/result.js';
import { addDays } from '../text/periods/days.js';
import type { NamedPeriod, PeriodOccurrence } from '../text/periods/period.js';
import { writeTableName } from './compiler/sql/syntax/identifiers.js';
import type { SchemaWithDialect } from './expression.js';
import type { PeriodDefinition, PeriodRows } from './model.js';
import { requireTable } from './schema-lookup.js';

interface PeriodRow extends PeriodOccurrence {
  readonly name: string;
}

/** Enough for a table that has a row for each day of two centuries. */
export const maxPeriodRows = 100_000;
/** Each name is a pattern that every question is searched for. */
const maxNames = 1000;

export function buildPeriodRowsSql(rows: PeriodRows, source: SchemaWithDialect): string {
  const { name, from, to, year, filter } = rows;
  const columns = [name ?? "''", from, to, year ?? 'NULL'].map((sql, index) => `(${sql}\n) AS c${index}`);
  const table = writeTableName(requireTable(source.schema, rows.table), source);
  return `SELECT DISTINCT ${columns.join(', ')} FROM ${table}${filter ? ` WHERE ${filter}` : ''}`;
}

/** A period for each name in the rows, and one for all the rows if the definition has names of its own. */
export function readPeriodRows({ key, names, rows: source }: PeriodDefinition, result: Result): NamedPeriod[] {
  const rows = result.rows.flatMap(([name, first, last, year]): PeriodRow[] => {
    if (!first || !last || (source?.name && !name?.trim())) return [];
    const [start, end] = [readDay(first, key), addDays(readDay(last, key), 1)];
    return start < end ? [{ name: name?.trim() ?? '', start, end, year: Number(year) || undefined }] : [];
  });
  const byName = [...groupBy(rows.sort(byStart), ({ name }) => name)].map(([name, own]) => ({
    names: [name],
    occurrences: source?.from === source?.to ? joinDays(own) : own,
  }));
  if (result.truncated || byName.length > maxNames) throwProblem('period_rows_invalid', { period: key });
  const all = { names, occurrences: byName.flatMap(({ occurrences }) => occurrences).sort(byStart) };
  // A name such as "3" would take every such number in a question for a period.
  return [...(names.length > 0 ? [all] : []), ...byName.filter(({ names: [name] }) => !/^\d{0,2}$/.test(name ?? ''))];
}

/** Where each row is one day, the days that follow each other are one occurrence. */
function joinDays(days: readonly PeriodOccurrence[]): PeriodOccurrence[] {
  const joined: PeriodOccurrence[] = [];
  for (const day of days) {
    const last = joined.at(-1);
    if (last && day.start <= last.end) joined[joined.length - 1] = { ...last, end: day.end };
    else joined.push(day);
  }
  return joined;
}

function readDay(cell: NonNullable<Cell>, period: string): string {
  const day = /^(\d{4})-?(\d\d)-?(\d\d)(?!\d)/.exec(cell)?.slice(1).join('-');
  return day && addDays(day, 0) === day ? day : throwProblem('period_rows_invalid', { period });
}

function byStart(a: PeriodOccurrence, b: PeriodOccurrence): number {
  return a.start.localeCompare(b.start);
}
