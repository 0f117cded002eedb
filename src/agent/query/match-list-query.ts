import type { FoundNames } from '../../catalog/lookups/find-names.js';
import { matchList } from '../../matcher/lists/match-list.js';
import type { ListReading } from '../../matcher/lists/read-list.js';
import type { MatchContext } from '../../matcher/questions/match.js';
import { lookupMetricQuery } from '../../semantic/lists/list-compiler.js';
import { type HistoryEntry, historyReplySources } from '../history.js';
import type { Interpretation } from '../interpretation.js';
import type { AgentState } from '../state.js';
import type { StepContext } from '../step-context.js';
import { questionPeriodSources } from './question-periods.js';

/** The question as a list or a look-up, if it is plainly one. `last` is the turn that it may follow up on. */
export async function matchListQuery(
  state: AgentState,
  context: Pick<StepContext, 'reader' | 'calendar'>,
  { values, extraValues: certain, names }: Pick<MatchContext, 'values' | 'extraValues'> & { names?: FoundNames },
  last: HistoryEntry | undefined,
): Promise<Partial<Interpretation> | undefined> {
  const { model, schema, allowsFreeSql } = context.reader;
  const read = (extraValues: MatchContext['extraValues']): Promise<ListReading | undefined> =>
    matchList(state.request.question, {
      values,
      extraValues,
      model,
      schema,
      calendar: context.calendar,
      last: last?.query?.kind === 'sql' ? undefined : last?.query,
    });
  const candidates = names?.matches.map(({ dimension, phrase, names: found }) => ({
    dimension: dimension.name,
    text: phrase,
    values: found,
  }));
  const reading = (await read(certain)) ?? (candidates && allowsFreeSql && asSearch(await read(candidates)));
  if (!reading) return undefined;
  const { query, followUp } = reading;
  // Someone who may not read rows still gets the figures of a look-up.
  const figures = !allowsFreeSql && lookupMetricQuery(query, model);
  return {
    query: figures ? { kind: 'metric', query: figures } : { kind: 'list', query },
    followUp,
    provenance: followUp && last ? historyReplySources(last) : questionPeriodSources(state, context),
  };
}

/** A look-up by a part of a name shows the row that it fits, or lists those that it may mean. */
function asSearch(reading: ListReading | undefined): ListReading | undefined {
  if (!reading?.query.withMetrics) return undefined;
  const { table, filters } = reading.query;
  return filters?.[0]?.values.length === 1 ? reading : { query: { table, filters }, followUp: false };
}
