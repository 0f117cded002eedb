import type { ModelConfig } from '../../config/config.js';
import { chatModel } from '../../llm/chat-model.js';
import { Problem } from '../../problem.js';
import { attempt, type Bench, type Item, ok } from './item.js';

/** Goes straight to the role's own model, so that a fallback cannot hide its failure. */
export function modelItems(role: string, config: ModelConfig, { locate }: Bench): Promise<Item[]> {
  return attempt(['models', role], locate, async () => {
    const model = chatModel(config);
    if (role === 'embedding') {
      const [vector] = await model.embed(['revenue']);
      if (!vector?.length) throw new Problem('model_rejected', 'The server sent no embedding.');
    } else {
      const messages = [{ role: 'user', content: 'Reply with the word OK.' }] as const;
      await model.complete({ messages, signal: new AbortController().signal });
    }
    return [ok(`Model ${role}: ${config.model} answers`)];
  });
}
