import type { ModelConfig } from '../config/config.js';
import type { ModelCapabilities } from './capabilities.js';
import type { ModelRequest } from './chat-model.js';

type Fields = Record<string, unknown>;

/** The fields that we choose for a request. What the user's `options` speak of is left to them. */
export function chosenFields(
  { options }: ModelConfig,
  { schema, thinking }: ModelRequest,
  accepted: ModelCapabilities,
  wantedLimit: number,
): Fields {
  const formats = {
    schema: { type: 'json_schema', json_schema: { name: 'reply', schema } },
    object: { type: 'json_object' },
    none: undefined,
  };
  const { highestLimit } = accepted;
  const setsLimit = highestLimit !== 'none' && !('max_tokens' in options || 'max_completion_tokens' in options);
  const setsThinking = thinking !== 'usual' && !/think|reasoning/.test(JSON.stringify(options));
  const fields: Fields = {
    stream: accepted.stream,
    stream_options: (options.stream ?? accepted.stream) && accepted.stream_options && { include_usage: true },
    [accepted.tokenLimitField]: setsLimit && Math.min(wantedLimit, highestLimit),
    temperature: accepted.temperature && 0,
    response_format: schema && formats[accepted.json],
  };
  if (setsThinking) {
    fields.reasoning_effort = accepted.reasoning_effort;
    fields.thinking = accepted.thinking && { type: 'disabled' };
    fields.chat_template_kwargs = accepted.chat_template_kwargs && { enable_thinking: false };
  }
  const used = Object.entries(fields).filter(([, value]) => value !== false && value !== undefined);
  if (setsThinking && accepted.enable_thinking) used.push(['enable_thinking', false]);
  return Object.fromEntries(used.filter(([field]) => !(field in options)));
}

export function requestBody({ model, options }: ModelConfig, { messages }: ModelRequest, chosen: Fields): Fields {
  return {
    model,
    // Kimi refuses an empty message. Leaving it out would break the turn-taking that other servers demand.
    messages: messages.map(({ role, content }) => ({ role, content: content.trim() ? content : '(empty)' })),
    ...chosen,
    ...options,
  };
}
