import type { Message } from './chat-model.js';
import type { Usage } from './raw-reply.js';

/** A count below this is a gateway's placeholder: no server cuts a prompt so short. */
const leastRealCount = 100;
/** Ollama keeps half of its context, so a cut prompt counts for less than half of its tokens. */
const suspectShare = 0.75;

/** The number of prompt tokens that a server reports, if that is too few for any tokenizer. */
export function suspectCount(messages: readonly Message[], usage: Usage | undefined): number | undefined {
  if (!usage?.prompt_tokens) return undefined;
  const cached =
    usage.prompt_tokens_details?.cached_tokens ||
    usage.prompt_cache_hit_tokens ||
    (usage.cache_read_input_tokens ?? 0) + (usage.cache_creation_input_tokens ?? 0);
  // Most servers count cached tokens as part of the prompt, but some count them beside it.
  const read = usage.prompt_tokens + (cached > usage.prompt_tokens ? cached : 0);
  const fewest = fewestTokens(messages.map(({ content }) => content).join('\n'));
  return read >= leastRealCount && read < fewest * suspectShare ? read : undefined;
}

/** What the most thrifty tokenizer would need: one for each word, number or run of signs, and for two CJK characters. */
export function fewestTokens(text: string): number {
  const cjk = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}]{1,2}/gu;
  return text.replace(cjk, ' x').match(/[^\p{L}\p{N}\n]?[\p{L}\p{M}]+|\p{N}{1,3}|[^\s\p{L}\p{N}]+/gu)?.length ?? 0;
}

/** The same prompt with a new beginning, so that no part of it is in the server's cache. */
export function uncached(messages: readonly Message[]): Message[] {
  const mark = crypto.randomUUID().slice(0, 8);
  return messages.map((each, at) => (at === 0 ? { ...each, content: `[${mark}]\n${each.content}` } : each));
}
