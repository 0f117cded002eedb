import type { ExposedStatement } from '../../access/data-exposure.js';
import { digest } from '../../base/digest.js';
import { memoize } from '../../base/memoize.js';
import type { GuardedSql, SqlOrigin } from '../../guard/guarded-sql.js';
import { type CompiledMetricQuery, compileMetricQuery } from '../../semantic/compiler/compile.js';
import { describeQuery } from '../../semantic/describe-query.js';
import type { Interpretation } from '../interpretation.js';
import type { QueryRun } from '../outcome.js';
import type { AgentState } from '../state.js';
import type { StepContext } from '../step-context.js';
import type { AgentQuery } from './agent-query.js';
import { expectedPeriods } from './question-periods.js';

export interface PreparedQuery extends ExposedStatement {
  readonly guarded: GuardedSql;
  readonly compiled?: CompiledMetricQuery;
}

const preparedQueryCache = memoize(({ reader, calendar, agent }: StepContext) =>
  memoize((query: AgentQuery): PreparedQuery => {
    if (query.kind === 'sql') {
      const authorship = queryAuthorship(query);
      return { sql: query.sql, authorship, guarded: reader.guard(query.sql, authorship) };
    }
    const { model, schema, dialect } = reader;
    const compiled = compileMetricQuery(query.query, {
      model,
      schema,
      dialect,
      calendar,
      dataTimezone: agent.datasource.timezone,
    });
    const sql = compiled.fetchSql;
    return { sql, authorship: 'defined', guarded: reader.guard(sql, 'defined'), compiled };
  }),
);

/**
 * The state's query, compiled and guarded. Guarded SQL is never checkpointed, so a resumed turn is checked against the
 * current grants.
 */
export function prepareQuery({ query }: Pick<Interpretation, 'query'>, context: StepContext): PreparedQuery {
  if (!query) throw new Error('The step needs a query.');
  return preparedQueryCache(context)(query);
}

export function buildQueryRun(state: AgentState, context: StepContext): QueryRun {
  const { sql, guarded, compiled } = prepareQuery(state.interpretation, context);
  const query = state.interpretation.query as AgentQuery;
  const misapplied = state.interpretation.findings.some(
    ({ kind }) => kind === 'period_missing' || kind === 'period_differs',
  );
  const asked =
    misapplied || state.interpretation.widened || (query.kind === 'sql' && query.author !== 'model')
      ? []
      : expectedPeriods(state, context, sql);
  return {
    title: state.interpretation.title ?? state.request.question,
    description: query.kind === 'metric' ? describeQuery(query.query, context.reader.model) : undefined,
    query,
    sql: compiled?.sql ?? sql,
    periods: compiled ? (compiled.period ? [compiled.period] : []) : asked,
    tables: guarded.tables,
  };
}

export function queryAuthorship(query: AgentQuery): SqlOrigin {
  return query.kind === 'metric' || query.author === 'example' ? 'defined' : 'free';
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
