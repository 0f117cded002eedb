import { digest } from '../../base/digest.js';
import { comparisonsOf, type MetricFilter, type MetricQuery } from '../../semantic/queries/metric-query.js';
import type { QueryScope } from '../../semantic/queries/semantic-query.js';
import { hasOwnWords } from '../../semantic/written-metrics/written-metrics.js';
import { isSameDays } from '../../text/periods/arithmetic.js';
import { findPeriods } from '../../text/periods/find-periods.js';
import { historyReplySources } from '../history.js';
import { createPhraseTest } from '../phrase-test.js';
import { prepareQuery } from '../query/prepare-query.js';
import { withoutPeriodPhrases } from '../query/question-periods.js';
import type { AgentState } from '../state.js';
import type { StateChange } from '../state-change.js';
import type { StepContext } from '../step-context.js';
import { rowSources } from './list-sources.js';
import { provenanceOf } from './provenance.js';

type AccountedQuery = QueryScope & Pick<MetricQuery, 'compare' | 'bands'>;

/**
 * Lets a compiled query stay in the group after a private prompt, as the card that code writes for it. The model's words
 * are dropped. The model also chose the values, the limit, the bands and the periods, so the group must know each of them already.
 */
export async function dropPrivateWords(state: AgentState, context: StepContext): Promise<StateChange> {
  const { query, findings, reading } = state.interpretation;
  const isFromModel = state.generation.modelWritten || (reading?.reused && !state.result.reuseTurnId);
  // A finding is a warning that the asker must get, and it may quote a stored value.
  if (!isFromModel || !query || query.kind === 'sql' || findings.length > 0) return {};
  if (query.kind === 'metric' && hasOwnWords(query.query, context.reader.model)) return {};
  const group = state.request.intent.kind === 'double_check' ? undefined : await context.getGroup();
  if (!group || (await group.maySee(provenanceOf(state.interpretation)))) return {};
  // An answer that is private anyway keeps its assumption.
  if (!(await group.maySee(rowSources(prepareQuery({ query }, context), context.reader)))) return {};

  const earlier: AccountedQuery[] = [];
  for (const entry of state.thread.history.recent)
    if (entry.query && entry.query.kind !== 'sql' && (await group.maySee(historyReplySources(entry))))
      earlier.push(entry.query.query);
  if (!isAccountedFor(query.query, state.request.question, earlier, context)) return {};
  return { interpretation: { title: undefined, assumption: undefined, cited: [], provenance: [] } };
}

function isAccountedFor(
  { filters = [], limit, period, compare, bands }: AccountedQuery,
  question: string,
  earlier: readonly AccountedQuery[],
  { reader, calendar }: StepContext,
): boolean {
  const { periods } = findPeriods(question, calendar);
  const questionHas = createPhraseTest(withoutPeriodPhrases(question, periods));
  // An empty value, or one of punctuation only, would be found in any question.
  const isSaid = (value: unknown): boolean =>
    /^[\p{L}\p{N}][\p{L}\p{N} .'-]*$/u.test(String(value)) && questionHas(String(value));
  const knownPeriods = [...[...periods, ...earlier].map((known) => known.period), ...earlier.flatMap(comparisonsOf)];
  const isKnown = (filter: MetricFilter): boolean => {
    const synonyms = new Map(
      Object.entries(reader.model.dimensions.find(({ name }) => name === filter.field)?.values ?? {}),
    );
    return (
      earlier.some((query) => query.filters?.some((each) => digest(each) === digest(filter))) ||
      filter.values.every((value) => [value, ...(synonyms.get(String(value)) ?? [])].some(isSaid))
    );
  };
  return (
    filters.every(isKnown) &&
    (limit === undefined || isSaid(limit) || earlier.some((query) => query.limit === limit)) &&
    ([...(bands?.edges ?? []), ...(bands?.step ? [bands.step] : [])].every(isSaid) ||
      earlier.some((query) => digest(query.bands) === digest(bands))) &&
    [period, ...comparisonsOf({ compare })].every(
      (each) => typeof each !== 'object' || knownPeriods.some((known) => isSameDays(known, each)),
    )
  );
}
