import { jsonrepair } from 'jsonrepair';
import type { z } from 'zod';
import { Problem } from '../base/problem.js';
import type { Completion } from './chat-model.js';

/**
 * Extracts the JSON object from a reply and validates it. The message of the `Problem` that it throws tells the model
 * what to repair.
 */
export function parseModelReply<S extends z.ZodType>(completion: Completion, schema: S): z.output<S> {
  if (completion.onlyThinking) throw new Problem('reply_only_thinking');
  // Repairing truncated JSON could produce shorter SQL that runs but is wrong.
  if (completion.cutOff) throw new Problem('reply_cut_off');
  const parsed = schema.safeParse(extractJsonObject(completion.text));
  if (parsed.success) return parsed.data;
  const issues = parsed.error.issues.slice(0, 3).map(({ path, message }) => `${path.join('.') || 'reply'}: ${message}`);
  throw new Problem('reply_format_wrong', { issues: issues.join('; ') });
}

function extractJsonObject(text: string): unknown {
  const fenced = text.startsWith('{') ? undefined : /```(?:json)?\s*(\{[\s\S]*?\})\s*```/i.exec(text)?.[1];
  const object = fenced ?? text.slice(text.indexOf('{'), text.lastIndexOf('}') + 1);
  try {
    // Models write null for keys that they do not need, so treat null as missing.
    return JSON.parse(jsonrepair(object), (_key, value: unknown) => value ?? undefined);
  } catch {
    throw new Problem('reply_not_json');
  }
}
