import { checkNullTimes } from '../../checks/time/check-null-times.js';
import { findSplitSpellings } from '../../checks/values/cover-spellings.js';
import { suggestFollowUps } from '../../matcher/questions/suggest.js';
import { dropUnsupportedSentences } from '../../results/number-check/drop-unsupported-sentences.js';
import { buildWhyRequest } from '../../semantic/queries/built-in-request.js';
import { scopeOf } from '../../semantic/queries/semantic-query.js';
import type { Answer, AnswerNote } from '../outcome.js';
import { loadAnswerEnds } from '../query/answer-ends.js';
import { withoutTotalOfMeasures } from '../query/ask-reading.js';
import { computeCoverage } from '../query/coverage.js';
import { findEmptyCause } from '../query/empty-cause.js';
import { finishAnswerResult } from '../query/finish-result.js';
import { commonNotes } from '../query/notes.js';
import { isPeriodLoaded, periodNotes } from '../query/period-notes.js';
import { buildQueryRun, prepareQuery } from '../query/prepare-query.js';
import { findPeriodPhrase } from '../query/question-periods.js';
import type { StoredResult } from '../query/stored-result.js';
import type { AgentState } from '../state.js';
import type { StepContext, StepResult } from '../step-context.js';

/** Makes the rows an answer: what was computed, and every note that changes how to read it. */
export async function presentAnswer(
  state: AgentState,
  context: StepContext,
): Promise<StepResult<'explain' | 'double_check' | 'done'>> {
  const prepared = prepareQuery(state.interpretation, context);
  const { compiled, guarded } = prepared;
  const fetched = state.result.fetched as StoredResult;
  const result = withoutTotalOfMeasures(finishAnswerResult(fetched.result, state, context), guarded, context.agent);
  const queryRun = buildQueryRun(state, context);
  const { periods, sources } = await loadAnswerEnds(state, context);
  // That nobody missed a target is an answer, and so is a target with no actual value.
  const hasGoal = result.columns.some(({ goal }) => goal);
  const emptyCause = hasGoal ? undefined : await findEmptyCause(queryRun.query, result, context);
  const findings = emptyCause ? [emptyCause.finding] : [];
  const widened = emptyCause?.widened;
  const nullTimes = checkNullTimes(prepared.sql, result, context.reader);
  const evidence = {
    results: [result],
    texts: [state.request.question, queryRun.sql, ...state.thread.history.recent.map(({ question }) => question)],
  };
  const removeUnsupportedFigures = (text: string | undefined): string | undefined =>
    (text && (state.generation.modelWritten ? dropUnsupportedSentences(text, evidence).text : text)) || undefined;
  const title = removeUnsupportedFigures(state.interpretation.title);
  const assumption = removeUnsupportedFigures(state.interpretation.assumption);
  const asked = queryRun.query.kind === 'metric' ? queryRun.query.query : undefined;

  const notes: (AnswerNote | false | undefined)[] = [
    ...periodNotes(periods, compiled, sources, context.calendar),
    ...(compiled?.methods ?? []),
    ...(compiled?.spanned ?? []).map((metric): AnswerNote => ({ kind: 'row_span', ...metric })),
    ...(compiled?.notes ?? []),
    result.truncated && { kind: 'truncated', rows: result.rows.length },
    result.cellsCut && { kind: 'cells_cut' },
    ...commonNotes({ ...state.interpretation, assumption }, [guarded], [...nullTimes, ...findings], context),
    ...(fetched.spellings?.notes ?? []),
    ...findSplitSpellings(result),
    fetched.cached && { kind: 'cached', ageMs: context.now() - fetched.at },
  ];
  const answer: Answer = {
    ...queryRun,
    kind: 'answer',
    sql: fetched.spellings?.sql ?? queryRun.sql,
    title: title ?? state.request.question,
    route: state.interpretation.route,
    result,
    coverage: computeCoverage(prepared, queryRun.periods[0], result, sources, context),
    awaitsData: periods.some((period) => !isPeriodLoaded(period, sources, context.calendar)) || undefined,
    chart: state.interpretation.chart,
    comparedWith: compiled?.previous,
    definitions: compiled?.definitions ?? [],
    notes: notes.filter((note) => typeof note === 'object'),
    followUps: asked && !widened ? suggestFollowUps(asked, context.reader.model, state.request.language) : [],
    widened,
    why: asked && buildWhyRequest(asked, context.reader.model),
    cited: state.interpretation.cited,
  };

  const { intent } = state.request;
  if (intent.kind === 'export') return { edge: 'done', outcome: { kind: 'file', answer, format: intent.format } };
  const askedPeriod = queryRun.query.kind === 'sql' ? undefined : scopeOf(queryRun.query).period;
  const periodPhrase = findPeriodPhrase(askedPeriod ?? queryRun.periods[0], state, context);
  const interpretation = { title, assumption, periodPhrase };
  return intent.kind === 'explain' || intent.kind === 'double_check'
    ? { edge: intent.kind, interpretation, result: { answer } }
    : { edge: 'done', interpretation, outcome: answer };
}
