import { jsonrepair } from 'jsonrepair';
import type { z } from 'zod';
import { Problem } from '../problem.js';
import type { Completion } from './chat-model.js';

/** The JSON object in a reply, checked. The `Problem` it throws tells the model what to mend. */
export function readReply<S extends z.ZodType>(completion: Completion, schema: S): z.output<S> {
  if (completion.onlyThinking) throw new Problem('model_cut_off', 'The model spent its whole token limit on thinking.');
  // Mending a cut-off reply could turn it into shorter SQL that runs and is wrong.
  if (completion.cutOff) throw new Problem('model_cut_off', 'The reply was cut off at the token limit.');
  const parsed = schema.safeParse(objectIn(completion.text));
  if (parsed.success) return parsed.data;
  const issues = parsed.error.issues.slice(0, 3).map(({ path, message }) => `${path.join('.') || 'reply'}: ${message}`);
  throw new Problem('model_unusable', `The reply does not fit the format. ${issues.join('; ')}.`);
}

function objectIn(text: string): unknown {
  const fenced = text.startsWith('{') ? undefined : /```(?:json)?\s*(\{[\s\S]*?\})\s*```/i.exec(text)?.[1];
  const object = fenced ?? text.slice(text.indexOf('{'), text.lastIndexOf('}') + 1);
  try {
    // Models write null for a key they have no use for.
    return JSON.parse(jsonrepair(object), (_key, value: unknown) => value ?? undefined);
  } catch {
    throw new Problem('model_unusable', 'The reply is not one whole JSON object.');
  }
}
