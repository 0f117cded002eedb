import { mayLookAgain, runLookRound } from '../looks/run-looks.js';
import type { Provenance } from '../provenance/provenance.js';
import type { AgentState } from '../state.js';
import type { StepContext } from '../step-context.js';
import { joinPrompts, modelMessage, type Prompt } from './prompt.js';

/** The results of older rounds are shortened. */
const roundsShownInFull = 2;

/** The turn's earlier replies in order, each followed by its error or by what its looks found. */
export async function buildExchanges(
  state: AgentState,
  context: StepContext,
  turnSources: Provenance,
): Promise<Prompt & { readonly cited: readonly string[]; readonly quotableTexts: readonly string[] }> {
  const { attempts, lookRounds = [] } = state.generation;
  const results = await Promise.all(lookRounds.map((round) => runLookRound(round, state, context)));
  const looked = lookRounds.map(({ looks, afterAttempts }, at) => {
    const found = results[at] ?? [];
    const age = lookRounds.length - 1 - at;
    return {
      place: afterAttempts,
      reply: JSON.stringify({ kind: 'look', at: looks }),
      task: 'look',
      variables: {
        results: found.map(({ text, brief = text }) => (age < roundsShownInFull ? text : brief)),
        hasTools: looks.some(({ kind }) => kind === 'tool'),
        mustAnswer: age === 0 && !mayLookAgain(state),
      },
      provenance: found.flatMap(({ provenance }) => provenance),
    };
  });
  // `requestRepair` has added the sources of each error to the turn's record.
  const failed = attempts.map(({ reply, error, isDoubt }, at) => ({
    place: at + 0.5,
    reply,
    task: isDoubt ? 'doubt' : 'repair',
    variables: { error },
    provenance: turnSources,
  }));
  const prompts: Prompt[] = [];
  for (const { reply, task, ...part } of [...looked, ...failed].sort((a, b) => a.place - b.place))
    prompts.push(modelMessage(reply, turnSources), await context.prompt(task, part));
  const knowledge = results.flat().filter(({ cited }) => cited !== undefined);
  return {
    ...joinPrompts(...prompts),
    cited: knowledge.flatMap(({ cited = [] }) => cited),
    quotableTexts: knowledge.map(({ text }) => text),
  };
}
