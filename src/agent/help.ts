import type { Context } from './context.js';
import type { Help } from './outcome.js';
import type { State } from './state.js';
import { suggestionsFor } from './suggestions.js';

const most = 4;

/** "What can I ask?", from what this person can see. A model's examples fill in where there are no metrics. */
export async function helpFor({ language }: State, context: Context, examples: readonly string[] = []): Promise<Help> {
  const direct = await suggestionsFor({ language }, context);
  const suggestions = direct.length > 0 ? direct : examples.slice(0, most).map((example) => example.slice(0, 200));
  const tables = direct.length > 0 ? [] : context.reader.schema.tables.slice(0, 20).map(({ name }) => name);
  return { kind: 'help', suggestions, tables, about: context.agent.config.description };
}
