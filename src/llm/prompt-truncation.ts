import { type PromptMessage, promptText } from './model-request.js';
import type { ServerTokenUsage } from './raw-reply.js';

/** A lower count is a placeholder from a gateway: no server truncates a prompt to so few tokens. */
const minRealTokenCount = 100;
/**
 * Ollama truncates a prompt to half of its context length, so it then reports less than half of the prompt's tokens.
 */
const truncationRatio = 0.75;

/** Returns the prompt token count that the server reported if it is too low for any tokenizer, otherwise undefined. */
export function suspiciousPromptTokenCount(
  messages: readonly PromptMessage[],
  usage: ServerTokenUsage | undefined,
): number | undefined {
  if (!usage?.prompt_tokens) return undefined;
  const cached =
    usage.prompt_tokens_details?.cached_tokens ||
    usage.prompt_cache_hit_tokens ||
    (usage.cache_read_input_tokens ?? 0) + (usage.cache_creation_input_tokens ?? 0);
  // Most servers include cached tokens in `prompt_tokens`, but some report them separately.
  const read = usage.prompt_tokens + (cached > usage.prompt_tokens ? cached : 0);
  const minTokens = minTokenCount(promptText(messages));
  return read >= minRealTokenCount && read < minTokens * truncationRatio ? read : undefined;
}

/** A lower bound for any tokenizer: one token per word, number, run of symbols, or pair of CJK characters. */
export function minTokenCount(text: string): number {
  const cjk = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}]{1,2}/gu;
  return text.replace(cjk, ' x').match(/[^\p{L}\p{N}\n]?[\p{L}\p{M}]+|\p{N}{1,3}|[^\s\p{L}\p{N}]+/gu)?.length ?? 0;
}

/** The same prompt with a new beginning, so that no part of it is in the server's cache. */
export function withCacheBuster(messages: readonly PromptMessage[]): PromptMessage[] {
  const nonce = crypto.randomUUID().slice(0, 8);
  return messages.map((each, at) => (at === 0 ? { ...each, content: `[${nonce}]\n${each.content}` } : each));
}
