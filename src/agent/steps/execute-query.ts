import type { QueryLane } from '../../datasources/query-lanes.js';
import type { AgentQuery } from '../query/agent-query.js';
import { loadAnswerEnds } from '../query/answer-ends.js';
import { prepareQuery, storedResultKey } from '../query/prepare-query.js';
import { coverQuerySpellings } from '../query/query-spellings.js';
import { approvalHoldsBack } from '../query/value-visibility.js';
import type { AgentState } from '../state.js';
import type { StepContext, StepResult } from '../step-context.js';

/** An export may have many more rows than a card needs. */
const maxExportRows = 100_000;

/** Gets the rows: those of an earlier turn if this person's guarded SQL is the same, or else from the datasource. */
export async function executeQuery(
  state: AgentState,
  context: StepContext,
  lane: QueryLane = 'question',
): Promise<StepResult<'rows'>> {
  const { agent, signal } = context;
  const { guarded } = prepareQuery(state.interpretation, context);
  const exporting = state.request.intent.kind === 'export';
  const stored = state.result.reuseTurnId ? await context.loadArtifact('result', state.result.reuseTurnId) : undefined;
  const key = storedResultKey(guarded, context);
  if (stored?.key === key && !(exporting && stored.result.truncated)) {
    return { edge: 'rows', result: { fetched: { ...stored, cached: true } } };
  }
  context.progress('querying');
  const { query, notes } = await coverQuerySpellings(
    state.interpretation.query as AgentQuery,
    context,
    state.result.fresh,
  );
  const covered = prepareQuery({ query }, context);
  const spellings = { sql: covered.compiled?.sql ?? covered.sql, notes };
  const running = agent.datasource.run(covered.guarded, {
    signal,
    lane: context.lane ?? lane,
    fresh: state.result.fresh,
    version: agent.model.version,
    ...(exporting && { maxRows: maxExportRows }),
  });
  // Start after the query is sent. `presentAnswer` waits for the same reading and handles its errors.
  const loading = setImmediate(() => loadAnswerEnds(state, context).catch(() => {}));
  const fetched = await running.finally(() => clearImmediate(loading));
  // The next question cannot sample before its own approval, so its direct match depends on these.
  if (approvalHoldsBack(agent))
    await Promise.all(context.reader.model.dimensions.map((each) => context.valuesAfterApproval.ofDimension(each)));
  return { edge: 'rows', result: { fetched: { ...fetched, key, spellings } } };
}
