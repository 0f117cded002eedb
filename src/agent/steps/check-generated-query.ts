import type { CheckFinding } from '../../checks/check-finding.js';
import { checkSql } from '../../checks/check-sql.js';
import { checkFigureSources } from '../../checks/figure-sources.js';
import { checkMetricFilters } from '../../checks/values/check-filters.js';
import { comparisonsOf, filtersByDay, type MetricComparison } from '../../semantic/queries/metric-query.js';
import { type SemanticQuery, scopeOf, withScope } from '../../semantic/queries/semantic-query.js';
import { isSameDays } from '../../text/periods/arithmetic.js';
import { isNamedPeriod } from '../../text/periods/named-periods.js';
import type { Period } from '../../text/periods/period.js';
import { rowSources } from '../provenance/list-sources.js';
import type { AgentQuery } from '../query/agent-query.js';
import { listGivenTexts } from '../query/given-texts.js';
import { prepareQuery, queryDigest } from '../query/prepare-query.js';
import { loadQueryEnds, queryEnds, sqlCountedPeriod } from '../query/query-ends.js';
import { expectedPeriods, findQuestionPeriods } from '../query/question-periods.js';
import { approvalHoldsBack, mayShowValuesToModel } from '../query/value-visibility.js';
import { requestRepair } from '../recover.js';
import type { AgentState } from '../state.js';
import type { StepContext, StepResult } from '../step-context.js';

interface CheckedQuery {
  readonly query: AgentQuery;
  readonly findings: CheckFinding[];
}

/** Looks for what would make a model's query wrong. What is not repaired stays in the state, and becomes a note. */
export async function checkGeneratedQuery(
  state: AgentState,
  context: StepContext,
): Promise<StepResult<'valid' | 'uncertain' | 'invalid'>> {
  if (!state.generation.modelWritten || !state.interpretation.query) return { edge: 'valid' };
  const { query, findings } =
    state.interpretation.query.kind === 'sql'
      ? await checkGeneratedSql(state.interpretation.query, state, context)
      : await checkGeneratedSemanticQuery(state.interpretation.query, state, context);
  // If the model wrote the same query again after a repair request, do not ask again.
  if (findings.length === 0 || state.generation.repairRequested.includes(queryDigest(query)))
    return { edge: 'valid', interpretation: { query, findings } };
  if (!findings.some(({ certain }) => certain)) return { edge: 'uncertain', interpretation: { query, findings } };
  const provenance = rowSources(prepareQuery({ query }, context), context.reader);
  const repair = requestRepair(state, findings.map((finding) => finding.repair).join(' '), provenance, {
    repairRequested: [...state.generation.repairRequested, queryDigest(query)],
  });
  return repair ? { edge: 'invalid', ...repair } : { edge: 'valid', interpretation: { query, findings } };
}

async function checkGeneratedSql(query: AgentQuery, state: AgentState, context: StepContext): Promise<CheckedQuery> {
  const { sql, guarded } = prepareQuery(state.interpretation, context);
  checkFigureSources(sql, listGivenTexts(state, context), context.reader);
  const found = findQuestionPeriods(state, context);
  const periods = expectedPeriods(state, context, sql);
  if (periods.length > 0 && !approvalHoldsBack(context.agent, [guarded])) await loadQueryEnds(query, context);
  const sources = queryEnds(query, context);
  const counted = periods.map((period) => sqlCountedPeriod(period, sources, context.calendar));
  const findings = await checkSql(sql, {
    ...context,
    valuesToModel: mayShowValuesToModel(context),
    // The other side of a comparison on complete days is cut short too, so only the later period is checked.
    periods: counted.some((each) => !periods.includes(each))
      ? counted.filter((each) => !periods.includes(each))
      : periods,
    inherited: found.periods.length === 0,
    unresolvedPeriod: found.unresolved.length > 0,
  });
  return { query, findings };
}

async function checkGeneratedSemanticQuery(
  generated: SemanticQuery,
  state: AgentState,
  context: StepContext,
): Promise<CheckedQuery> {
  const { reader, values } = context;
  const filtered = await checkMetricFilters(generated.query, {
    model: reader.model,
    values,
    valuesToModel: mayShowValuesToModel(context),
  });
  const baselines = generated.kind === 'metric' ? comparisonsOf(generated.query) : [];
  const written = scopeOf(generated).period;
  // A card shows a period's name, which must be the company's and not the model's.
  const checked =
    written?.name && !isNamedPeriod(written, context.calendar) ? { ...written, name: undefined } : written;
  // "Contracts that end in May" may filter by that date, and must not then be those that also began in May.
  const { period, findings } =
    !checked && filtersByDay(scopeOf(generated))
      ? { period: undefined, findings: [] }
      : reconcilePeriod(checked, baselines, state, context);
  const scoped = withScope(generated, { ...filtered.query, period });
  const { query, ...compared } = reconcileBaselines(scoped, state, context);
  prepareQuery({ query }, context);
  return { query, findings: [...filtered.findings, ...findings, ...compared.findings] };
}

/** A period to compare with is one that was asked for, with its unit and name, and never the model's own arithmetic. */
function reconcileBaselines(query: SemanticQuery, state: AgentState, context: StepContext): CheckedQuery {
  if (query.kind !== 'metric' || comparisonsOf(query.query).every((each) => typeof each === 'string'))
    return { query, findings: [] };
  const { periods, unresolved } = findQuestionPeriods(state, context);
  const asked = periods.map(({ period }) => period);
  const earlier = state.thread.history.recent.flatMap((entry) =>
    entry.query?.kind === 'metric' ? [entry.query.query.period, ...comparisonsOf(entry.query.query)] : [],
  );
  const known = [...asked, ...earlier].filter((each) => typeof each === 'object');
  const compare = comparisonsOf(query.query).map((each) =>
    typeof each === 'string'
      ? each
      : (known.find((period) => isSameDays(period, each)) ?? { start: each.start, end: each.end }),
  );
  const isUnknown = compare.some((each) => typeof each === 'object' && !known.includes(each));
  const unused = asked.find((period) => ![query.query.period, ...compare].some((each) => isSameDays(each, period)));
  const repair = 'Take the start and the end of the period to compare with from the resolved periods.';
  return {
    query: { ...query, query: { ...query.query, compare: compare.length > 1 ? compare : compare[0] } },
    findings:
      isUnknown && unused && unresolved.length === 0
        ? [{ kind: 'period_missing', period: unused, certain: true, repair }]
        : [],
  };
}

/** Dates come from code: one period in the question is the query's period, whatever the model copied. */
function reconcilePeriod(
  generated: Period | undefined,
  baselines: readonly MetricComparison[],
  state: AgentState,
  context: StepContext,
): { period?: Period; findings: CheckFinding[] } {
  const named = expectedPeriods(state, context, JSON.stringify(generated ?? ''));
  const asked = named.filter(
    (period) => isSameDays(period, generated) || !baselines.some((each) => isSameDays(each, period)),
  );
  // "And against Q1?" names only the other side.
  if (asked.length === 0 && named.length > 0) return { period: generated, findings: [] };
  const [first, second] = asked;
  const same = asked.find(({ start, end }) => start === generated?.start && end === generated?.end);
  if (findQuestionPeriods(state, context).unresolved.length > 0) return { period: same ?? generated, findings: [] };
  if (same || (first && !second)) return { period: same ?? first, findings: [] };
  if (!first) return { period: generated, findings: [] };
  const spans =
    asked.some(({ start }) => start === generated?.start) && asked.some(({ end }) => end === generated?.end);
  const repair = 'Take the start and the end of the period from the resolved periods.';
  return {
    period: generated,
    findings: spans ? [] : [{ kind: 'period_missing', period: first, certain: true, repair }],
  };
}
