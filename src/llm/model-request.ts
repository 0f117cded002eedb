export interface PromptMessage {
  readonly role: 'system' | 'user' | 'assistant';
  readonly content: string;
}

export interface ModelRequest {
  readonly messages: readonly PromptMessage[];
  /** The JSON Schema of the reply, when it must be JSON. */
  readonly schema?: Record<string, unknown>;
  readonly signal: AbortSignal;
  /** `little` unless set. With `usual` the model thinks as much as it does by default. */
  readonly thinking?: 'little' | 'usual';
  /** Called with all of the reply's text so far, each time a line ends. */
  readonly onText?: (text: string) => void;
}

export function promptText(messages: readonly PromptMessage[]): string {
  return messages.map(({ content }) => content).join('\n');
}
