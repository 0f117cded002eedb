import { Temporal } from 'temporal-polyfill';
import type { Access } from '../../access/access.js';
import { memoize } from '../../base/memoize.js';
import { ignoreProblem } from '../../base/problem.js';
import { qualifiedTableName } from '../../sql/names.js';
import type { Table } from '../../sql/schema.js';
import { findPeriods } from '../../text/periods/find-periods.js';
import type { Calendar } from '../../text/periods/period.js';
import type { AgentState } from '../state.js';
import type { StepContext } from '../step-context.js';

const weekdays = ['Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday', 'Sunday'];

const maxNamedPeriods = 12;

const hasRowRules = memoize((access: Access) => {
  const known = new Map<string, boolean>();
  return (table: Table): boolean => {
    const sql = `SELECT count(*) FROM ${qualifiedTableName(table, access.dialect)}`;
    if (!known.has(sql)) known.set(sql, !!ignoreProblem(() => access.guard(sql, 'defined').limitedTables.length));
    return known.get(sql) === true;
  };
});

/** For a question that means one without using its name. One that is named is resolved with the question. */
function listNamedPeriods(calendar: Calendar): object[] {
  return (calendar.namedPeriods ?? []).slice(0, maxNamedPeriods).flatMap(({ names: [name = ''] }) => {
    const period = findPeriods(name, calendar).periods[0]?.period;
    return period ? [{ name, start: period.start, end: period.end }] : [];
  });
}

/** The template's variables for when and by whom a question is asked. A row rule is not quoted: it may name hidden columns. */
export function describeSituation(
  { request }: AgentState,
  tables: readonly Table[],
  { agent, reader, identity, calendar }: Pick<StepContext, 'agent' | 'reader' | 'identity' | 'calendar'>,
): object {
  const now = Temporal.Instant.fromEpochMilliseconds(Math.floor(request.asOf)).toZonedDateTimeISO(calendar.timezone);
  return {
    today: calendar.today,
    weekday: weekdays[now.dayOfWeek - 1],
    time: now.toPlainTime().toString({ smallestUnit: 'minute' }),
    timezone: calendar.timezone,
    dataTimezone: agent.datasource.timezone,
    weekStart: weekdays[calendar.weekStart - 1],
    fiscalYearStart: calendar.fiscalYearStart,
    namedPeriods: listNamedPeriods(calendar),
    asker: (identity.name ?? identity.email)?.slice(0, 100),
    limitedTables: tables.filter(hasRowRules(reader)).map(({ name }) => name),
  };
}
