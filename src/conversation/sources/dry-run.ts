import type { Identity } from '../../access/people/person.js';
import type { Agent } from '../../agent/agent.js';
import { createStepContext } from '../../agent/run-graph.js';
import type { AgentState } from '../../agent/state.js';
import { applyStateChange } from '../../agent/state-change.js';
import type { StepContext, StepResult } from '../../agent/step-context.js';
import { matchWithoutModel } from '../../agent/steps/match-without-model.js';
import { screenQuestion } from '../../agent/steps/screen-question.js';
import type { ToolServers } from '../../agent/tools/tool-servers.js';
import type { PythonService } from '../../analysis/python-service.js';
import type { Models } from '../../llm/models.js';
import type { PromptRenderer } from '../../llm/prompt-renderer.js';
import type { ConversationConfig } from '../conversation-config.js';
import type { ConversationStore } from '../conversation-store.js';

export interface DryRunServices {
  readonly getConfig: () => ConversationConfig;
  readonly getModels: () => Models;
  readonly getPython: () => PythonService;
  readonly toolServers: ToolServers;
  readonly store: ConversationStore;
  readonly prompts: PromptRenderer;
  readonly now: () => number;
}

/** Reads a question as far as code can. No model is asked, no answer query runs, and nothing is shown or stored. */
export async function dryRunQuestion(
  services: DryRunServices,
  { agent, identity, signal }: { agent: Agent; identity: Identity; signal: AbortSignal },
  asked: AgentState,
): Promise<{ state: AgentState; context: StepContext; lastStep: StepResult<string> }> {
  const { getConfig, getModels, getPython, store, prompts, now } = services;
  const rejectCall = (): Promise<never> => Promise.reject(new Error('A dry run makes no such call.'));
  const context = await createStepContext(
    {
      agent,
      identity,
      signal,
      config: getConfig(),
      models: getModels(),
      python: getPython(),
      resultTables: rejectCall,
      toolServers: services.toolServers,
      prompts,
      now,
      loadArtifact: (kind, turnId) => store.entries.get(`${kind}:${turnId}`),
      progress: () => {},
      showLooks: async () => {},
      onAnalysis: () => {},
      getGroup: async () => undefined,
      mayCallModel: rejectCall,
      checkpoint: rejectCall,
    },
    asked.request.asOf,
    asked.usage,
  );
  const screening = await screenQuestion(asked, context);
  const screened = applyStateChange(asked, screening);
  const lastStep = screening.outcome ? screening : await matchWithoutModel(screened, context);
  return { state: applyStateChange(screened, lastStep), context, lastStep };
}
