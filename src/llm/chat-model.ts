import type { OpenAI } from 'openai';
import type { ModelConfig } from '../config/config.js';
import { Problem } from '../problem.js';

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
  /** It ran into the token limit, so the text must not be used. */
  readonly cutOff: boolean;
  readonly model: string;
  readonly promptTokens: number;
  readonly completionTokens: number;
}

export interface ChatModel {
  complete(request: ModelRequest): Promise<Completion>;
  embed(texts: readonly string[]): Promise<number[][]>;
}

/** What a server has been found to accept. */
interface Manners {
  readonly json: ModelConfig['json'];
  readonly tokenLimit: 'max_tokens' | 'max_completion_tokens';
  readonly temperature: boolean;
}

interface RawReply {
  readonly choices?: readonly {
    readonly message?: { readonly content: string | null };
    readonly finish_reason: string;
  }[];
  readonly usage?: OpenAI.CompletionUsage;
}

/** The most that Qwen's embedding models take in one call. */
const embeddingBatch = 10;

/** One model on any OpenAI-compatible server. */
export function chatModel(config: ModelConfig): ChatModel {
  let manners: Manners = { json: config.json, tokenLimit: 'max_tokens', temperature: true };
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
        for (let trying = manners; ; ) {
          try {
            const body = bodyOf(config, request, trying);
            const reply = await (request.onText
              ? streamed(openai, body, request.onText, signal)
              : openai.chat.completions.create(body, { signal }));
            manners = trying;
            return completionOf(reply, config.model);
          } catch (error) {
            const next = mannersAfter(error, trying, request);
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
  onText: (text: string) => void,
  signal: AbortSignal,
): Promise<RawReply> {
  const stream = await openai.chat.completions.create(
    { ...body, stream: true, stream_options: { include_usage: true } },
    { signal },
  );
  let content = '';
  let finish: string | null = null;
  let usage: RawReply['usage'];
  for await (const chunk of stream) {
    const [choice] = chunk.choices;
    content += choice?.delta.content ?? '';
    finish = choice?.finish_reason ?? finish;
    usage = chunk.usage ?? usage;
    if (choice?.delta.content?.includes('\n')) onText(withoutReasoning(content.slice(0, content.lastIndexOf('\n'))));
  }
  // A stream that ends without saying why was broken off.
  return { choices: [{ message: { content }, finish_reason: finish ?? 'length' }], usage };
}

/** Some chat templates open the <think> tag in the prompt, so the reply only closes it. */
function withoutReasoning(text: string): string {
  return text.replace(/^[\s\S]*<\/think>|<think>[\s\S]*$/, '').trim();
}

/** Servers word a refused format in many ways, so any other bad request also gets a try with a plainer one. */
function mannersAfter(error: unknown, manners: Manners, request: ModelRequest): Manners | undefined {
  const { status, message } = error as { status?: number; message: string };
  if (status !== 400 && status !== 422) return undefined;
  if (manners.tokenLimit === 'max_tokens' && message.includes('max_completion_tokens')) {
    return { ...manners, tokenLimit: 'max_completion_tokens' };
  }
  if (manners.temperature && message.includes('temperature')) return { ...manners, temperature: false };
  if (!request.schema || manners.json === 'none' || /context (length|size|window)/i.test(message)) return undefined;
  return { ...manners, json: manners.json === 'schema' ? 'object' : 'none' };
}

function completionOf(reply: RawReply, model: string): Completion {
  const choice = reply.choices?.[0];
  if (!choice?.message)
    throw new Problem('model_unreachable', 'The model server sent something that is not a chat completion.');
  return {
    text: withoutReasoning(choice.message.content ?? ''),
    cutOff: choice.finish_reason === 'length',
    model,
    promptTokens: reply.usage?.prompt_tokens ?? 0,
    completionTokens: reply.usage?.completion_tokens ?? 0,
  };
}

/** A server's own message may quote the key or the prompt, so only the status is passed on. */
function problemOf(error: unknown): Problem {
  if (error instanceof Problem) return error;
  const { status, message } = error as { status?: number; message?: string };
  if (status === undefined) return new Problem('model_unreachable', 'The model server could not be reached.');
  if (status === 429) return new Problem('model_busy', 'The model server is over its rate limit or quota (HTTP 429).');
  if (status >= 500) return new Problem('model_unreachable', `The model server failed (HTTP ${status}).`);
  const causes: Record<number, string> = { 401: 'the API key', 403: 'the API key', 404: 'the model name or base URL' };
  const cause = causes[status] ?? (/context|too long/i.test(message ?? '') ? 'a prompt this long' : 'the request');
  return new Problem('model_rejected', `The model server did not accept ${cause} (HTTP ${status}).`);
}
