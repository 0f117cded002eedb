import { Problem } from '../../base/problem.js';
import { suggestionTemplates } from '../../matcher/questions/suggestion-templates.js';
import { type Language, pickLabel } from '../../text/language.js';
import { budget } from '../budget.js';
import type { Answer, CardParts } from '../outcome.js';
import { explainUnusualDay, findLargestMove, limitDimensions, runExplanation } from '../parts/explain-parts.js';
import { type AnsweredPart, buildPartsOutcome } from '../parts/parts-outcome.js';
import type { PartsRequest } from '../parts/parts-request.js';
import { planOverview } from '../parts/plan-overview.js';
import { type PlannedPart, partState, planParts, watchSearch } from '../parts/planned-parts.js';
import { endWithAnalysis, loadStoredAnalysis } from '../plan/analysis-outcome.js';
import { builtInPlan } from '../plan/plan.js';
import { type ExecutedStep, runSteps } from '../plan/run-steps.js';
import { viewSources } from '../provenance/list-sources.js';
import { mergeProvenance, provenanceOf } from '../provenance/provenance.js';
import { findPeriodPhrase } from '../query/question-periods.js';
import { isRepairable } from '../recover.js';
import type { AgentState } from '../state.js';
import { applyStateChange } from '../state-change.js';
import type { StepContext, StepResult } from '../step-context.js';
import { executeQuery } from './execute-query.js';
import { presentAnswer } from './present-answer.js';

type CardDetails = Omit<CardParts, 'kind' | 'route' | 'items'> & {
  readonly analyses?: readonly (ExecutedStep | undefined)[];
};

const maxFollowUps = 3;

/** Answers each part as a single query is answered, and puts them on one card. A part that fails is named there. */
export async function runParts(state: AgentState, context: StepContext): Promise<StepResult<'done'>> {
  const request = state.interpretation.parts as PartsRequest;
  const stored = await loadStoredAnalysis(state, context);
  if (stored) return endWithAnalysis(stored, state);

  const parts = await Promise.all(planParts(request, context).map((part) => answerPart(part, state, context)));
  const problem = parts.find((part) => part.problem)?.problem;
  const { modelWritten, attempts } = state.generation;
  const canRepair = request.kind === 'questions' && modelWritten && attempts.length < budget.repairs;
  const main = parts.flatMap(({ role, answer }) =>
    answer && (role === 'summary' || role === 'question') ? [answer] : [],
  );
  if (problem && (main.length === 0 || (canRepair && isRepairable(problem)))) throw problem;

  const { analyses = [], ...found } = await findCardDetails(request, main, state.request.language, context);
  const outcome = buildPartsOutcome(
    { kind: request.kind, route: state.interpretation.route, ...found },
    parts,
    analyses.filter((each) => each !== undefined),
    state,
    context,
  );
  // The reason why a part is missing can name anything that the asker has.
  const namesMore = problem !== undefined || (found.leftOut ?? []).length > 0;
  return {
    ...endWithAnalysis(outcome, state),
    interpretation: {
      provenance: mergeProvenance(provenanceOf(state.interpretation), namesMore ? viewSources(context.reader) : []),
      ...(request.kind === 'questions'
        ? { parts: { ...request, questions: parts.map(({ role, answer, problem, ...question }) => question) } }
        : { periodPhrase: findPeriodPhrase(request.query.period, state, context) }),
    },
  };
}

async function answerPart(part: PlannedPart, state: AgentState, context: StepContext): Promise<AnsweredPart> {
  const asked = partState(state, part);
  try {
    const fetched = applyStateChange(asked, await executeQuery(asked, context, 'bulk'));
    const { outcome, interpretation } = await presentAnswer(fetched, context);
    const answer = outcome as Answer;
    const [phrase, [period]] = [interpretation?.periodPhrase, answer.periods];
    return { ...part, answer, relativePeriod: phrase && period ? { phrase, period } : undefined };
  } catch (problem) {
    if (!(problem instanceof Problem) || context.signal.aborted) throw problem;
    return { ...part, problem };
  }
}

/** What the card says beyond its parts' own rows. */
async function findCardDetails(
  request: PartsRequest,
  main: readonly Answer[],
  language: Language,
  context: StepContext,
): Promise<CardDetails> {
  const { model } = context.reader;
  if (request.kind === 'questions') return {};
  if (request.kind === 'overview') {
    const { names, metrics, by, leftOut, queries } = planOverview(request.query, context);
    const why = findLargestMove(main, model);
    const followUps = metrics.slice(0, maxFollowUps).flatMap((metric) => {
      const trend = queries.find(({ role, query }) => role === 'trend' && query.metrics.includes(metric.name))?.query;
      const label = suggestionTemplates[language].question({
        metric: pickLabel(metric.names, language),
        grain: trend?.grain,
      });
      return trend ? [{ label, query: { ...trend, metrics: [metric.name] } }] : [];
    });
    return {
      followUps,
      names,
      metrics: metrics.map(({ name }) => name),
      leftOut: leftOut.map(({ metric, problem: { message, detail } }) => ({ names: metric.names, message, detail })),
      why,
      analyses: [await runExplanation(why && limitDimensions(why, by, model), context)],
    };
  }
  const [search] = await runSteps(builtInPlan(watchSearch(request.query)), context);
  const report = search?.run.insight;
  if (report?.kind !== 'anomalies') throw search?.problem;
  const unusualDay = report.found.find(({ start }) => start === request.query.period?.start)?.start;
  const why = unusualDay ? explainUnusualDay(request.query, report, model) : undefined;
  return { unusualDay, analyses: [search, await runExplanation(why, context)] };
}
