import type { Completion } from '../llm/chat-model.js';
import type { PromptMessage } from '../llm/model-request.js';

/** A turn's model calls, kept as `trace:<turn id>`. Prompts hold stored values, so it expires with the results. */
export interface ModelTrace {
  readonly calls: {
    readonly messages: readonly PromptMessage[];
    readonly completion: Completion;
    readonly ms: number;
  }[];
  /** What was sent back to the model, and why. An error can quote stored values too. */
  readonly repairs?: { readonly sql?: string; readonly error: string }[];
}
