import type { Authorship } from '../access/access.js';
import type { Statement } from '../access/audience.js';
import { digest } from '../digest.js';
import type { GuardedSql } from '../guard/guarded-sql.js';
import { memoize } from '../memoize.js';
import { type Compiled, compile } from '../semantic/compile.js';
import { describeQuery } from '../semantic/direct/describe-query.js';
import { askedPeriods } from './asked-periods.js';
import type { Context } from './context.js';
import type { Query, Work } from './outcome.js';
import type { State } from './state.js';

export interface Prepared extends Statement {
  readonly guarded: GuardedSql;
  readonly compiled?: Compiled;
}

const preparedIn = memoize(({ reader, calendar, agent }: Context) =>
  memoize((query: Query): Prepared => {
    if (query.kind === 'sql') {
      const authorship = authorshipOf(query);
      return { sql: query.sql, authorship, guarded: reader.guard(query.sql, authorship) };
    }
    const { model, schema, dialect } = reader;
    const compiled = compile(query.query, {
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

/** The state's query, compiled and guarded. Guarded SQL is never checkpointed, so a resumed turn meets today's grants. */
export function prepare({ query }: Pick<State, 'query'>, context: Context): Prepared {
  if (!query) throw new Error('The step needs a query.');
  return preparedIn(context)(query);
}

export function workOf(state: State, context: Context): Work {
  const { sql, guarded, compiled } = prepare(state, context);
  const query = state.query as Query;
  const misapplied = state.findings.some(({ kind }) => kind === 'period_missing' || kind === 'period_differs');
  const asked =
    misapplied || state.widened || (query.kind === 'sql' && query.author !== 'model')
      ? []
      : askedPeriods(state, context, sql);
  return {
    title: state.title ?? state.question,
    description: query.kind === 'metric' ? describeQuery(query.query, context.reader.model) : undefined,
    query,
    sql: compiled?.sql ?? sql,
    periods: compiled ? (compiled.period ? [compiled.period] : []) : asked,
    tables: guarded.tables,
  };
}

export function authorshipOf(query: Query): Authorship {
  return query.kind === 'metric' || query.author === 'example' ? 'defined' : 'free';
}

/** Kept rows are shown again only to someone whose statement has this key. */
export function rowsKey({ text }: GuardedSql, { agent }: Context): string {
  return digest(agent.key, text);
}

/** The same for two queries that differ only in layout. */
export function keyOf(query: Query | undefined): string {
  return digest(
    query?.kind === 'sql'
      ? query.sql
          .replace(/\s+/g, ' ')
          .replace(/[ ;]+$/, '')
          .trim()
      : query?.query,
  );
}
