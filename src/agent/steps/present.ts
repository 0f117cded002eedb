import { parseQuery } from '../../guard/parse.js';
import { findAll } from '../../guard/tree.js';
import { dataEnds } from '../../results/checks/data-ends.js';
import { explainEmpty, isEmpty } from '../../results/checks/explain-empty.js';
import type { Finding } from '../../results/checks/finding.js';
import { checkFigures } from '../../results/figures.js';
import type { Result } from '../../results/result.js';
import { type Coverage, shapeOf } from '../../results/shape.js';
import { finishResult } from '../../semantic/compile.js';
import { followUps } from '../../semantic/direct/suggest.js';
import { bucketOf, elapsed, isUnfinished } from '../../time/arithmetic.js';
import { addDays } from '../../time/days.js';
import type { Context, Kept, Move } from '../context.js';
import type { Answer, Note, Query, Work } from '../outcome.js';
import type { State } from '../state.js';
import { prepare, workOf } from '../statement.js';

/** Makes the rows an answer: what was computed, and every note that changes how to read it. */
export async function present(state: State, context: Context): Promise<Move<'explain' | 'compare' | 'done'>> {
  const { compiled, guarded } = prepare(state, context);
  const fetched = state.fetched as Kept;
  const result = compiled ? finishResult(compiled, fetched.result) : fetched.result;
  const work = workOf(state, context);
  const { findings, widened } = await inspect(work, result, context);
  const evidence = {
    results: [result],
    texts: [state.question, work.sql, ...state.history.recent.map(({ question }) => question)],
  };
  const supported = (text: string | undefined): string | undefined =>
    (text && (state.drafted ? checkFigures(text, evidence).text : text)) || undefined;
  const [title, assumption] = [supported(state.title), supported(state.assumption)];
  const unfinished = work.periods.find((period) => period.end !== null && isUnfinished(period, context.calendar));
  const asked = work.query.kind === 'metric' ? work.query.query : undefined;
  const cutShort = asked?.compare && asked.period && isUnfinished(asked.period, context.calendar);

  const notes: (Note | false | undefined)[] = [
    cutShort ? { kind: 'like_for_like' } : unfinished && { kind: 'unfinished', period: unfinished },
    result.truncated && { kind: 'truncated', rows: result.rows.length },
    result.cellsCut && { kind: 'cells_cut' },
    ...[...state.findings, ...findings].map((finding): Note => ({ kind: 'finding', finding })),
    guarded.masked.length > 0 && { kind: 'masked', columns: guarded.masked },
    guarded.limitedTables.length > 0 && { kind: 'limited_rows' },
    guarded.minGroupSize !== undefined && { kind: 'small_groups', least: guarded.minGroupSize },
    assumption !== undefined && { kind: 'assumption', text: assumption },
    fetched.cached && { kind: 'cached', ageMs: context.now() - fetched.at },
  ];
  const answer: Answer = {
    ...work,
    kind: 'answer',
    title: title ?? state.question,
    route: state.route,
    result,
    coverage: coverageOf(
      work,
      result,
      (compiled?.limited ?? isLimited(work.sql, context)) || guarded.minGroupSize !== undefined,
      context,
    ),
    chart: state.chart,
    comparedWith: compiled?.previous,
    definitions: (compiled?.metrics ?? []).map((metric) => ({
      names: metric.names,
      description: metric.description,
      sql: metric.kind === 'formula' ? metric.formula : [metric.sql, metric.filter].filter(Boolean).join(' where '),
    })),
    notes: notes.filter((note) => typeof note === 'object'),
    followUps: asked && !widened ? followUps(asked, context.reader.model, state.language) : [],
    widened,
  };

  const { errand } = state;
  if (errand.kind === 'export') return { edge: 'done', outcome: { kind: 'file', answer, format: errand.format } };
  return {
    edge: ({ answer: 'done', explain: 'explain', double_check: 'compare' } as const)[errand.kind],
    outcome: answer,
    title,
    assumption,
  };
}

/** Why a result is empty, or may be short. SQL that a person typed is theirs, and is not second-guessed. */
async function inspect(
  { query, periods }: Work,
  result: Result,
  context: Context,
): Promise<{ findings: Finding[]; widened?: Query }> {
  if (query.kind === 'sql' && query.author === 'person') return { findings: [] };
  const probing = { ...context, dataTimezone: context.agent.datasource.timezone };
  const ends = periods[0] && (await dataEnds(query.kind === 'sql' ? query.sql : query.query, periods[0], probing));
  const findings = ends ? [ends] : [];
  if (!isEmpty(result)) return { findings };
  if (query.kind === 'metric') {
    const emptied = await explainEmpty(query.query, probing);
    return emptied
      ? { findings: [emptied.finding, ...findings], widened: { ...query, query: emptied.widened } }
      : { findings };
  }
  const emptied = await explainEmpty(query.sql, probing);
  return emptied
    ? { findings: [emptied.finding, ...findings], widened: { kind: 'sql', sql: emptied.widened, author: 'model' } }
    : { findings };
}

/** A first or last bucket that holds fewer days than the others must not be read as a rise or a fall. */
function coverageOf({ periods: [period] }: Work, result: Result, partial: boolean, { calendar }: Context): Coverage {
  const grain = shapeOf(result).time?.grain;
  if (!grain) return { partial };
  const { start, end } = elapsed(period ?? { start: null, end: null }, calendar);
  const lastDay = addDays(end ?? calendar.today, -1);
  const last = bucketOf(lastDay, grain, calendar);
  return {
    partial,
    unfinishedFrom: last.end !== end || lastDay >= calendar.today ? last.start : undefined,
    startsMidBucket: start !== null && bucketOf(start, grain, calendar).start !== start,
  };
}

function isLimited(sql: string, { reader }: Context): boolean {
  const { query } = parseQuery(sql, reader.dialect.grammar);
  return ['limit_clause', 'fetch', 'having', 'qualify'].some((key) => findAll(query, key).length > 0);
}
