import { addAbortListener } from 'node:events';
import { groupBy } from '../../base/group-by.js';
import { memoize } from '../../base/memoize.js';
import { ignoreProblem } from '../../base/problem.js';
import type { DataEndRequest, KeptDataEnd } from '../../catalog/data-ends/data-ends.js';
import { resolveSelectBlocks } from '../../checks/sql-analysis/select-blocks.js';
import { findDeclaredTimeColumn, findTimePredicates } from '../../checks/time/time-predicates.js';
import type { TimeColumn } from '../../semantic/model.js';
import type { QueryTimeSource } from '../../semantic/queries/query-compiler.js';
import { compilerFor } from '../../semantic/queries/query-compilers.js';
import { endsWithinRow, rowSpanOf } from '../../semantic/row-spans.js';
import { parseSqlQuery } from '../../sql/parser/parse.js';
import type { Calendar, Period } from '../../text/periods/period.js';
import type { StepContext } from '../step-context.js';
import type { AgentQuery } from './agent-query.js';

type EndContext = Pick<StepContext, 'agent' | 'reader' | 'calendar'>;

/** A time column that a query depends on. */
export interface TimeSource extends QueryTimeSource {
  /** The semantic model does not name it, so it is looked at under the asker's row rules. */
  readonly undeclared?: boolean;
  /** The day before which SQL stops counting by it. */
  readonly until?: string | null;
}

export interface TimeSourceEnd extends TimeSource {
  readonly end: KeptDataEnd | undefined;
}

/** A turn keeps the ends that it first found, so that its SQL and its notes agree. */
const turnEnds = memoize((_: EndContext) => new Map<string, KeptDataEnd | undefined>());

/** Makes sure that `queryEnds` is up to date for this query. */
export async function loadQueryEnds(
  query: AgentQuery,
  context: EndContext & Pick<StepContext, 'signal'>,
  fresh?: boolean,
): Promise<void> {
  const ends = turnEnds(context);
  const loading = Promise.all(
    timeSources(query, context).map(async (source) => {
      if (ends.has(endId(source))) return;
      const end = await context.agent.dataEnds.find(source.time, { ...endRequest(source, context), fresh });
      if (!ends.has(endId(source))) ends.set(endId(source), end);
    }),
  );
  // Other turns may wait for the same reading, so a turn that stops only leaves it.
  await new Promise((resolve, reject) => {
    const listener = addAbortListener(context.signal, () => reject(context.signal.reason));
    loading.then(resolve, reject).finally(() => listener[Symbol.dispose]());
  });
}

/** Whether the days that the query counts depend on where the data ends. */
export function dependsOnEnds(query: AgentQuery, context: EndContext): boolean {
  if (query.kind === 'sql') return false;
  const sources = timeSources(query, context);
  return (
    compilerFor(query).needsDataEnds(query.query) ||
    sources.some(({ needsStart }) => needsStart) ||
    formulaSources(sources).length > 0
  );
}

/**
 * The parts of the formulas whose tables end on different days. Only the days that all of them have can be counted. A
 * prorated row has every day, so it is uneven with any daily table.
 */
export function unevenFormulaSources(
  sources: readonly TimeSourceEnd[],
  period: Period | undefined,
  calendar: Calendar,
): TimeSourceEnd[] {
  const isProrated = (parts: readonly TimeSource[]): boolean =>
    parts.some(({ time }) => !rowSpanOf(time)) && parts.some(({ time }) => endsWithinRow(period?.end, time, calendar));
  const reach = ({ end }: TimeSourceEnd): string[] =>
    end && !end.quiet ? [`${end.completeUntil} ${end.lastDay}`] : [];
  return formulaSources(sources)
    .filter((parts) => new Set(parts.flatMap(reach)).size > 1 || isProrated(parts))
    .flat();
}

function formulaSources<Source extends TimeSource>(sources: readonly Source[]): Source[][] {
  return [...groupBy(sources, ({ metric }) => metric).values()].filter(
    (parts) => parts[0]?.metric && new Set(parts.map(sourceId)).size > 1,
  );
}

export function queryEnds(query: AgentQuery, context: EndContext): TimeSourceEnd[] {
  const ends = turnEnds(context);
  return timeSources(query, context).map((source) => {
    if (ends.has(endId(source))) return { ...source, end: ends.get(endId(source)) };
    const known = context.agent.dataEnds.peek(source.time, endRequest(source, context));
    return { ...source, end: known?.outdated ? undefined : known };
  });
}

/** The calendar whose complete days are those of all the sources. An end that is not known leaves out only today. */
export function calendarForEnds(sources: readonly TimeSourceEnd[], calendar: Calendar): Calendar {
  const [completeUntil = calendar.today] = sources.flatMap(({ end }) => end?.completeUntil ?? []).sort();
  const [rowsUntil] = sources.flatMap(({ end }) => end?.rowsUntil ?? []).sort();
  return { ...calendar, completeUntil, rowsUntil };
}

export function findDataStart(sources: readonly TimeSourceEnd[], time: TimeColumn): string | undefined {
  return sources.find((source) => source.needsStart && sourceId(source) === sourceId({ time }))?.end?.firstDay;
}

/** The part of a period that SQL counts: all of it, unless it stops with the last complete day, as a model is told to. */
export function sqlCountedPeriod(period: Period, sources: readonly TimeSourceEnd[], calendar: Calendar): Period {
  const end = sources
    .flatMap(({ until }) => until ?? [])
    .sort()
    .at(-1);
  const isCut = end && end === calendarForEnds(sources, calendar).completeUntil;
  return isCut && end > (period.start ?? '') && end < (period.end ?? '9') ? { ...period, end } : period;
}

/** Most steps of a turn ask about the same query. */
const turnSources = memoize((context: EndContext) => memoize((query: AgentQuery) => findTimeSources(query, context)));

function timeSources(query: AgentQuery, context: EndContext): readonly TimeSource[] {
  return turnSources(context)(query);
}

/** A query that is not valid has none. Compiling it reports why. */
function findTimeSources(query: AgentQuery, { reader }: EndContext): TimeSource[] {
  const { model, schema, dialect } = reader;
  const ofSql = (sql: string): TimeSource[] =>
    resolveSelectBlocks(parseSqlQuery(sql, dialect.grammar), { dialect, schema })
      .flatMap((block) => findTimePredicates(block, model))
      .map(({ table, column, days }) => {
        const declared = findDeclaredTimeColumn(table, column, model);
        const storage = column.type === 'datetime' ? 'datetime' : column.type === 'date' ? 'date' : 'text';
        return {
          time: declared ?? { table: table.name, column: column.name, storage },
          undeclared: !declared,
          until: days?.end,
        };
      });
  const sources: TimeSource[] =
    ignoreProblem(() =>
      query.kind === 'sql' ? ofSql(query.sql) : compilerFor(query).timeSources(query.query, model),
    ) ?? [];
  // Other dates in a filter, such as a birthday, say nothing of loads.
  const declared = sources.filter(({ undeclared }) => !undeclared);
  return declared.length > 0 ? declared : sources.filter((each) => sourceId(each) === sourceId(sources[0] ?? each));
}

function endRequest({ undeclared, needsStart }: TimeSource, { calendar, reader }: EndContext): DataEndRequest {
  return { calendar, needsStart, access: undeclared ? reader : undefined };
}

function sourceId({ time }: TimeSource): string {
  return JSON.stringify([time.table, time.column]);
}

function endId(source: TimeSource): string {
  return `${sourceId(source)} ${source.needsStart === true}`;
}
