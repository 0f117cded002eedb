import { digest } from '../../base/digest.js';
import { memoize } from '../../base/memoize.js';
import { Problem } from '../../base/problem.js';
import { budget } from '../budget.js';
import { viewSources } from '../provenance/list-sources.js';
import type { AgentState } from '../state.js';
import type { StepContext } from '../step-context.js';
import type { Look, LookRound } from './look.js';
import type { LookResult } from './look-handler.js';
import { lookHandlerFor } from './look-handlers.js';

const resultsOfTurn = memoize((_: StepContext) => new Map<string, Promise<LookResult>>());

/** The same for two looks that differ only in white space. */
export function lookDigest(look: Look): string {
  return digest(JSON.stringify(look).replace(/(?:\s|\\n)+/g, ' '));
}

/** What an approval covers: this call, to the letter. */
export function callDigest(look: Look): string {
  return digest(look);
}

/** Looking ends after the last round, or at a round that asks for nothing new. */
export function mayLookAgain({ generation: { lookRounds = [], stoppedLooking } }: AgentState): boolean {
  return !stoppedLooking && lookRounds.length < budget.lookRounds;
}

/** Runs a round's looks side by side. Each runs once in a turn, however often a prompt shows it. */
export async function runLookRound(round: LookRound, state: AgentState, context: StepContext): Promise<LookResult[]> {
  const scope = {
    group: round.narrowed && !state.generation.ownView ? await context.getGroup() : undefined,
    awaitsApproval: state.approval.requiredReasons.length > 0,
  };
  async function run(look: Look): Promise<LookResult> {
    const handler = lookHandlerFor(look);
    const approvalId = state.approval.toolCalls?.[callDigest(look)]?.approvalId;
    try {
      // The config may have changed since the turn was stored.
      if (!handler.isOffered(context, { whole: false })) throw new Problem('look_not_offered');
      return await handler.run(look, context, { ...scope, approvalId });
    } catch (error) {
      if (!(error instanceof Problem) || error.code === 'database_unreachable' || context.signal.aborted) throw error;
      // A refusal can name anything that the asker has, and the database's error can quote their rows.
      const provenance = error.code === 'model_unusable' ? [] : viewSources(context.reader);
      return { text: `It failed: ${error.message}`, provenance };
    }
  }
  const results = resultsOfTurn(context);
  return Promise.all(
    round.looks.map((look) => {
      const key = `${lookDigest(look)} ${scope.group !== undefined}`;
      const result = results.get(key) ?? run(look);
      results.set(key, result);
      return result;
    }),
  );
}
