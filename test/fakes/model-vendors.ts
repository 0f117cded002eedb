import type { ModelCall } from './model.js';

type Body = ModelCall['body'];
type Refusal = string | false | undefined;

/** Where one server differs from the rest, after its vendor's docs and its users' bug reports. */
export interface Vendor {
  readonly path: string;
  /** The status for a wrong key. A local server needs no key. */
  readonly wrongKey?: number;
  /** Every reason to answer 400. The first one is sent. */
  refusals(body: Body, promptTokens: number): Refusal[];
  thinking(body: Body): 'none' | 'low' | 'full';
  /** Where the thinking is streamed. With none, the server is silent while it thinks. */
  readonly reasoningField?: 'reasoning_content' | 'reasoning';
  /** Where a stream has its usage, if not in the extra chunk that `stream_options` asks for. */
  readonly usageIn?: 'last chunk' | 'last choice';
  /** What a stream begins with. */
  readonly opening?: string;
  errorBody?(message: string, status: number): object;
  /** How many tokens of a prompt are read. */
  reads?(promptTokens: number, contextTokens: number): number;
}

const standardFields = `model messages stream stream_options temperature top_p max_tokens max_completion_tokens
  response_format reasoning_effort`.split(/\s+/);
const unknownField = (body: Body) => Object.keys(body).find((key) => !standardFields.includes(key));
const format = (body: Body) => (body.response_format as { type: string } | undefined)?.type;
const switchedOff = (body: Body) => (body.thinking as { type: string } | undefined)?.type === 'disabled';
const effortOutside = (body: Body, ...allowed: string[]) =>
  body.reasoning_effort !== undefined && !allowed.includes(body.reasoning_effort as string);
const byEffort = ({ reasoning_effort: effort }: Body) => (effort === 'none' || effort === 'low' ? effort : 'full');
const bySwitch = (body: Body) => (switchedOff(body) ? 'none' : 'full');
const lacksJsonWord = (body: Body) => format(body) === 'json_object' && !/json/i.test(JSON.stringify(body.messages));

export const limitIn = (body: Body) => (body.max_completion_tokens ?? body.max_tokens) as number | undefined;

const openai: Vendor = {
  path: '/v1',
  wrongKey: 401,
  refusals: (body) => [
    unknownField(body) && `Unknown parameter: '${unknownField(body)}'.`,
    'max_tokens' in body &&
      "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.",
    body.temperature === 0 && "Unsupported value: 'temperature' does not support 0 with this model.",
    effortOutside(body, 'minimal', 'low', 'medium', 'high') &&
      `Unsupported value: 'reasoning_effort' does not support '${body.reasoning_effort}' with this model.`,
    /"schema":\{("\$schema":"[^"]*",)?"anyOf"/.test(JSON.stringify(body.response_format ?? {})) &&
      `Invalid schema for response_format 'reply': schema must be a JSON Schema of 'type: "object"'.`,
    lacksJsonWord(body) && "'messages' must contain the word 'json' to use 'response_format' of type 'json_object'.",
  ],
  thinking: byEffort,
};

export const vendors = {
  openai,
  azure: {
    ...openai,
    path: '/openai/v1',
    opening: 'data: {"choices":[],"prompt_filter_results":[{"prompt_index":0,"content_filter_results":{}}]}\n\n',
  },
  deepseek: {
    path: '',
    wrongKey: 401,
    refusals: (body) => [
      effortOutside(body, 'low', 'medium', 'high', 'max') &&
        `Failed to deserialize the JSON body: reasoning_effort: unknown variant \`${body.reasoning_effort}\``,
      format(body) === 'json_schema' && 'This response_format type is unavailable now',
      lacksJsonWord(body) && "Prompt must contain the word 'json' to use 'response_format' of type 'json_object'.",
    ],
    thinking: bySwitch,
    reasoningField: 'reasoning_content',
    usageIn: 'last chunk',
    opening: ': keep-alive\n\n',
  },
  qwen: {
    path: '/compatible-mode/v1',
    wrongKey: 401,
    refusals: (body) => [
      !body.stream && 'This model only support stream mode, please enable the stream parameter to access the model.',
      (limitIn(body) ?? 0) > 8192 &&
        '<400> InternalError.Algo.InvalidParameter: Range of max_tokens should be [1, 8192]',
      format(body) &&
        body.enable_thinking !== false &&
        'Json mode response is not supported when enable_thinking is true',
      lacksJsonWord(body) && "'messages' must contain the word 'json' to use 'response_format' of type 'json_object'.",
    ],
    thinking: (body) => (body.enable_thinking === false ? 'none' : 'full'),
    reasoningField: 'reasoning_content',
  },
  kimi: {
    path: '/v1',
    wrongKey: 401,
    refusals(body) {
      const empty = body.messages.findIndex(({ content }) => !content);
      const fixed = switchedOff(body) ? 0.6 : 1;
      return [
        empty >= 0 && `Invalid request: the message at position ${empty} with role 'assistant' must not be empty`,
        (body.temperature ?? fixed) !== fixed && `invalid temperature: only ${fixed} is allowed for this model`,
      ];
    },
    thinking: bySwitch,
    reasoningField: 'reasoning_content',
    usageIn: 'last choice',
  },
  glm: {
    path: '/api/paas/v4',
    wrongKey: 401,
    // It does not say which parameter it means.
    refusals: (body) => [format(body) === 'json_schema' && 'API 调用参数有误，请检查文档。'],
    thinking: bySwitch,
    reasoningField: 'reasoning_content',
    usageIn: 'last chunk',
    errorBody: (message) => ({ error: { code: '1210', message } }),
  },
  doubao: {
    path: '/api/v3',
    wrongKey: 401,
    refusals: (body) => [
      effortOutside(body, 'minimal', 'low', 'medium', 'high') &&
        'The parameter `reasoning_effort` specified in the request are not valid.',
      switchedOff(body) &&
        effortOutside(body, 'minimal') &&
        `Invalid combination of reasoning_effort and thinking type: ${body.reasoning_effort} + disabled`,
      format(body) &&
        `The parameter \`response_format.type\` is not valid: \`${format(body)}\` is not supported by this model.`,
    ],
    thinking: (body) => (switchedOff(body) ? 'none' : byEffort(body)),
    reasoningField: 'reasoning_content',
  },
  gemini: {
    path: '/v1beta/openai',
    wrongKey: 400,
    refusals: (body) => [
      unknownField(body) && `Invalid JSON payload received. Unknown name "${unknownField(body)}": Cannot find field.`,
      body.reasoning_effort === 'none' && 'Budget 0 is invalid. This model only works in thinking mode.',
    ],
    thinking: byEffort,
    errorBody: (message, code) => [{ error: { code, message, status: 'INVALID_ARGUMENT' } }],
  },
  vllm: {
    path: '/v1',
    refusals: (body, promptTokens) => [
      promptTokens + (limitIn(body) ?? 0) > 16384 &&
        `'max_tokens' or 'max_completion_tokens' is too large: ${limitIn(body)}. This model's maximum context length is 16384 tokens and your request has ${promptTokens} input tokens.`,
    ],
    thinking: (body) =>
      (body.chat_template_kwargs as { enable_thinking?: boolean } | undefined)?.enable_thinking === false
        ? 'none'
        : 'full',
    reasoningField: 'reasoning',
    errorBody: (message, code) => ({ object: 'error', message, type: 'BadRequestError', code }),
  },
  ollama: {
    path: '/v1',
    refusals: () => [],
    thinking: (body) => (body.reasoning_effort === 'none' ? 'none' : 'full'),
    reasoningField: 'reasoning',
    // A prompt that does not fit is cut to half of the context, and only the count shows it.
    reads: (promptTokens, contextTokens) => (promptTokens > contextTokens ? contextTokens / 2 + 2 : promptTokens),
  },
} satisfies Record<string, Vendor>;

export type VendorName = keyof typeof vendors;
