import { digest } from '../../base/digest.js';
import { toOverviewQuery } from '../../matcher/parts/match-overview.js';
import { findQuestionSplits, type QuestionSplit } from '../../matcher/parts/split-questions.js';
import type { SemanticModel } from '../../semantic/model.js';
import type { MetricQuery } from '../../semantic/queries/metric-query.js';
import { findOverview } from '../../semantic/queries/overview-query.js';
import { scopeOf } from '../../semantic/queries/semantic-query.js';
import { findPeriods } from '../../text/periods/find-periods.js';
import type { HistoryEntry } from '../history.js';
import { createPhraseTest } from '../phrase-test.js';
import { mergeProvenance, type Provenance } from '../provenance/provenance.js';
import type { AgentState } from '../state.js';
import { applyStateChange } from '../state-change.js';
import type { StepContext, StepResult } from '../step-context.js';
import type { PartQuestion, PartsRequest } from './parts-request.js';

type MatchOne = (state: AgentState) => Promise<StepResult<string>>;

/** The query that a follow-up to an overview edits: its first metric, as the card showed it. */
export function overviewBaseQuery(entry: HistoryEntry | undefined, model: SemanticModel): MetricQuery | undefined {
  if (entry?.parts?.kind !== 'overview') return undefined;
  const { filters, compare } = entry.parts.query;
  const metrics = findOverview(entry.parts.query, model)?.metrics.slice(0, 1);
  return metrics && { metrics, period: entry.period, ...(filters && { filters }), ...(compare && { compare }) };
}

/** "And last week?" after an overview is the overview again. A message that names the metric is about that alone. */
export function continueOverview(
  entry: HistoryEntry | undefined,
  edited: MetricQuery,
  message: string,
  model: SemanticModel,
): PartsRequest | undefined {
  const last = entry?.parts;
  if (last?.kind !== 'overview') return undefined;
  const lead = model.metrics.find(({ name }) => name === findOverview(last.query, model)?.metrics[0]);
  if (!lead || lead.names.some(createPhraseTest(message))) return undefined;
  const scope = toOverviewQuery(edited, lead.name);
  // The days that were shown must not take the place of a period that moves.
  const period = digest(edited.period) === digest(entry?.period) ? last.query.period : edited.period;
  return scope && { kind: 'overview', query: { name: last.query.name, metrics: last.query.metrics, ...scope, period } };
}

/** Reads a message as several questions, if `matchOne` understands each of them. */
export async function matchSeveralQuestions(
  state: AgentState,
  context: StepContext,
  matchOne: MatchOne,
): Promise<StepResult<'parts'> | undefined> {
  const hasPeriod = (text: string): boolean => findPeriods(text, context.calendar).periods.length > 0;
  // In "refunds and revenue by product last month", the period is meant for both.
  const splits = findQuestionSplits(state.request.question).filter(
    ({ questions, isLoose }) => !isLoose || questions.every(hasPeriod),
  );
  for (const split of splits) {
    const matched = await matchInTurn(split, state, matchOne);
    if (matched) return matched;
  }
  return undefined;
}

/** Each question is read as if it were sent after the one before it, so it may leave out what that one said. */
async function matchInTurn(
  { questions: texts, isLoose }: QuestionSplit,
  state: AgentState,
  matchOne: MatchOne,
): Promise<StepResult<'parts'> | undefined> {
  const questions: PartQuestion[] = [];
  const sources: Provenance[] = [];
  const appliedPreferences = new Set<string>();
  let { history } = state.thread;
  for (const question of texts) {
    const { edge, interpretation } = await matchOne(
      applyStateChange(state, { request: { question }, thread: { history } }),
    );
    const { query, chart, provenance = [], appliedPreferences: applied = [] } = interpretation ?? {};
    if (edge !== 'query' || !query) return undefined;
    questions.push({ question, query, chart });
    sources.push(provenance);
    for (const text of applied) appliedPreferences.add(text);
    const period = query.kind === 'sql' ? undefined : scopeOf(query).period;
    const entry = { turnId: '', question, query, period, fingerprint: '', inGroup: true, provenance };
    history = { ...history, recent: [...history.recent, entry] };
  }
  const hasFilters = questions.map(({ query }) => query.kind !== 'sql' && Boolean(scopeOf(query).filters?.length));
  if (new Set(questions.map(({ query }) => digest(query))).size < questions.length) return undefined;
  // In "revenue last month and refunds this month in the East", the filter may be meant for both.
  if (isLoose && new Set(hasFilters).size > 1) return undefined;
  return {
    edge: 'parts',
    interpretation: {
      parts: { kind: 'questions', questions },
      provenance: mergeProvenance(...sources),
      appliedPreferences: [...appliedPreferences],
    },
  };
}
