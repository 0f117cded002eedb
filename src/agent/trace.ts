import type { Completion, Message } from '../llm/chat-model.js';

/** A turn's model calls, kept as `trace:<turn id>`. Prompts hold stored values, so it expires with the results. */
export interface Trace {
  readonly calls: { readonly messages: readonly Message[]; readonly completion: Completion; readonly ms: number }[];
}
