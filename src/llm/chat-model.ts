import type { OpenAI } from 'openai';
import type { ModelConfig } from '../config/config.js';
import { Problem } from '../problem.js';
import { estimateTokens } from './estimate-tokens.js';
import { firstManners, type Manners, mannersAfter } from './manners.js';

export interface Message {
  readonly role: 'system' | 'user' | 'assistant';
  readonly content: string;
}

export interface ModelRequest {
  readonly messages: readonly Message[];
  /** The JSON Schema of the reply, when it must be JSON. */
  readonly schema?: Record<string, unknown>;
  readonly signal: AbortSignal;
  /** Asks for a streamed reply, and hears all of its text so far whenever a line ends. */
  readonly onText?: (text: string) => void;
}

export interface Completion {
  /** Without the model's reasoning. */
  readonly text: string;
  /** It ran into the token limit or the server broke it off, so the text must not be used. */
  readonly cutOff: boolean;
  readonly model: string;
  readonly promptTokens: number;
  readonly completionTokens: number;
}

export interface ChatModel {
  complete(request: ModelRequest): Promise<Completion>;
  embed(texts: readonly string[]): Promise<number[][]>;
}

/** Mistral's reasoning models send a list of parts. */
type Content = string | null | readonly { readonly type: string; readonly text?: string }[];

/** Looser than the SDK's types, which describe only OpenAI's own server. */
interface RawReply {
  readonly choices?: readonly RawChoice[] | null;
  readonly usage?: Partial<OpenAI.CompletionUsage> | null;
}

interface RawChoice {
  readonly message?: { readonly content?: Content };
  readonly delta?: { readonly content?: Content };
  readonly finish_reason?: string | null;
}

/** The reasons, across servers, for a reply that ended before the model was done. */
const unfinished = /^((model_)?length|max_tokens|content_filter|sensitive|insufficient_system_resource|abort|error)$/;

/** The most that Qwen's embedding models take in one call. */
const embeddingBatch = 10;

/** One model on any OpenAI-compatible server. */
export function chatModel(config: ModelConfig): ChatModel {
  let manners = firstManners(config);
  let client: Promise<OpenAI> | undefined;

  /** The timeout covers the SDK's own retries, whose waits cannot be aborted. */
  function call<T>(
    signal: AbortSignal | undefined,
    work: (client: OpenAI, signal: AbortSignal) => Promise<T>,
  ): Promise<T> {
    client ??= import('openai').then(
      // Local servers need no key, but the SDK will not start without one.
      ({ OpenAI }) => new OpenAI({ baseURL: config.baseUrl, apiKey: config.apiKey ?? 'none', logLevel: 'off' }),
    );
    const ready = client;
    const stop = new AbortController();
    const forward = (): void => stop.abort(signal?.reason);
    signal?.throwIfAborted();
    signal?.addEventListener('abort', forward);
    const late = (): void =>
      stop.abort(new Problem('model_timeout', `The model did not answer within ${config.timeout / 1000} s.`));
    const timer = setTimeout(late, config.timeout);
    return new Promise<T>((resolve, reject) => {
      stop.signal.addEventListener('abort', () => reject(stop.signal.reason));
      ready.then((openai) => work(openai, stop.signal)).then(resolve, (error: unknown) => reject(problemOf(error)));
    }).finally(() => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', forward);
    });
  }

  return {
    complete: (request) =>
      call(request.signal, async (openai, signal) => {
        const known = manners;
        for (let trying = known; ; ) {
          try {
            const body = bodyOf(config, request, trying);
            const reply = await (request.onText
              ? streamed(openai, body, trying, request.onText, signal)
              : openai.chat.completions.create(body, { signal }));
            if (trying !== known) manners = trying;
            return completionOf(reply, request, config.model);
          } catch (error) {
            const next = mannersAfter(error, trying, request.schema !== undefined);
            if (!next) throw error;
            trying = next;
          }
        }
      }),
    async embed(texts) {
      const vectors: number[][] = [];
      for (let from = 0; from < texts.length; from += embeddingBatch) {
        const input = texts.slice(from, from + embeddingBatch);
        const { data } = await call(undefined, (openai, signal) =>
          // Left to itself, the SDK asks for base64 and misreads servers that send floats anyway.
          openai.embeddings.create({ model: config.model, input, encoding_format: 'float' }, { signal }),
        );
        if (data?.length !== input.length)
          throw new Problem('model_unreachable', 'The model server did not send one embedding for each text.');
        vectors.push(...data.toSorted((a, b) => a.index - b.index).map(({ embedding }) => embedding));
      }
      return vectors;
    },
  };
}

function bodyOf(
  config: ModelConfig,
  { messages, schema }: ModelRequest,
  manners: Manners,
): OpenAI.ChatCompletionCreateParamsNonStreaming {
  const formats = {
    schema: { type: 'json_schema', json_schema: { name: 'reply', schema } },
    object: { type: 'json_object' },
    none: undefined,
  } as const;
  return {
    model: config.model,
    messages: [...messages],
    [manners.tokenLimit]: config.maxTokens,
    temperature: manners.temperature ? 0 : undefined,
    response_format: schema && formats[manners.json],
    ...config.options,
  };
}

async function streamed(
  openai: OpenAI,
  body: OpenAI.ChatCompletionCreateParamsNonStreaming,
  manners: Manners,
  onText: (text: string) => void,
  signal: AbortSignal,
): Promise<RawReply> {
  const stream: AsyncIterable<RawReply> = await openai.chat.completions.create(
    { ...body, stream: true, stream_options: manners.streamUsage ? { include_usage: true } : undefined },
    { signal },
  );
  let content = '';
  let finish: string | null = null;
  let usage: RawReply['usage'];
  for await (const chunk of stream) {
    const choice = chunk.choices?.[0];
    const added = textOf(choice?.delta?.content);
    content += added;
    finish = choice?.finish_reason ?? finish;
    usage = chunk.usage ?? usage;
    if (added.includes('\n')) onText(withoutReasoning(content.slice(0, content.lastIndexOf('\n'))));
  }
  // A stream that ends without saying why was broken off.
  return { choices: [{ message: { content }, finish_reason: finish ?? 'length' }], usage };
}

/** Some chat templates open the <think> tag in the prompt, so the reply only closes it. */
function withoutReasoning(text: string): string {
  return text.replace(/^[\s\S]*<\/think>|<think>[\s\S]*$/, '').trim();
}

function textOf(content: Content | undefined): string {
  if (typeof content === 'string') return content;
  return (content ?? []).map((part) => (part.type === 'text' ? part.text : '')).join('');
}

function completionOf({ choices, usage }: RawReply, { messages }: ModelRequest, model: string): Completion {
  const choice = choices?.[0];
  if (!choice?.message)
    throw new Problem('model_unreachable', 'The model server sent something that is not a chat completion.');
  const written = textOf(choice.message.content);
  return {
    text: withoutReasoning(written),
    cutOff: unfinished.test(choice.finish_reason ?? ''),
    model,
    // A server that does not count must not make the daily budget endless.
    promptTokens: usage?.prompt_tokens || estimateTokens(messages.map(({ content }) => content).join('\n')),
    completionTokens: usage?.completion_tokens || estimateTokens(written),
  };
}

/** A server's own message may quote the key or the prompt, so only the status is passed on. */
function problemOf(error: unknown): Problem {
  if (error instanceof Problem) return error;
  const { status, message } = error as { status?: number; message?: string };
  if (status === undefined) return new Problem('model_unreachable', 'The model server could not be reached.');
  if (status === 429) return new Problem('model_busy', 'The model server is over its rate limit or quota (HTTP 429).');
  if (status === 402) return new Problem('model_rejected', 'The model account is out of credit (HTTP 402).');
  if (status >= 500) return new Problem('model_unreachable', `The model server failed (HTTP ${status}).`);
  const causes: Record<number, string> = { 401: 'the API key', 403: 'the API key', 404: 'the model name or base URL' };
  const cause = causes[status] ?? (/context|too long/i.test(message ?? '') ? 'a prompt this long' : 'the request');
  return new Problem('model_rejected', `The model server did not accept ${cause} (HTTP ${status}).`);
}
