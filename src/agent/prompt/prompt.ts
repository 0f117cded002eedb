import type { PromptMessage } from '../../llm/model-request.js';
import { mergeProvenance, type Provenance } from '../provenance/provenance.js';

/** Some of a template's variables, and where they came from. An empty record means that anyone may see them. */
export interface PromptPart {
  readonly variables: object;
  readonly provenance: Provenance;
}

/** The only thing that a step can send to a model. */
export interface Prompt {
  readonly messages: readonly PromptMessage[];
  readonly provenance: Provenance;
}

export function joinPrompts(...prompts: readonly Prompt[]): Prompt {
  return {
    messages: prompts.flatMap(({ messages }) => messages),
    provenance: mergeProvenance(...prompts.map(({ provenance }) => provenance)),
  };
}

/** Something that the model wrote earlier, shown to it as its own message. */
export function modelMessage(content: string, provenance: Provenance): Prompt {
  return { messages: [{ role: 'assistant', content }], provenance };
}
