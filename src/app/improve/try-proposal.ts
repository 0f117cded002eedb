import { stemmer } from 'stemmer';
import { memoize } from '../../base/memoize.js';
import type { SemanticModel } from '../../semantic/model.js';
import type { MetricQuery } from '../../semantic/queries/metric-query.js';
import { findByName } from '../../semantic/queries/query-fields.js';
import { phraseKey } from '../../text/atoms.js';
import type { MissedQuestion } from './missed-questions.js';
import { applyProposal, type Proposal } from './proposal.js';
import type { QuestionReplay } from './replay.js';
import { metricDefinitionKey } from './sql-metric.js';

export interface ProposalTrial {
  readonly proposal: Proposal;
  /** Those that it answers with no model, and as a model did where one has. */
  readonly answered: readonly MissedQuestion[];
  /** Those that it would answer in another way than a model did. */
  readonly differing: readonly MissedQuestion[];
  /** More wordings hold its names than were replayed, so both lists may be short. */
  readonly isPartial: boolean;
}

/** A name gives no access, so it is no help to these. */
const refusedOutcomes = ['forbidden', 'masked_column'];

const maxReplayedWordings = 100;

const stemsOf = (text: string): string =>
  ` ${phraseKey(text)
    .split(' ')
    .map((word) => stemmer(word))
    .join(' ')} `;
const questionStems = memoize(({ text }: MissedQuestion) => stemsOf(text));

/** Replays the questions that hold one of the proposal's names. Undefined if the proposal would not load. */
export async function tryProposal(
  replay: QuestionReplay,
  proposal: Proposal,
  questions: readonly MissedQuestion[],
): Promise<ProposalTrial | undefined> {
  const model = applyProposal(replay.view.model, proposal, replay.view);
  if (!model) return undefined;
  const names = (proposal.kind === 'name' ? [proposal.name] : proposal.metric.names).map(stemsOf);
  const [answered, differing]: [MissedQuestion[], MissedQuestion[]] = [[], []];
  const affected = questions.filter(
    (question) =>
      !refusedOutcomes.includes(question.outcome) && names.some((name) => questionStems(question).includes(name)),
  );
  for (const question of affected.slice(0, maxReplayedWordings)) {
    const match = await replay.match(question, model);
    // A question that is understood without the proposal is no gain.
    if (match.kind === 'query' && (await replay.findUnknownWords(question)))
      (agrees(match.query, question, model, replay) ? answered : differing).push(question);
  }
  return { proposal, answered, differing, isPartial: affected.length > maxReplayedWordings };
}

function agrees(query: MetricQuery, question: MissedQuestion, model: SemanticModel, { view }: QuestionReplay): boolean {
  const { modelReading, freeSql } = question;
  if (modelReading) return readingKey(query, model) === readingKey(modelReading, model);
  if (!freeSql) return true;
  const written = freeSql.metric;
  const [metric, another] = query.metrics.map((name) => findByName(name, model.metrics));
  if (!written || !metric || another) return false;
  const filteredBy = (query.filters ?? []).map(({ field }) => field);
  return (
    metricDefinitionKey(metric, model, view.dialect.grammar) === written.key &&
    written.hasPeriod === (query.period !== undefined) &&
    written.groupCount === (query.by?.length ?? 0) + Number(query.grain !== undefined) &&
    written.filteredBy.toSorted().join() === filteredBy.sort().join()
  );
}

/** A model may write a field by any of its names, a period in its own way, and an order that nobody asked for. */
function readingKey(query: MetricQuery, model: SemanticModel): string {
  const { metrics, by = [], filters = [], order, grainAt, ...options } = query;
  const keyOf = (name: string): string => findByName(name, [...model.metrics, ...model.dimensions])?.name ?? name;
  const conditions = filters.map(({ field, op, values }) => `${keyOf(field)} ${op} ${values.map(String).sort()}`);
  const usedOptions = Object.entries(options).flatMap(([option, value]) => (value ? [option] : []));
  return JSON.stringify([metrics.map(keyOf), by.map(keyOf), conditions, usedOptions].map((list) => list.sort()));
}
