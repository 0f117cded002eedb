import { parseQuery } from '../../guard/parse.js';
import { unlessRefused } from '../../problem.js';
import { compile } from '../../semantic/compile.js';
import type { MetricQuery } from '../../semantic/metric-query.js';
import type { Calendar } from '../../time/period.js';
import type { Result } from '../result.js';
import { conditionsOf, holds, textOf, without } from './conditions.js';
import type { Finding } from './finding.js';
import { type Prober, probe } from './probe.js';
import { scopesOf } from './scopes.js';
import { timeTestsIn } from './time-tests.js';

export interface ProbeContext extends Prober {
  readonly calendar: Calendar;
  readonly dataTimezone: string;
}

/** What emptied a result, and the same question without it, which has rows. */
interface Emptied<Widened> {
  readonly finding: Finding;
  readonly widened: Widened;
}

const mostProbes = 5;

const byPeriod: Finding = {
  kind: 'emptied_by_period',
  certain: true,
  repair: 'No rows fall in the period, though there are some outside it.',
};

/** No rows, or the one row of NULLs and zeros that an aggregate makes of none. */
export function isEmpty({ rows }: Result): boolean {
  return rows.length <= 1 && rows.every((row) => row.every((cell) => cell === null || /^-?0(\.0*)?$/.test(cell)));
}

/** For an empty result: the one filter, or the period, without which it has rows. Nothing, if no single one is to blame. */
export function explainEmpty(sql: string, context: ProbeContext): Promise<Emptied<string> | undefined>;
export function explainEmpty(query: MetricQuery, context: ProbeContext): Promise<Emptied<MetricQuery> | undefined>;
export async function explainEmpty(
  asked: string | MetricQuery,
  context: ProbeContext,
): Promise<Emptied<string | MetricQuery> | undefined> {
  const suspects = typeof asked === 'string' ? sqlSuspects(asked, context) : querySuspects(asked, context);
  const results = await Promise.all(
    suspects.slice(0, mostProbes).map(({ widened }) => {
      if (typeof widened === 'string') return probe(widened, 'free', context);
      const sql = sqlOf(widened, context);
      return sql === undefined ? undefined : probe(sql, 'defined', context);
    }),
  );
  return suspects[results.findIndex((result) => result && !isEmpty(result))];
}

/** A threshold is tried first, then the period: either way the question keeps its subject. */
function querySuspects(query: MetricQuery, { reader: { model } }: ProbeContext): Emptied<MetricQuery>[] {
  const filters = (query.filters ?? []).map((filter) => {
    const named = [...model.metrics, ...model.dimensions].find(({ name }) => name === filter.field);
    const others = query.filters?.filter((other) => other !== filter);
    return {
      finding: byFilter(filter.field, named?.names),
      widened: { ...query, filters: others?.length ? others : undefined },
      onMetric: named !== undefined && 'kind' in named,
    };
  });
  const timeless = { ...query, period: undefined, compare: query.grain && query.compare };
  const pick = (onMetric: boolean): Emptied<MetricQuery>[] =>
    filters.filter((each) => each.onMetric === onMetric).map(({ finding, widened }) => ({ finding, widened }));
  return [...pick(true), ...(query.period ? [{ finding: byPeriod, widened: timeless }] : []), ...pick(false).reverse()];
}

function sqlSuspects(sql: string, { reader }: ProbeContext): Emptied<string>[] {
  const parsed = parseQuery(sql, reader.dialect.grammar);
  const scopes = scopesOf(parsed.query, reader.schema).reverse();
  const all = scopes.flatMap((scope) => conditionsOf(scope, parsed));
  // A condition with no constant joins two tables, and dropping it would multiply them.
  const filters = all.filter(({ from, to }) =>
    parsed.tokens
      .slice(from, to)
      .some(({ kind, text }) => kind === 'string' || kind === 'number' || /^(null|true|false|")/i.test(text)),
  );
  const tests = scopes.flatMap((scope) => timeTestsIn(scope, reader.model));
  const timed = filters.filter((condition) =>
    tests.some(
      ({ node }) => holds(condition, node) && !all.some((inner) => inner.from > condition.from && holds(inner, node)),
    ),
  );
  const [having, where] = [true, false].map((wanted) =>
    filters
      .filter(
        (condition) =>
          !timed.includes(condition) && /^having$/i.test(parsed.tokens[condition.clause]?.text ?? '') === wanted,
      )
      .map((condition) => ({
        finding: byFilter(textOf(condition, parsed)),
        widened: without([condition], all, parsed),
      })),
  );
  const period = timed.length > 0 ? [{ finding: byPeriod, widened: without(timed, all, parsed) }] : [];
  return [...(having ?? []), ...period, ...(where ?? [])];
}

function byFilter(filter: string, names?: readonly string[]): Finding {
  const repair = `No rows pass the filter ${filter}, though there are some without it.`;
  return { kind: 'emptied_by_filter', filter, ...(names && { names }), certain: true, repair };
}

function sqlOf(query: MetricQuery, { reader, calendar, dataTimezone }: ProbeContext): string | undefined {
  return unlessRefused(() => compile(query, { ...reader, calendar, dataTimezone }).sql);
}
