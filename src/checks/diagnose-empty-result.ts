import { ignoreProblem } from '../base/problem.js';
import { type CompileContext, compileMetricQuery } from '../semantic/compiler/compile.js';
import { isMetric } from '../semantic/compiler/plan.js';
import { isRangeOperator, type MetricQuery } from '../semantic/queries/metric-query.js';
import { parseSqlQuery } from '../sql/parser/parse.js';
import type { SqlToken } from '../sql/parser/tokens.js';
import type { Result } from '../sql/result.js';
import type { Calendar } from '../text/periods/period.js';
import type { CheckFinding } from './check-finding.js';
import { type ProbeOptions, runProbeQuery } from './probe.js';
import { conditionContains, conditionSql, findConditionSpans, removeConditions } from './sql-analysis/conditions.js';
import { resolveSelectBlocks } from './sql-analysis/select-blocks.js';
import { findTimePredicates } from './time/time-predicates.js';

export interface ProbeContext extends ProbeOptions {
  readonly calendar: Calendar;
  readonly dataTimezone: string;
  readonly askerRows?: CompileContext['askerRows'];
}

/** The filter or period that made a result empty, and the same query without it (`widened`), which has rows. */
export interface EmptyResultCause<Widened> {
  readonly finding: CheckFinding;
  readonly widened: Widened;
  /** The filter only bounds a number. */
  readonly isThreshold?: boolean;
}

const maxProbes = 5;
const thresholdPattern = /^([<>]=?|between)$/i;

const emptiedByPeriodFinding: CheckFinding = {
  kind: 'emptied_by_period',
  certain: true,
  repair: 'No rows fall in the period, though there are some outside it.',
};

/** True for no rows, or for the single row of NULLs and zeros that an aggregate returns over no rows. */
export function isEmptyResult({ rows }: Result): boolean {
  return rows.length <= 1 && rows.every((row) => row.every((cell) => cell === null || /^-?0(\.0*)?$/.test(cell)));
}

/** Finds the one filter, or the period, whose removal gives rows. Undefined if no single one is the cause. */
export function diagnoseEmptyResult(sql: string, context: ProbeContext): Promise<EmptyResultCause<string> | undefined>;
export function diagnoseEmptyResult(
  query: MetricQuery,
  context: ProbeContext,
): Promise<EmptyResultCause<MetricQuery> | undefined>;
export async function diagnoseEmptyResult(
  asked: string | MetricQuery,
  context: ProbeContext,
): Promise<EmptyResultCause<string | MetricQuery> | undefined> {
  const candidates = typeof asked === 'string' ? sqlCandidates(asked, context) : metricQueryCandidates(asked, context);
  const results = await Promise.all(
    candidates.slice(0, maxProbes).map(({ widened }) => {
      if (typeof widened === 'string') return runProbeQuery(widened, 'free', context);
      const sql = tryCompile(widened, context);
      return sql === undefined ? undefined : runProbeQuery(sql, 'defined', context);
    }),
  );
  return candidates[results.findIndex((result) => result && !isEmptyResult(result))];
}

/**
 * Filters on a metric's value are tried first, then the period, because removing either keeps the subject of the
 * question.
 */
function metricQueryCandidates(
  query: MetricQuery,
  { reader: { model } }: ProbeContext,
): EmptyResultCause<MetricQuery>[] {
  const filters = (query.filters ?? []).map((filter) => {
    const named = [...model.metrics, ...model.dimensions].find(({ name }) => name === filter.field);
    const others = query.filters?.filter((other) => other !== filter);
    return {
      finding: emptiedByFilterFinding(filter.field, named?.names),
      widened: { ...query, filters: others?.length ? others : undefined },
      isThreshold: isRangeOperator(filter.op),
      onMetric: named !== undefined && isMetric(named),
    };
  });
  const withoutPeriod = { ...query, period: undefined, compare: query.grain && query.compare };
  const pick = (onMetric: boolean): EmptyResultCause<MetricQuery>[] =>
    filters.filter((each) => each.onMetric === onMetric).map(({ onMetric: _, ...cause }) => cause);
  return [
    ...pick(true),
    ...(query.period ? [{ finding: emptiedByPeriodFinding, widened: withoutPeriod }] : []),
    ...pick(false).reverse(),
  ];
}

function sqlCandidates(sql: string, { reader }: ProbeContext): EmptyResultCause<string>[] {
  const parsed = parseSqlQuery(sql, reader.dialect.grammar);
  const blocks = resolveSelectBlocks(parsed, reader).reverse();
  const all = blocks.flatMap((block) => findConditionSpans(block, parsed));
  // A condition with no constant joins two tables, and dropping it would multiply them.
  const filters = all.filter(({ from, to }) =>
    parsed.tokens
      .slice(from, to)
      .some(({ kind, text }) => kind === 'string' || kind === 'number' || /^(null|true|false|")/i.test(text)),
  );
  const tests = blocks.flatMap((block) => findTimePredicates(block, reader.model));
  const timed = filters.filter((condition) =>
    tests.some(
      ({ node }) =>
        conditionContains(condition, node) &&
        !all.some((inner) => inner.from > condition.from && conditionContains(inner, node)),
    ),
  );
  const [having, where] = [true, false].map((wanted) =>
    filters
      .filter(
        (condition) =>
          !timed.includes(condition) && /^having$/i.test(parsed.tokens[condition.clause]?.text ?? '') === wanted,
      )
      .map((condition) => ({
        finding: emptiedByFilterFinding(conditionSql(condition, parsed)),
        widened: removeConditions([condition], all, parsed),
        isThreshold: boundsNumber(parsed.tokens.slice(condition.from, condition.to)),
      })),
  );
  const period =
    timed.length > 0 ? [{ finding: emptiedByPeriodFinding, widened: removeConditions(timed, all, parsed) }] : [];
  return [...(having ?? []), ...period, ...(where ?? [])];
}

function boundsNumber(tokens: readonly SqlToken[]): boolean {
  return tokens.some(({ text }) => thresholdPattern.test(text)) && tokens.every(({ kind }) => kind !== 'string');
}

function emptiedByFilterFinding(filter: string, names?: readonly string[]): CheckFinding {
  const repair = `No rows pass the filter ${filter}, though there are some without it.`;
  return { kind: 'emptied_by_filter', filter, ...(names && { names }), certain: true, repair };
}

function tryCompile(
  query: MetricQuery,
  { reader, calendar, dataTimezone, askerRows }: ProbeContext,
): string | undefined {
  return ignoreProblem(() => compileMetricQuery(query, { ...reader, calendar, dataTimezone, askerRows }).sql);
}
