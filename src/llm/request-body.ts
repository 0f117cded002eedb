import type { ModelCapabilities } from './capabilities.js';
import type { ModelConfig } from './model-config.js';
import type { ModelRequest } from './model-request.js';

type ModelRequestFields = Record<string, unknown>;

/** The request fields that Tabletalk sets. Anything that the user's `options` already set is left out. */
export function buildDefaultRequestFields(
  { options }: ModelConfig,
  { schema, thinking }: ModelRequest,
  accepted: ModelCapabilities,
  wantedLimit: number,
): ModelRequestFields {
  const formats = {
    schema: { type: 'json_schema', json_schema: { name: 'reply', schema } },
    object: { type: 'json_object' },
    none: undefined,
  };
  const { maxTokenLimit } = accepted;
  const setsLimit = maxTokenLimit !== 'none' && !('max_tokens' in options || 'max_completion_tokens' in options);
  const setsThinking = thinking !== 'usual' && !/think|reasoning/.test(JSON.stringify(options));
  const fields: ModelRequestFields = {
    stream: accepted.stream,
    stream_options: (options.stream ?? accepted.stream) && accepted.stream_options && { include_usage: true },
    [accepted.tokenLimitField]: setsLimit && Math.min(wantedLimit, maxTokenLimit),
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

export function buildModelRequestBody(
  { model, options }: ModelConfig,
  { messages }: ModelRequest,
  defaultFields: ModelRequestFields,
): ModelRequestFields {
  return {
    model,
    // Kimi rejects an empty message. It cannot be dropped, because other servers require user and assistant messages to
    // alternate.
    messages: messages.map(({ role, content }) => ({ role, content: content.trim() ? content : '(empty)' })),
    ...defaultFields,
    ...options,
  };
}
