import { digest } from '../../base/digest.js';
import { sum } from '../../base/distribution.js';
import { Problem } from '../../base/problem.js';
import { namesHiddenValue } from '../../catalog/definitions/hidden-value-mention.js';
import type { FoundNames } from '../../catalog/lookups/find-names.js';
import { matchBuiltInAnalysis } from '../../matcher/analysis/match-analysis.js';
import { findDefinition } from '../../matcher/definitions/find-definition.js';
import { findRememberedPick } from '../../matcher/habits.js';
import { matchOverview } from '../../matcher/parts/match-overview.js';
import { applyPreferences, applyScopePreferences, isFreeText } from '../../matcher/preferences.js';
import { type DirectMatch, type MatchContext, matchDirect } from '../../matcher/questions/match.js';
import type { NoMatchReason } from '../../matcher/questions/no-match.js';
import { suggestionTemplates } from '../../matcher/questions/suggestion-templates.js';
import { isAlert } from '../../matcher/schedules/schedule-request.js';
import { matchSequence } from '../../matcher/sequences/match-sequence.js';
import type { ModelExample, SemanticModel } from '../../semantic/model.js';
import { buildWhyRequest } from '../../semantic/queries/built-in-request.js';
import { holdScheduleForConfirmation } from '../confirm-schedule.js';
import { endsWithMiss, findFollowUpBase, type HistoryEntry, historyReplySources } from '../history.js';
import { askWhichName, isCertainName, toExtraValues } from '../names/choose-names.js';
import { findQuestionNames } from '../names/question-names.js';
import type { TurnOutcome } from '../outcome.js';
import { allowsParts } from '../parts/accept-parts.js';
import { continueOverview, matchSeveralQuestions, overviewBaseQuery } from '../parts/match-parts.js';
import { matchWatch } from '../parts/match-watch.js';
import { builtInPlan, whyPlanComparison } from '../plan/plan.js';
import { exampleSources, passageSources } from '../provenance/list-sources.js';
import { mergeProvenance, type Provenance, provenanceOf, saidInPrivate } from '../provenance/provenance.js';
import { matchListQuery } from '../query/match-list-query.js';
import { questionPeriodSources } from '../query/question-periods.js';
import { approvalHoldsBack } from '../query/value-visibility.js';
import { redrawLastResult } from '../redraw-last-result.js';
import { rereadOutdatedTurns } from '../reread-outdated.js';
import { reuseReading } from '../reuse/reuse-reading.js';
import { exampleSqlForToday, findVerifiedAnswer } from '../reuse/verified-answers.js';
import type { AgentState } from '../state.js';
import type { StateChange } from '../state-change.js';
import type { StepContext, StepResult } from '../step-context.js';

type MatchEdge = 'query' | 'plan' | 'parts' | 'unknown' | 'done';

/** Understands the question in code, if every word of it is accounted for or a model has read it before. */
export async function matchWithoutModel(state: AgentState, context: StepContext): Promise<StepResult<MatchEdge>> {
  const { intent } = state.request;
  const matchOne = (asked: AgentState): Promise<StepResult<MatchEdge>> => matchQuestion(asked, context);
  const alone = await (intent.kind === 'schedule' && intent.request.watch
    ? matchWatch(state, context, matchOne)
    : matchOne(state));
  const several =
    alone.edge === 'unknown' && allowsParts(state) && (await matchSeveralQuestions(state, context, matchOne));
  const step = several || (alone.edge === 'unknown' && (await reuseReading(state, context))) || alone;
  const provenance = mergeProvenance(provenanceOf(state.interpretation), step.interpretation?.provenance ?? []);
  const readByCode = alone.edge !== 'unknown' || several ? (step.interpretation ?? {}) : undefined;
  const request = context.agent.files ? {} : holdScheduleForConfirmation(state.request, readByCode, context.calendar);
  return { ...step, request: { ...step.request, ...request }, interpretation: { ...step.interpretation, provenance } };
}

/** What a message may follow up on, and how the matcher is to read it. */
interface MatchSetting {
  readonly options: MatchContext;
  readonly names?: FoundNames;
  /** The last answered turn, unless a miss came after it. */
  readonly last?: HistoryEntry;
  /** An edit of the last query keeps the values that a model may have put in it. */
  readonly inherited: Provenance;
  readonly needsModelForPreferences: boolean;
}

async function matchQuestion(
  state: AgentState,
  context: StepContext,
  names?: FoundNames,
): Promise<StepResult<MatchEdge>> {
  const setting = await loadMatchSetting(state, context, names);
  const { options, inherited } = setting;
  const found = await matchDirect(state.request.question, {
    ...options,
    extraValues: names && toExtraValues(names.matches),
  });
  if (setting.needsModelForPreferences && (found.kind === 'query' || found.kind === 'clarify'))
    return leaveToModel('preference');
  const whichName = names && askWhichName(found, names, state, context);
  if (whichName) return askUnlessRemembered(whichName.outcome, [...inherited, ...whichName.provenance], state);

  switch (found.kind) {
    case 'query':
      return acceptMetricQuery(found, setting, state, context);
    case 'example':
      return answerByExample(found.example, context);
    case 'clarify':
      return askUnlessRemembered(
        { kind: 'clarify', by: 'matcher', text: found.text, options: found.options },
        inherited,
        state,
      );
    case 'chart':
      return options.afterMiss
        ? leaveToModel('after_miss')
        : (redrawLastResult(state, found.chart) ?? leaveToModel('unclear'));
    case 'none':
      return (
        (await matchOtherKinds(setting, state, context)) ??
        leaveToModel(
          found.reason,
          found.unread.map(({ text }) => text),
        )
      );
  }
}

async function loadMatchSetting(state: AgentState, context: StepContext, names?: FoundNames): Promise<MatchSetting> {
  const { reader, calendar, agent, identity } = context;
  const { model } = reader;
  const values = approvalHoldsBack(agent)
    ? agent.catalog.cachedValuesFor(agent.getValueSampler(identity))
    : context.values;
  const history = await rereadOutdatedTurns(state.thread.history, async (question, previous) => {
    const match = await matchDirect(question, { model, values, calendar, previous, afterMiss: !previous });
    return match.kind === 'query' ? match.query : undefined;
  });
  const afterMiss = endsWithMiss(history);
  const answered = findFollowUpBase(history);
  const last = afterMiss ? undefined : answered;
  const previous =
    last?.query?.kind === 'metric'
      ? last.query.query
      : (whyPlanComparison(last?.plan) ?? overviewBaseQuery(last, model));
  // A built-in analysis cannot offer buttons for a name, so it is given only those that are certain.
  const extraValues = names && toExtraValues(names.matches.filter((match) => isCertainName(match, names)));
  return {
    options: { model, values, extraValues, calendar, previous, afterOther: answered && !previous, afterMiss },
    names,
    last,
    inherited: last && previous ? historyReplySources(last) : [],
    needsModelForPreferences:
      state.thread.preferences.some(isFreeText) && context.hasModel('sql') && !state.request.directOnly,
  };
}

async function acceptMetricQuery(
  found: Extract<DirectMatch, { kind: 'query' }>,
  { options: { model, values, calendar }, last, inherited }: MatchSetting,
  state: AgentState,
  context: StepContext,
): Promise<StepResult<MatchEdge>> {
  const { chart, followUp } = found;
  const { question, intent } = state.request;
  const swapped = applyPreferences(found.query, state.thread.preferences);
  // A follow-up has the filters already, or has just removed them.
  const scoped = applyScopePreferences(swapped.query, followUp ? [] : state.thread.preferences, model);
  const { query } = scoped;
  const appliedPreferences = [...swapped.applied, ...scoped.applied];
  // After "why?", "and South?" asks why again, and "by channel" asks for the change in each.
  const asksWhyAgain = whyPlanComparison(last?.plan) && followUp && !query.by?.length && intent.kind === 'answer';
  const why = asksWhyAgain && buildWhyRequest(query, model);
  const provenance = [
    ...(followUp ? inherited : questionPeriodSources(state, context)),
    // The filters' values may have been said in private.
    ...(scoped.applied.length > 0 ? saidInPrivate : []),
  ];
  const parts = followUp && allowsParts(state) && continueOverview(last, found.query, question, model);
  if (parts) return { edge: 'parts', interpretation: { parts, followUp, provenance } };
  if (why) return { edge: 'plan', interpretation: { plan: builtInPlan(why), appliedPreferences, provenance } };
  const needsMetric = intent.kind === 'schedule' && isAlert(intent.request);
  const verified = !needsMetric && (await findVerifiedAnswer(query, { model, values, calendar }));
  if (verified) return answerByExample(verified, context, { chart, appliedPreferences, provenance });
  return {
    edge: 'query',
    interpretation: { query: { kind: 'metric', query }, appliedPreferences, chart, followUp, provenance },
  };
}

/** Tries what is not a metric query, and then the whole message again with the stored names that it may hold. */
async function matchOtherKinds(
  setting: MatchSetting,
  state: AgentState,
  context: StepContext,
): Promise<StepResult<MatchEdge> | undefined> {
  const { options, names, last, needsModelForPreferences } = setting;
  const { agent, identity } = context;
  const { question, directOnly } = state.request;
  const definition = await findDefinition(question, { model: options.model, knowledge: agent.getKnowledge(identity) });
  if (definition)
    return {
      edge: 'done',
      interpretation: { provenance: definition.passages.flatMap(passageSources) },
      outcome: { kind: 'definition', definition },
    };
  // The model is not told what the word means, so it might leave the filter out and give a wider number.
  if (namesHiddenValue(question, options.model, agent.model)) throw new Problem('question_not_covered');
  const sequence = !needsModelForPreferences && (await matchSequenceQuery(setting, state, context));
  if (sequence) return sequence;
  const overview = allowsParts(state) && (await matchOverview(question, options));
  if (overview)
    return {
      edge: 'parts',
      interpretation: { parts: { kind: 'overview', query: overview.query }, periodPhrase: overview.periodPhrase },
    };
  const analysis = !needsModelForPreferences && (await matchAnalysisPlan(setting, state, context));
  if (analysis) return analysis;
  const list = !needsModelForPreferences && (await matchListQuery(state, context, { ...options, names }, last));
  if (list) return { edge: 'query', interpretation: list };
  const searched = names ? undefined : await findQuestionNames(question, context);
  if (searched?.matches.length) return matchQuestion(state, context, searched);
  if (searched?.gaveUp && !context.hasModel('sql') && !directOnly) throw new Problem('name_search_gave_up');
  // The model would answer with the most similar visible metric or value instead.
  if (await needsHiddenDefinition(question, options, agent.model)) throw new Problem('question_not_covered');
  return undefined;
}

async function matchSequenceQuery(
  { options, last }: MatchSetting,
  state: AgentState,
  context: StepContext,
): Promise<StepResult<'query'> | undefined> {
  const matchIn = (model: SemanticModel): ReturnType<typeof matchSequence> =>
    matchSequence(state.request.question, {
      ...options,
      model,
      last: last?.query?.kind === 'sql' ? undefined : last?.query,
    });
  const sequence = await matchIn(options.model);
  if (sequence) {
    const { query, chart, usesLast: followUp } = sequence;
    const provenance = followUp && last ? historyReplySources(last) : questionPeriodSources(state, context);
    return { edge: 'query', interpretation: { query, chart, followUp, provenance } };
  }
  const full = context.agent.model;
  const hidesSome = (options.model.sequences?.length ?? 0) < (full.sequences?.length ?? 0);
  if (hidesSome && (await matchIn(full))) throw new Problem('question_not_covered');
  return undefined;
}

async function matchAnalysisPlan(
  { options, inherited }: MatchSetting,
  state: AgentState,
  context: StepContext,
): Promise<StepResult<MatchEdge> | undefined> {
  const { model, values, extraValues, calendar, previous } = options;
  const { question, intent, language } = state.request;
  const request = intent.kind === 'answer' && (await matchBuiltInAnalysis(question, options));
  if (!request) return undefined;
  if (request === 'which_period') {
    const periods = suggestionTemplates[language].periods.map((label) => ({ label }));
    return { edge: 'done', outcome: { kind: 'clarify', by: 'matcher', missing: 'period', text: '', options: periods } };
  }
  if ('query' in request) {
    const query = { kind: 'metric', query: request.query } as const;
    const provenance = [...inherited, ...questionPeriodSources(state, context)];
    return { edge: 'query', interpretation: { query, followUp: previous !== undefined, provenance } };
  }
  const { query, applied } = applyPreferences({ metrics: [request.metric] }, state.thread.preferences);
  const plan = builtInPlan({ ...request, metric: query.metrics[0] ?? request.metric });
  const alone = previous && (await matchBuiltInAnalysis(question, { model, values, extraValues, calendar }));
  const provenance = digest(alone) === digest(request) ? [] : inherited;
  return { edge: 'plan', interpretation: { plan, appliedPreferences: applied, provenance } };
}

/** Whether the question is understood only with a metric, a value or an example that this person may not see. */
async function needsHiddenDefinition(question: string, options: MatchContext, full: SemanticModel): Promise<boolean> {
  const size = ({ metrics, dimensions, examples }: SemanticModel): number =>
    metrics.length + examples.length + sum(dimensions.map(({ values }) => 1 + Object.keys(values).length));
  if (size(options.model) >= size(full)) return false;
  const { kind } = await matchDirect(question, { ...options, model: full });
  return kind === 'query' || kind === 'example';
}

function askUnlessRemembered(
  outcome: TurnOutcome,
  provenance: Provenance,
  { thread }: AgentState,
): StepResult<MatchEdge> {
  const pick = outcome.kind === 'clarify' && findRememberedPick(outcome, thread.preferences);
  if (!pick) return { edge: 'done', outcome, interpretation: { provenance } };
  return {
    edge: 'query',
    interpretation: {
      query: { kind: 'metric', query: pick.query },
      appliedPreferences: [pick.preference.text],
      provenance,
    },
  };
}

function answerByExample(
  example: ModelExample,
  { calendar, reader }: Pick<StepContext, 'calendar' | 'reader'>,
  asked: StateChange['interpretation'] = {},
): StepResult<MatchEdge> {
  const sql = exampleSqlForToday(example, calendar);
  // The matcher's own reading is the one that was found wrong. The model is shown the example.
  if (sql === undefined) return leaveToModel('verified_dates');
  const provenance = [...(asked.provenance ?? []), ...exampleSources(example, reader)];
  return { edge: 'query', interpretation: { ...asked, query: { kind: 'sql', sql, author: 'example' }, provenance } };
}

function leaveToModel(reason: NoMatchReason, words: readonly string[] = []): StepResult<MatchEdge> {
  return { edge: 'unknown', generation: { unmatched: { reason, words } } };
}
