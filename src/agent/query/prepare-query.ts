import type { ExposedStatement } from '../../access/data-exposure.js';
import { digest } from '../../base/digest.js';
import { memoize } from '../../base/memoize.js';
import { Problem } from '../../base/problem.js';
import type { GuardedSql, SqlOrigin } from '../../guard/guarded-sql.js';
import type { SemanticModel } from '../../semantic/model.js';
import type { QueryDescription } from '../../semantic/queries/describe-query.js';
import type { CompiledQuery } from '../../semantic/queries/query-compiler.js';
import { compilerFor } from '../../semantic/queries/query-compilers.js';
import { findByName, namesColumns } from '../../semantic/queries/query-fields.js';
import { type SemanticQuery, scopeOf, withScope } from '../../semantic/queries/semantic-query.js';
import { writesOverColumns } from '../../semantic/written-metrics/written-metrics.js';
import { truncateToCompleteDays } from '../../text/periods/arithmetic.js';
import { moveWrittenDates } from '../../text/periods/move-written-dates.js';
import type { Period } from '../../text/periods/period.js';
import type { Interpretation } from '../interpretation.js';
import type { QueryRun } from '../outcome.js';
import type { AgentState } from '../state.js';
import type { StepContext } from '../step-context.js';
import type { AgentQuery } from './agent-query.js';
import { turnAskerRows } from './asker-rows.js';
import { fixClock } from './fix-clock.js';
import {
  calendarForEnds,
  dependsOnEnds,
  findDataStart,
  queryEnds,
  type TimeSourceEnd,
  unevenFormulaSources,
} from './query-ends.js';
import { expectedPeriods } from './question-periods.js';

export interface PreparedQuery extends ExposedStatement {
  readonly guarded: GuardedSql;
  readonly compiled?: CompiledQuery;
}

/** Several steps of a turn prepare the same query. Its SQL can change once the end of its data, or who "me" is, is known. */
const preparedQueryCache = memoize((_: StepContext) => new Map<string, PreparedQuery>());

/** Only what runs has its clock fixed, so a stored query stays relative. */
function guardAsOf(sql: string, authorship: SqlOrigin, { reader, agent, asOf }: StepContext): GuardedSql {
  // The statement is checked as it was written first, so that a refusal quotes that.
  reader.guard(sql, authorship);
  return reader.guard(fixClock(sql, asOf, reader.dialect, agent.datasource.timezone), authorship);
}

function prepareSqlQuery(query: Extract<AgentQuery, { kind: 'sql' }>, context: StepContext): PreparedQuery {
  const authorship = queryAuthorship(query, context.reader.model);
  return { sql: query.sql, authorship, guarded: guardAsOf(query.sql, authorship, context) };
}

/** A statement that was compiled from these queries together. */
export function prepareSharedScan(sql: string, members: readonly PreparedQuery[], context: StepContext): PreparedQuery {
  const authorship = members.some((member) => member.authorship === 'free') ? 'free' : 'defined';
  return { sql, authorship, guarded: guardAsOf(sql, authorship, context) };
}

function prepareSemanticQuery(
  query: SemanticQuery,
  sources: readonly TimeSourceEnd[],
  context: StepContext,
): PreparedQuery {
  const { reader, agent, calendar } = context;
  const { model, schema, dialect } = reader;
  const compiler = compilerFor(query);
  const { period: asked, grain } = scopeOf(query);
  // A query that needs the ends cuts its own period.
  const uneven = compiler.needsDataEnds(query.query) ? [] : unevenFormulaSources(sources, asked, calendar);
  const period =
    uneven.length > 0 && (asked || grain)
      ? truncateToCompleteDays(asked ?? { start: null, end: null }, calendarForEnds(uneven, calendar))
      : asked;
  const compiled = compiler.compile(withScope(query, { period }).query, {
    model,
    schema,
    dialect,
    calendar: calendarForEnds(sources, calendar),
    dataTimezone: agent.datasource.timezone,
    askerRows: turnAskerRows(context),
    dataStart: (time) => findDataStart(sources, time),
  });
  if (compiled.hasSubtotalsByEntity && agent.config.minGroupSize) throw new Problem('sequence_needs_rows');
  const sql = compiled.fetchSql;
  const authorship = queryAuthorship(query, model);
  return { sql, authorship, guarded: guardAsOf(sql, authorship, context), compiled };
}

/**
 * The state's query, compiled and guarded. Guarded SQL is never checkpointed, so a resumed turn is checked against the
 * current grants.
 */
export function prepareQuery({ query }: Pick<Interpretation, 'query'>, context: StepContext): PreparedQuery {
  if (!query) throw new Error('The step needs a query.');
  const sources = dependsOnEnds(query, context) ? queryEnds(query, context) : [];
  const cache = preparedQueryCache(context);
  const key = JSON.stringify([query, sources.map(({ end }) => end), [...turnAskerRows(context).keys()]]);
  const prepared =
    cache.get(key) ??
    (query.kind === 'sql' ? prepareSqlQuery(query, context) : prepareSemanticQuery(query, sources, context));
  cache.set(key, prepared);
  return prepared;
}

export function buildQueryRun(state: AgentState, context: StepContext): QueryRun {
  const { sql, guarded, compiled } = prepareQuery(state.interpretation, context);
  const query = state.interpretation.query as AgentQuery;
  const misapplied = state.interpretation.findings.some(
    ({ kind }) => kind === 'period_missing' || kind === 'period_differs',
  );
  // Nothing has checked an example's SQL against the question, so it has a period only if it writes those dates.
  const isApplied = (periods: readonly Period[]): boolean =>
    query.kind !== 'sql' ||
    query.author === 'model' ||
    (query.author === 'example' && moveWrittenDates(sql, periods, periods, context.calendar.today) !== undefined);
  const expected = expectedPeriods(state, context, sql);
  const asked = misapplied || state.interpretation.widened || !isApplied(expected) ? [] : expected;
  return {
    title: state.interpretation.title ?? state.request.question,
    description: query.kind === 'sql' ? undefined : describeForAsker(query, context),
    query,
    sql: compiled?.sql ?? sql,
    periods: compiled ? (compiled.period ? [compiled.period] : []) : asked,
    tables: guarded.tables,
  };
}

/** The card names who "me" was, since others in the chat read it too. */
function describeForAsker(query: SemanticQuery, context: StepContext): QueryDescription {
  const { model } = context.reader;
  const description = { ...compilerFor(query).describe(query.query, model) };
  for (const { field, op } of scopeOf(query).filters ?? []) {
    const asker = op === 'me' && turnAskerRows(context).get(findByName(field, model.dimensions)?.name ?? '');
    if (asker && description[field]) description[field] = { ...description[field], asker: asker.values.slice(0, 5) };
  }
  return description;
}

export function queryAuthorship(query: AgentQuery, model: SemanticModel): SqlOrigin {
  // A list shows rows, which a grant for defined metrics does not give.
  if (query.kind === 'list' || (query.kind === 'metric' && writesOverColumns(query.query, model))) return 'free';
  const isDefined = query.kind === 'sql' ? query.author === 'example' : !namesColumns(scopeOf(query), model);
  return isDefined ? 'defined' : 'free';
}

/** Stored rows are shown again only to someone whose statement has this key. */
export function storedResultKey({ text }: GuardedSql, { agent }: StepContext): string {
  return digest(agent.key, text);
}

/** The same for two queries that differ only in whitespace. */
export function queryDigest(query: AgentQuery | undefined): string {
  return digest(
    query?.kind === 'sql'
      ? query.sql
          .replace(/\s+/g, ' ')
          .replace(/[ ;]+$/, '')
          .trim()
      : query?.query,
  );
}
