import { matchList } from '../../matcher/lists/match-list.js';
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
  lookups: Pick<MatchContext, 'values' | 'extraValues'>,
  last: HistoryEntry | undefined,
): Promise<Partial<Interpretation> | undefined> {
  const { model, schema, allowsFreeSql } = context.reader;
  const reading = await matchList(state.request.question, {
    ...lookups,
    model,
    schema,
    calendar: context.calendar,
    last: last?.query?.kind === 'sql' ? undefined : last?.query,
  });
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
