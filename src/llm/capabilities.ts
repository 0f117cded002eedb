import type { ModelConfig } from '../config/config.js';
import type { ServerError } from './model-problem.js';

/** What a server has been found to accept. Apart from `json` and the token limit, each key is a request field. */
export interface ModelCapabilities {
  readonly json: ModelConfig['json'];
  readonly tokenLimitField: 'max_tokens' | 'max_completion_tokens';
  /** The highest token limit that it takes, or `none` if the limit must be left to the server. */
  readonly highestLimit: number | 'none';
  readonly stream: boolean;
  readonly stream_options: boolean;
  readonly temperature: boolean;
  readonly reasoning_effort: 'none' | 'low' | false;
  readonly thinking: boolean;
  readonly enable_thinking: boolean;
  readonly chat_template_kwargs: boolean;
}

/** What to change after a refusal. It is a guess when the server did not say what it refused. */
export interface Adjustment {
  readonly change: Partial<ModelCapabilities>;
  readonly guess?: boolean;
}

const noVendorSwitches = { thinking: false, enable_thinking: false, chat_template_kwargs: false };
const thinkingFields = ['chat_template_kwargs', 'enable_thinking', 'reasoning_effort', 'thinking'] as const;
const aboutFormat = /response_format|json[_ ](schema|object|mode)|grammar|structured output|requested parameters/i;
const aboutLimit = /max(imum)?[_ ]((completion|output|new)[_ ])?tokens/i;
/** Nearly every model can write this many tokens. */
const modestLimit = 4096;

/**
 * A server ignores or refuses the fields that it does not know, so all are tried: a gateway can hide any vendor.
 * OpenAI takes no schema whose root is a choice, as the answer's is, and its reasoning models no `max_tokens`.
 */
export function firstCapabilities({ baseUrl, json }: Pick<ModelConfig, 'baseUrl' | 'json'>): ModelCapabilities {
  const isOpenAi = /(^|\.)api\.openai\.com$/.test(new URL(baseUrl).hostname);
  return {
    json: isOpenAi && json === 'schema' ? 'object' : json,
    tokenLimitField: isOpenAi ? 'max_completion_tokens' : 'max_tokens',
    highestLimit: Infinity,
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
export function adjustmentAfter(
  error: ServerError,
  tried: ModelCapabilities,
  sent: Readonly<Record<string, unknown>>,
): Adjustment | undefined {
  const { status, message } = error;
  if (error.isAboutKey || status === 429) return undefined;
  const limit = sent[tried.tokenLimitField] as number | undefined;
  // The room left depends on each prompt, and a server that is given no limit works it out itself.
  if (error.isAboutContext) return limit ? { change: { highestLimit: 'none' } } : undefined;

  const plainer = sent.response_format ? ({ json: tried.json === 'schema' ? 'object' : 'none' } as const) : undefined;
  if (plainer && aboutFormat.test(message)) return { change: plainer };
  if (limit && aboutLimit.test(message)) return { change: limitAfter(message, limit, tried) };
  const without = (field: keyof ModelCapabilities): Adjustment['change'] =>
    sent[field] === 'none' ? { reasoning_effort: 'low' } : { [field]: false };
  const named = (['temperature', 'stream_options', ...thinkingFields, 'stream'] as const).find(
    (field) => field in sent && new RegExp(`\\b${field}\\b`).test(message),
  );
  // An outage can be worded as a failed stream.
  const badRequest = status === 400 || status === 422;
  if (named && (badRequest || named !== 'stream')) return { change: without(named) };
  if (!badRequest) return undefined;

  const thinking = thinkingFields.filter((field) => field in sent);
  const guesses: (Adjustment['change'] | false | undefined)[] = [
    'reasoning_effort' in sent && /think|reasoning|思考/i.test(message) && without('reasoning_effort'),
    tried.json === 'schema' && plainer,
    'reasoning_effort' in sent && without('reasoning_effort'),
    thinking.length > 0 && noVendorSwitches,
    limit !== undefined && limit > modestLimit && { highestLimit: modestLimit },
    'stream_options' in sent && { stream_options: false },
    plainer,
  ];
  const change = guesses.find(Boolean);
  return change ? { change, guess: true } : undefined;
}

/** Of several guesses only the last is known to have been needed. Another that was needed is found by the next call. */
export function learned(known: ModelCapabilities, adjustments: readonly Adjustment[]): ModelCapabilities {
  const lastGuess = adjustments.findLast(({ guess }) => guess);
  const needed = adjustments.filter((each) => !each.guess || each === lastGuess);
  return Object.assign({}, known, ...needed.map(({ change }) => change));
}

function limitAfter(message: string, limit: number, tried: ModelCapabilities): Adjustment['change'] {
  const lower = (message.match(/\b\d{4,6}\b/g) ?? []).map(Number).filter((number) => number >= 1000 && number < limit);
  if (lower.length > 0) return { highestLimit: Math.max(...lower) };
  if (tried.tokenLimitField === 'max_tokens' && message.includes('max_completion_tokens'))
    return { tokenLimitField: 'max_completion_tokens' };
  return { highestLimit: limit > modestLimit ? modestLimit : 'none' };
}
