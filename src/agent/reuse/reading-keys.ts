import { wordingKey } from '../../text/wording-key.js';
import type { AgentState } from '../state.js';
import type { StepContext } from '../step-context.js';
import type { ReadingStore } from './reading.js';

/**
 * The keys cover what a prompt would hold: the view, which includes the version of the semantic model, the instructions,
 * the preferences and the knowledge that the wording recalls. A change in any of them leaves the reading unused.
 */
export async function findReadingKeys(
  readings: ReadingStore,
  { request: { question }, thread: { preferences } }: AgentState,
  { agent, reader, identity }: Pick<StepContext, 'agent' | 'reader' | 'identity'>,
): Promise<{ shared: string; personal: string }> {
  const passages = await agent.getKnowledge(identity).recall(question);
  const dependencies = [
    wordingKey(question),
    reader.fingerprint,
    agent.config.instructions,
    preferences.map(({ text }) => text),
    passages.map(({ reference }) => reference),
  ];
  return { shared: readings.keyFor(dependencies), personal: readings.keyFor(dependencies, identity.id) };
}
