import { digest } from '../../base/digest.js';
import { Problem } from '../../base/problem.js';
import { namesHiddenValue } from '../../catalog/definitions/hidden-value-mention.js';
import type { FoundNames } from '../../catalog/lookups/find-names.js';
import { matchBuiltInAnalysis } from '../../matcher/analysis/match-analysis.js';
import { findDefinition } from '../../matcher/definitions/find-definition.js';
import { findRememberedPick } from '../../matcher/habits.js';
import { matchOverview } from '../../matcher/parts/match-overview.js';
import { applyPreferences, applyScopePreferences, isFreeText } from '../../matcher/preferences.js';
import { matchDirect } from '../../matcher/questions/match.js';
import type { NoMatchReason } from '../../matcher/questions/no-match.js';
import { suggestionTemplates } from '../../matcher/questions/suggestion-templates.js';
import { isAlert } from '../../matcher/schedules/schedule-request.js';
import { matchSequence } from '../../matcher/sequences/match-sequence.js';
import type { ModelExample } from '../../semantic/model.js';
import { buildWhyRequest } from '../../semantic/queries/built-in-request.js';
import { holdScheduleForConfirmation } from '../confirm-schedule.js';
import { endsWithMiss, findFollowUpBase, historyReplySources } from '../history.js';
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

async function matchQuestion(
  state: AgentState,
  context: StepContext,
  names?: FoundNames,
): Promise<StepResult<MatchEdge>> {
  const { reader, calendar, agent, identity } = context;
  const values = approvalHoldsBack(agent)
    ? agent.catalog.cachedValuesFor(agent.getValueSampler(identity))
    : context.values;
  const history = await rereadOutdatedTurns(state.thread.history, async (question, previous) => {
    const match = await matchDirect(question, {
      values,
      calendar,
      previous,
      afterMiss: !previous,
      model: reader.model,
    });
    return match.kind === 'query' ? match.query : undefined;
  });
  const afterMiss = endsWithMiss(history);
  const answered = findFollowUpBase(history);
  const last = afterMiss ? undefined : answered;
  const whyComparison = whyPlanComparison(last?.plan);
  const previous =
    last?.query?.kind === 'metric' ? last.query.query : (whyComparison ?? overviewBaseQuery(last, reader.model));
  // An edit of the last query keeps the values that a model may have put in it.
  const inherited = last && previous ? historyReplySources(last) : [];
  // A built-in analysis cannot offer buttons for a name, so it is given only those that are certain.
  const extraValues = names && toExtraValues(names.matches.filter((match) => isCertainName(match, names)));
  const matchOptions = { values, extraValues, calendar, previous, afterOther: answered && !previous, afterMiss };
  const { intent } = state.request;
  const needsMetric = intent.kind === 'schedule' && isAlert(intent.request);
  const found = await matchDirect(state.request.question, {
    ...matchOptions,
    extraValues: names && toExtraValues(names.matches),
    model: reader.model,
  });
  const needsModelForPreferences =
    state.thread.preferences.some(isFreeText) && context.hasModel('sql') && !state.request.directOnly;
  if (needsModelForPreferences && (found.kind === 'query' || found.kind === 'clarify'))
    return leaveToModel('preference');
  const whichName = names && askWhichName(found, names, state, context);
  if (whichName) return askUnlessRemembered(whichName.outcome, [...inherited, ...whichName.provenance], state);

  switch (found.kind) {
    case 'query': {
      const swapped = applyPreferences(found.query, state.thread.preferences);
      // A follow-up has the filters already, or has just removed them.
      const scoped = applyScopePreferences(swapped.query, found.followUp ? [] : state.thread.preferences, reader.model);
      const { query } = scoped;
      const applied = [...swapped.applied, ...scoped.applied];
      // After "why?", "and South?" asks why again, and "by channel" asks for the change in each.
      const asksWhyAgain =
        whyComparison && found.followUp && !query.by?.length && state.request.intent.kind === 'answer';
      const why = asksWhyAgain && buildWhyRequest(query, reader.model);
      const provenance = [
        ...(found.followUp ? inherited : questionPeriodSources(state, context)),
        // The filters' values may have been said in private.
        ...(scoped.applied.length > 0 ? saidInPrivate : []),
      ];
      const parts =
        found.followUp &&
        allowsParts(state) &&
        continueOverview(last, found.query, state.request.question, reader.model);
      if (parts) return { edge: 'parts', interpretation: { parts, followUp: true, provenance } };
      if (why)
        return { edge: 'plan', interpretation: { plan: builtInPlan(why), appliedPreferences: applied, provenance } };
      const verified = !needsMetric && (await findVerifiedAnswer(query, { model: reader.model, values, calendar }));
      if (verified)
        return answerByExample(verified, context, { chart: found.chart, appliedPreferences: applied, provenance });
      return {
        edge: 'query',
        interpretation: {
          query: { kind: 'metric', query },
          appliedPreferences: applied,
          chart: found.chart,
          followUp: found.followUp,
          provenance,
        },
      };
    }
    case 'example':
      return answerByExample(found.example, context);
    case 'clarify':
      return askUnlessRemembered(
        { kind: 'clarify', by: 'matcher', text: found.text, options: found.options },
        inherited,
        state,
      );
    case 'chart':
      return afterMiss ? leaveToModel('after_miss') : (redrawLastResult(state, found.chart) ?? leaveToModel('unclear'));
    case 'none': {
      const definition = await findDefinition(state.request.question, {
        model: reader.model,
        knowledge: agent.getKnowledge(context.identity),
      });
      if (definition)
        return {
          edge: 'done',
          interpretation: { provenance: definition.passages.flatMap(passageSources) },
          outcome: { kind: 'definition', definition },
        };
      // The model is not told what the word means, so it might leave the filter out and give a wider number.
      if (namesHiddenValue(state.request.question, reader.model, agent.model))
        throw new Problem('question_not_covered');
      const sequenceOptions = { ...matchOptions, last: last?.query?.kind === 'sql' ? undefined : last?.query };
      const sequence =
        !needsModelForPreferences &&
        (await matchSequence(state.request.question, { ...sequenceOptions, model: reader.model }));
      if (sequence) {
        const provenance =
          sequence.usesLast && last ? historyReplySources(last) : questionPeriodSources(state, context);
        const { query, chart, usesLast: followUp } = sequence;
        return { edge: 'query', interpretation: { query, chart, followUp, provenance } };
      }
      const hidesSequence =
        (reader.model.sequences?.length ?? 0) < (agent.model.sequences?.length ?? 0) &&
        !needsModelForPreferences &&
        (await matchSequence(state.request.question, { ...sequenceOptions, model: agent.model }));
      if (hidesSequence) throw new Problem('question_not_covered');
      const overview =
        allowsParts(state) && (await matchOverview(state.request.question, { ...matchOptions, model: reader.model }));
      if (overview)
        return {
          edge: 'parts',
          interpretation: { parts: { kind: 'overview', query: overview.query }, periodPhrase: overview.periodPhrase },
        };
      const request =
        state.request.intent.kind === 'answer' &&
        !needsModelForPreferences &&
        (await matchBuiltInAnalysis(state.request.question, { ...matchOptions, model: reader.model }));
      if (request === 'which_period') {
        const options = suggestionTemplates[state.request.language].periods.map((label) => ({ label }));
        return { edge: 'done', outcome: { kind: 'clarify', by: 'matcher', missing: 'period', text: '', options } };
      }
      if (request && 'query' in request) {
        const query = { kind: 'metric', query: request.query } as const;
        const provenance = [...inherited, ...questionPeriodSources(state, context)];
        return { edge: 'query', interpretation: { query, followUp: previous !== undefined, provenance } };
      }
      if (request) {
        const { query, applied } = applyPreferences({ metrics: [request.metric] }, state.thread.preferences);
        const plan = builtInPlan({ ...request, metric: query.metrics[0] ?? request.metric });
        const alone =
          previous &&
          (await matchBuiltInAnalysis(state.request.question, { values, extraValues, calendar, model: reader.model }));
        const provenance = digest(alone) === digest(request) ? [] : inherited;
        return { edge: 'plan', interpretation: { plan, appliedPreferences: applied, provenance } };
      }
      const list =
        !needsModelForPreferences && (await matchListQuery(state, context, { values, extraValues, names }, last));
      if (list) return { edge: 'query', interpretation: list };
      const searched = names ? undefined : await findQuestionNames(state.request.question, context);
      if (searched?.matches.length) return matchQuestion(state, context, searched);
      if (searched?.gaveUp && !context.hasModel('sql') && !state.request.directOnly)
        throw new Problem('name_search_gave_up');
      const size = ({ metrics, dimensions, examples }: typeof agent.model): number =>
        metrics.length +
        examples.length +
        dimensions.reduce((sum, each) => sum + 1 + Object.keys(each.values).length, 0);
      // Refuse a question about a metric or a value that this person may not see. The model would answer with the
      // most similar visible one instead.
      const unrestrictedMatch =
        size(reader.model) < size(agent.model) &&
        (await matchDirect(state.request.question, { ...matchOptions, model: agent.model }));
      if (unrestrictedMatch && (unrestrictedMatch.kind === 'query' || unrestrictedMatch.kind === 'example')) {
        throw new Problem('question_not_covered');
      }
      return leaveToModel(
        found.reason,
        found.unread.map(({ text }) => text),
      );
    }
  }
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
