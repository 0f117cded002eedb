import type { ModelConfig } from './model-config.js';
import type { ModelServerError } from './model-problem.js';

/** What a server has been found to accept. Apart from `json` and the token limit, each key is a request field. */
export interface ModelCapabilities {
  readonly json: ModelConfig['json'];
  readonly tokenLimitField: 'max_tokens' | 'max_completion_tokens';
  /** The highest token limit that the server accepts, or `none` if no limit may be sent. */
  readonly maxTokenLimit: number | 'none';
  readonly stream: boolean;
  readonly stream_options: boolean;
  readonly temperature: boolean;
  readonly reasoning_effort: 'none' | 'low' | false;
  readonly thinking: boolean;
  readonly enable_thinking: boolean;
  readonly chat_template_kwargs: boolean;
}

/** What to change after the server rejects a request. It is a guess when the error does not name the field. */
export interface CapabilityAdjustment {
  readonly change: Partial<ModelCapabilities>;
  readonly isGuess?: boolean;
}

const withoutVendorThinkingFields = { thinking: false, enable_thinking: false, chat_template_kwargs: false };
const thinkingFields = ['chat_template_kwargs', 'enable_thinking', 'reasoning_effort', 'thinking'] as const;
const formatErrorPattern =
  /response_format|json[_ ](schema|object|mode)|grammar|structured output|requested parameters/i;
const tokenLimitErrorPattern = /max(imum)?[_ ]((completion|output|new)[_ ])?tokens/i;
/** Nearly every model can write this many tokens. */
const safeTokenLimit = 4096;

/**
 * Start with the fields of all vendors, because a gateway can hide which vendor is behind it, and a server ignores or
 * rejects fields that it does not know. OpenAI is the exception: it rejects a schema whose root is a union, as our
 * reply schema is, and its reasoning models reject `max_tokens`.
 */
export function initialCapabilities({ baseUrl, json }: Pick<ModelConfig, 'baseUrl' | 'json'>): ModelCapabilities {
  const isOpenAi = /(^|\.)api\.openai\.com$/.test(new URL(baseUrl).hostname);
  return {
    json: isOpenAi && json === 'schema' ? 'object' : json,
    tokenLimitField: isOpenAi ? 'max_completion_tokens' : 'max_tokens',
    maxTokenLimit: Infinity,
    stream: true,
    stream_options: true,
    temperature: true,
    reasoning_effort: 'none',
    thinking: !isOpenAi,
    enable_thinking: !isOpenAi,
    chat_template_kwargs: !isOpenAi,
  };
}

/** What to try next, if anything. `sent` holds the fields that we chose, so the user's `options` are never changed. */
export function nextCapabilityAdjustment(
  error: ModelServerError,
  tried: ModelCapabilities,
  sent: Readonly<Record<string, unknown>>,
): CapabilityAdjustment | undefined {
  const { status, message } = error;
  if (error.isApiKeyError || status === 429) return undefined;
  const limit = sent[tried.tokenLimitField] as number | undefined;
  // The space left in the context differs for each prompt. If no limit is sent, the server calculates it.
  if (error.isContextLengthError) return limit ? { change: { maxTokenLimit: 'none' } } : undefined;

  const simplerFormat = sent.response_format
    ? ({ json: tried.json === 'schema' ? 'object' : 'none' } as const)
    : undefined;
  if (simplerFormat && formatErrorPattern.test(message)) return { change: simplerFormat };
  if (limit && tokenLimitErrorPattern.test(message)) return { change: adjustTokenLimit(message, limit, tried) };
  const disableField = (field: keyof ModelCapabilities): CapabilityAdjustment['change'] =>
    sent[field] === 'none' ? { reasoning_effort: 'low' } : { [field]: false };
  const rejectedField = (['temperature', 'stream_options', ...thinkingFields, 'stream'] as const).find(
    (field) => field in sent && new RegExp(`\\b${field}\\b`).test(message),
  );
  // An outage message can also mention "stream", so turn streaming off only after a bad-request status.
  const badRequest = status === 400 || status === 422;
  if (rejectedField && (badRequest || rejectedField !== 'stream')) return { change: disableField(rejectedField) };
  if (!badRequest) return undefined;

  const thinking = thinkingFields.filter((field) => field in sent);
  const guesses: (CapabilityAdjustment['change'] | false | undefined)[] = [
    'reasoning_effort' in sent && /think|reasoning|思考/i.test(message) && disableField('reasoning_effort'),
    tried.json === 'schema' && simplerFormat,
    'reasoning_effort' in sent && disableField('reasoning_effort'),
    thinking.length > 0 && withoutVendorThinkingFields,
    limit !== undefined && limit > safeTokenLimit && { maxTokenLimit: safeTokenLimit },
    'stream_options' in sent && { stream_options: false },
    simplerFormat,
  ];
  const change = guesses.find(Boolean);
  return change ? { change, isGuess: true } : undefined;
}

/**
 * Keeps every certain adjustment, but only the last guess, which is the one known to be needed. If an earlier guess was
 * also needed, the next call finds it again.
 */
export function applyConfirmedAdjustments(
  known: ModelCapabilities,
  adjustments: readonly CapabilityAdjustment[],
): ModelCapabilities {
  const lastGuess = adjustments.findLast(({ isGuess }) => isGuess);
  const needed = adjustments.filter((each) => !each.isGuess || each === lastGuess);
  return Object.assign({}, known, ...needed.map(({ change }) => change));
}

function adjustTokenLimit(message: string, limit: number, tried: ModelCapabilities): CapabilityAdjustment['change'] {
  const lower = (message.match(/\b\d{4,6}\b/g) ?? []).map(Number).filter((number) => number >= 1000 && number < limit);
  if (lower.length > 0) return { maxTokenLimit: Math.max(...lower) };
  if (tried.tokenLimitField === 'max_tokens' && message.includes('max_completion_tokens'))
    return { tokenLimitField: 'max_completion_tokens' };
  return { maxTokenLimit: limit > safeTokenLimit ? safeTokenLimit : 'none' };
}
