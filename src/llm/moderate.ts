import { z } from 'zod';
import type { Completion } from './chat-model.js';
import type { ModelRequest } from './model-request.js';
import type { Models } from './models.js';
import { parseModelReply } from './parse-model-reply.js';
import type { PromptRenderer } from './prompt-renderer.js';

const verdictSchema = z.object({ allowed: z.boolean() });

interface ModerationVerdict {
  readonly allowed: boolean;
  readonly usage: { readonly modelCalls: number; readonly promptTokens: number; readonly completionTokens: number };
}

/** With no `moderation` model, all text is allowed. If that model fails, its `Problem` is thrown, so nothing passes. */
export async function moderate(
  { getModels, prompts }: { getModels: () => Models; prompts: PromptRenderer },
  text: string,
  signal: AbortSignal,
): Promise<ModerationVerdict> {
  const models = getModels();
  if (!text.trim() || !models.has('moderation'))
    return { allowed: true, usage: { modelCalls: 0, promptTokens: 0, completionTokens: 0 } };
  return requestVerdict((request) => models.complete('moderation', request), prompts, text, signal);
}

export async function requestVerdict(
  complete: (request: ModelRequest) => Promise<Completion>,
  prompts: PromptRenderer,
  text: string,
  signal: AbortSignal,
): Promise<ModerationVerdict> {
  const messages = await prompts('moderate', { text });
  const completion = await complete({ messages, schema: z.toJSONSchema(verdictSchema), signal });
  const { promptTokens, completionTokens } = completion;
  return { ...parseModelReply(completion, verdictSchema), usage: { modelCalls: 1, promptTokens, completionTokens } };
}
