import type { HelpOutcome } from './outcome.js';
import type { AgentState } from './state.js';
import type { StepContext } from './step-context.js';
import { suggestDirectQuestions } from './suggestions.js';

const maxExamples = 4;

/** "What can I ask?", from what this person can see. A model's examples fill in where there are no metrics. */
export async function buildHelp(
  { request: { language } }: AgentState,
  context: StepContext,
  examples: readonly string[] = [],
): Promise<HelpOutcome> {
  const direct = await suggestDirectQuestions({ language }, context);
  const suggestions =
    direct.length > 0 ? direct : examples.slice(0, maxExamples).map((example) => example.slice(0, 200));
  const tables = direct.length > 0 ? [] : context.reader.schema.tables.slice(0, 20).map(({ name }) => name);
  return { kind: 'help', suggestions, tables, about: context.agent.config.description };
}
