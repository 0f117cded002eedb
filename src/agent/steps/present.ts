import { whyOf } from '../../analysis/built-in/request.js';
import { explainEmpty, isEmpty } from '../../results/checks/explain-empty.js';
import type { Finding } from '../../results/checks/finding.js';
import { withSums } from '../../results/checks/sums.js';
import { checkFigures } from '../../results/figures.js';
import type { Result } from '../../results/result.js';
import { finishResult } from '../../semantic/compile.js';
import { followUps } from '../../semantic/direct/suggest.js';
import { isUnfinished } from '../../time/arithmetic.js';
import { phraseFor } from '../asked-periods.js';
import type { Context, Kept, Move } from '../context.js';
import { coverageOf } from '../coverage.js';
import { dataEndOf } from '../data-end.js';
import { commonNotes } from '../notes.js';
import type { Answer, Note, Query } from '../outcome.js';
import type { State } from '../state.js';
import { prepare, workOf } from '../statement.js';

/** Makes the rows an answer: what was computed, and every note that changes how to read it. */
export async function present(state: State, context: Context): Promise<Move<'explain' | 'compare' | 'done'>> {
  const prepared = prepare(state, context);
  const { compiled, guarded } = prepared;
  const fetched = state.fetched as Kept;
  const result = compiled
    ? finishResult(compiled, fetched.result)
    : withSums(fetched.result, prepared.sql, context.reader);
  const work = workOf(state, context);
  const { findings, widened } = await inspect(state, result, context);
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
    ...commonNotes({ ...state, assumption }, [guarded], findings, context),
    fetched.cached && { kind: 'cached', ageMs: context.now() - fetched.at },
  ];
  const answer: Answer = {
    ...work,
    kind: 'answer',
    title: title ?? state.question,
    route: state.route,
    result,
    coverage: coverageOf(prepared, work.periods[0], result, context),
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
    why: asked && whyOf(asked, context.reader.model),
    cited: state.cited,
  };

  const { errand } = state;
  if (errand.kind === 'export') return { edge: 'done', outcome: { kind: 'file', answer, format: errand.format } };
  const edge = errand.kind === 'explain' ? 'explain' : errand.kind === 'double_check' ? 'compare' : 'done';
  return {
    edge,
    outcome: answer,
    title,
    assumption,
    phrase: phraseFor(asked?.period ?? work.periods[0], state, context),
  };
}

/** Why a result is empty, or may be short. SQL that a person typed is theirs, and is not second-guessed. */
async function inspect(
  state: State,
  result: Result,
  context: Context,
): Promise<{ findings: Finding[]; widened?: Query }> {
  const query = state.query as Query;
  if (query.kind === 'sql' && query.author === 'person') return { findings: [] };
  const probing = { ...context, dataTimezone: context.agent.datasource.timezone };
  const ends = await dataEndOf(state, context);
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
