import { ignoreProblem } from '../../base/problem.js';
import type { RecallResult } from '../../catalog/recall/recall-result.js';
import type { Passage } from '../../knowledge/entry.js';
import type { HistoryEntry, ThreadHistory } from '../history.js';
import { findQuestionNames, maxNameChoices, toMentions } from '../names/question-names.js';
import { rowSources } from '../provenance/list-sources.js';
import type { Provenance } from '../provenance/provenance.js';
import { type PreparedQuery, prepareQuery, storedResultKey } from '../query/prepare-query.js';
import { approvalHoldsBack, mayReadValuesForModel } from '../query/value-visibility.js';
import { questionWords } from '../request-texts.js';
import type { AgentState } from '../state.js';
import type { StepContext } from '../step-context.js';

/** What a question's prompt may say about the data and the thread. */
export interface PromptMaterial {
  readonly recalled: RecallResult;
  readonly passages: readonly Passage[];
  readonly history: ThreadHistory;
  /** The thread's last query, if the asker may run it, and its first rows, if the model may see them. */
  readonly previous?: { readonly provenance: Provenance; readonly rows?: readonly (readonly (string | null)[])[] };
}

const maxPreviousRows = 3;

/** Gathers the material as the asker sees it. */
export async function gatherPromptMaterial(state: AgentState, context: StepContext): Promise<PromptMaterial> {
  const { agent, reader } = context;
  const { intent } = state.request;
  const { history } = state.thread;
  const last = history.recent.at(-1);
  const previous = ignoreProblem(() => last?.query && prepareQuery({ query: last.query }, context));
  const first = intent.kind === 'double_check' ? intent.first : undefined;
  const keepTables = first?.tables ?? previous?.guarded.tables;
  const values = mayReadValuesForModel(context);
  // The server refused the first prompt as too long, so its context is smaller than the config says.
  const contextTokens = context.contextTokens / (state.generation.shortPrompt ? 4 : 1);
  const { matches = [] } = values ? await findQuestionNames(questionWords(state), context) : {};
  const named = matches
    .filter(({ names }) => names.length <= maxNameChoices)
    .flatMap((match) => toMentions(match, context));
  const [recalled, passages, rows] = await Promise.all([
    agent.catalog.recall(questionWords(state), reader, { keepTables, values, named, contextTokens }),
    agent.getKnowledge(context.identity).recall(questionWords(state)),
    last && previous && loadFirstRows(last, previous, context),
  ]);
  return { recalled, passages, history, previous: previous && { provenance: rowSources(previous, reader), rows } };
}

async function loadFirstRows(
  { turnId }: HistoryEntry,
  { guarded }: PreparedQuery,
  context: StepContext,
): Promise<(string | null)[][] | undefined> {
  if (!context.agent.config.valuesToModel || approvalHoldsBack(context.agent, [guarded])) return undefined;
  const stored = await context.loadArtifact('result', turnId);
  if (stored?.key !== storedResultKey(guarded, context)) return undefined;
  return stored.result.rows
    .slice(0, maxPreviousRows)
    .map((row) => row.slice(0, 6).map((cell) => cell?.slice(0, 60) ?? null));
}
