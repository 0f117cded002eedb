import { ignoreProblem } from '../../base/problem.js';
import { scopeOf } from '../../semantic/queries/semantic-query.js';
import { findPeriods } from '../../text/periods/find-periods.js';
import type { Period } from '../../text/periods/period.js';
import { wordingKey } from '../../text/wording-key.js';
import type { HistoryEntry } from '../history.js';
import { allowsParts } from '../parts/accept-parts.js';
import { maySeeProvenance } from '../provenance/may-see.js';
import { provenanceOf } from '../provenance/provenance.js';
import { loadAskerRows } from '../query/asker-rows.js';
import { prepareQuery } from '../query/prepare-query.js';
import type { AgentState } from '../state.js';
import { applyStateChange } from '../state-change.js';
import type { StepContext, StepResult } from '../step-context.js';
import { findReadingKeys } from './reading-keys.js';
import { indexOfPeriod, mapPeriods } from './reading-periods.js';

/** Answers a wording as a model read it before, for the periods that it means now. */
export async function reuseReading(
  state: AgentState,
  context: StepContext,
): Promise<StepResult<'query' | 'parts'> | undefined> {
  const { agent, identity, calendar } = context;
  const { question, directOnly } = state.request;
  if (!agent.readings || directOnly) return undefined;
  const found = findPeriods(question, calendar);
  const periods = found.periods.map(({ period }) => period);
  if (mayFollowUp(state, periods)) return undefined;

  const { personal, shared } = await findReadingKeys(agent.readings, state, context);
  const own = await agent.readings.get(personal);
  const reading = own ?? (await agent.readings.get(shared));
  if (!reading || reading.periods.length !== periods.length) return undefined;
  if (reading.onlyOn ? reading.onlyOn !== calendar.today : found.unresolved.length > 0) return undefined;
  // The only private words behind a person's own reading are their preferences, which its key covers.
  const sources = provenanceOf(reading.interpretation).filter(({ kind }) => !own || kind !== 'private');
  if (!(await maySeeProvenance([identity], sources, { agent, asker: identity }))) return undefined;

  const moved = mapPeriods(
    reading.interpretation,
    (period) => periods[indexOfPeriod(reading.periods, period)] ?? period,
  );
  const interpretation = { ...moved, reading: { key: own ? personal : shared, reused: true } };
  if (moved.parts) return allowsParts(state) ? { edge: 'parts', interpretation } : undefined;
  // A column that it names may have been dropped since.
  await loadAskerRows(applyStateChange(state, { interpretation }), context);
  return ignoreProblem(() => prepareQuery(moved, context)) && { edge: 'query', interpretation };
}

/** A wording that stood alone once may still take a filter, a grouping or a period over from its thread. */
function mayFollowUp({ request, thread: { history } }: AgentState, periods: readonly Period[]): boolean {
  const key = wordingKey(request.question);
  const isRepeated = ({ question, shown }: HistoryEntry): boolean =>
    shown?.reading !== undefined && wordingKey(question) === key;
  const addsNothing = ({ query }: HistoryEntry): boolean => {
    if (query?.kind !== 'metric') return false;
    const { filters = [], by = [], grain, period } = scopeOf(query);
    return filters.length + by.length === 0 && !grain && (!period || periods.length > 0);
  };
  return !history.recent.some(isRepeated) && !history.recent.every(addsNothing);
}
