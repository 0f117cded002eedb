import { checkFilters } from '../../results/checks/check-filters.js';
import { checkSql } from '../../results/checks/check-sql.js';
import type { Finding } from '../../results/checks/finding.js';
import type { MetricQuery } from '../../semantic/metric-query.js';
import type { Period } from '../../time/period.js';
import { askedPeriods, periodsIn } from '../asked-periods.js';
import type { Context, Move } from '../context.js';
import { mayListValues } from '../listed-values.js';
import type { Query } from '../outcome.js';
import { sendBack } from '../recover.js';
import type { State } from '../state.js';
import { keyOf, prepare } from '../statement.js';

interface Checked {
  readonly query: Query;
  readonly findings: Finding[];
}

/** Looks for what would make a model's query wrong. What is not repaired stays in the state, and becomes a note. */
export async function check(state: State, context: Context): Promise<Move<'sound' | 'doubt' | 'fault'>> {
  if (!state.drafted || !state.query) return { edge: 'sound' };
  const { query, findings } =
    state.query.kind === 'metric'
      ? await checkMetric(state.query.query, state, context)
      : await checkWritten(state.query, state, context);
  // A model that has been told, and writes the same again, is not told twice.
  if (findings.length === 0 || state.sentBack.includes(keyOf(query))) return { edge: 'sound', query, findings };
  if (!findings.some(({ certain }) => certain)) return { edge: 'doubt', query, findings };
  const repair = sendBack(state, findings.map((finding) => finding.repair).join(' '));
  return repair
    ? { edge: 'fault', ...repair, sentBack: [...state.sentBack, keyOf(query)] }
    : { edge: 'sound', query, findings };
}

async function checkWritten(query: Query, state: State, context: Context): Promise<Checked> {
  const { sql } = prepare(state, context);
  const found = periodsIn(state, context);
  const findings = await checkSql(sql, {
    ...context,
    valuesToModel: mayListValues(context),
    periods: askedPeriods(state, context, sql),
    inherited: found.periods.length === 0,
    unresolvedPeriod: found.unresolved.length > 0,
  });
  return { query, findings };
}

async function checkMetric(written: MetricQuery, state: State, context: Context): Promise<Checked> {
  const { reader, values } = context;
  const filtered = await checkFilters(written, {
    model: reader.model,
    values,
    valuesToModel: mayListValues(context),
  });
  const { period, findings } = settlePeriod(written.period, state, context);
  const query: Query = { kind: 'metric', query: { ...filtered.query, period } };
  prepare({ query }, context);
  return { query, findings: [...filtered.findings, ...findings] };
}

/** Dates come from code: one period in the question is the query's period, whatever the model copied. */
function settlePeriod(
  written: Period | undefined,
  state: State,
  context: Context,
): { period?: Period; findings: Finding[] } {
  const asked = askedPeriods(state, context, JSON.stringify(written ?? ''));
  const [first, second] = asked;
  const same = asked.find(({ start, end }) => start === written?.start && end === written?.end);
  if (periodsIn(state, context).unresolved.length > 0) return { period: same ?? written, findings: [] };
  if (same || (first && !second)) return { period: same ?? first, findings: [] };
  if (!first) {
    const repair = 'The question names no period, but the query has one. Leave it out unless the question needs it.';
    return {
      period: written,
      findings: written ? [{ kind: 'period_added', column: 'period', certain: false, repair }] : [],
    };
  }
  const spans = asked.some(({ start }) => start === written?.start) && asked.some(({ end }) => end === written?.end);
  const repair = 'Take the start and the end of the period from the resolved periods.';
  return { period: written, findings: spans ? [] : [{ kind: 'period_missing', period: first, certain: true, repair }] };
}
