import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer, json } from 'node:stream/consumers';
import type { Tiktoken } from 'js-tiktoken';
import { estimateTokens } from '../../src/llm/estimate-tokens.js';
import { minTokenCount } from '../../src/llm/prompt-truncation.js';
import { limitIn, type Vendor, type VendorName, vendors } from './model-vendors.js';

export interface ModelCall {
  readonly body: { messages: { role: string; content: string }[]; stream?: boolean; [key: string]: unknown };
  /** All its messages as one text. */
  readonly prompt: string;
  /** The caller hung up before the reply. */
  aborted: boolean;
  /** Why the vendor's server refused it. A refused call takes no scripted reply. */
  refused?: string;
  thinkingTokens?: number;
}

/** How the server behaves, where a plain reply will not do. */
export class Served {
  constructor(
    readonly how: {
      content?: string | object | null;
      status?: number;
      error?: string;
      headers?: Record<string, string>;
      finish?: string;
      reasoning?: string;
      hang?: boolean;
      /** Called with the open stream before the reply is written to it. */
      before?: (write: (text: string) => void) => Promise<unknown>;
      /** The usage to report, in place of the true one. */
      usage?: object;
      /** The body as it is sent, or the chunks of a stream. */
      raw?: object | object[];
      /** The reply, or each line of a stream after the first, waits for this. */
      after?: Promise<unknown>;
    },
  ) {}
}

export type Scripted = string | object | Served;
export type FakeModel = Awaited<ReturnType<typeof startFakeModel>>;

export interface FakeModelOptions {
  /** Acts as this vendor's server with a reasoning model. */
  readonly vendor?: VendorName;
  /** How long that model thinks, unless it is asked to think less. Thinking counts against the token limit. */
  readonly thinkingTokens?: number;
  /** That model takes no notice of being asked to think less. */
  readonly alwaysThinks?: boolean;
  /** Ollama's context length. */
  readonly contextTokens?: number;
}

const apiKey = 'sk-fake-key';
let encoding: Promise<Tiktoken> | undefined;

/** Building it takes most of a second. */
export function realTokenizer() {
  encoding ??= import('js-tiktoken').then(({ getEncoding }) => getEncoding('o200k_base'));
  return encoding;
}

/** An OpenAI-compatible server on loopback. */
export async function startFakeModel(options: FakeModelOptions = {}) {
  const { thinkingTokens = 6000, alwaysThinks = false, contextTokens = 4096 } = options;
  const vendor: Vendor | undefined = options.vendor && vendors[options.vendor];
  const path = vendor?.path ?? '/v1';
  const tokenizer = vendor && (await realTokenizer());
  const tokensIn = (text: string) =>
    tokenizer ? tokenizer.encode(text).length : Math.max(estimateTokens(text), minTokenCount(text));
  const calls: ModelCall[] = [];
  const script: Scripted[] = [];
  const recordings: Record<string, string>[] = [];
  const state = {
    otherwise: (_call: ModelCall): Scripted | Promise<Scripted> =>
      new Served({ status: 418, error: 'Nothing is scripted.' }),
    embed: (text: string) => [text.length, 1, 0],
  };

  /** The tests' recordings hold their words as text. Like OpenAI, it tells the format by the file's name. */
  async function transcribe(request: IncomingMessage, response: ServerResponse) {
    const headers = { 'content-type': request.headers['content-type'] ?? '' };
    const { file, ...fields } = Object.fromEntries(
      await new Response(new Uint8Array(await buffer(request)), { headers }).formData(),
    );
    const { name } = file as File;
    if (!/\.(flac|m4a|mp3|mp4|oga|ogg|wav|webm)$/.test(name))
      return send(response, 400, { error: { message: 'Unsupported file format' } });
    recordings.push({ ...(fields as Record<string, string>), name });
    const usage = { type: 'tokens', input_tokens: 30, output_tokens: 7 };
    send(response, 200, { text: await (file as File).text(), usage });
  }

  const server = createServer(async (request, response) => {
    if (request.url === `${path}/audio/transcriptions`) return transcribe(request, response);
    const body = (await json(request).catch(() => undefined)) as ModelCall['body'] | undefined;
    if (!body) return response.destroy();
    if (request.url?.endsWith('/embeddings')) {
      return send(response, 200, {
        data: (body.input as string[]).map((text, index) => ({ index, embedding: state.embed(text) })),
      });
    }
    const fail = (status: number, message: string, headers = {}) =>
      send(response, status, vendor?.errorBody?.(message, status) ?? { error: { message } }, headers);
    if (vendor && request.url !== `${path}/chat/completions`) return fail(404, 'Not found.');
    const key = request.headers.authorization?.replace('Bearer ', '');
    if (vendor?.wrongKey && key !== apiKey) return fail(vendor.wrongKey, `Incorrect API key provided: ${key}`);
    const call: ModelCall = { body, prompt: body.messages.map(({ content }) => content).join('\n'), aborted: false };
    calls.push(call);
    response.on('close', () => Object.assign(call, { aborted: !response.writableEnded }));
    const promptTokens = tokensIn(call.prompt);
    call.refused = vendor?.refusals(body, promptTokens).find(Boolean) || undefined;
    if (call.refused) return fail(400, call.refused);

    const wanted = { none: 0, low: 300, full: thinkingTokens };
    const thinks = vendor ? wanted[alwaysThinks ? 'full' : vendor.thinking(body)] : 0;
    const outOfTokens = thinks >= (limitIn(body) ?? Infinity);
    const thought = Math.min(thinks, limitIn(body) ?? Infinity);
    call.thinkingTokens = thought;
    const scripted = outOfTokens
      ? new Served({ content: '', finish: 'length' })
      : (script.shift() ?? (await state.otherwise(call)));
    const { how } = scripted instanceof Served ? scripted : new Served({ content: scripted });
    if (how.hang) return;
    if (how.status) return fail(how.status, how.error ?? 'Failed.', how.headers);
    if (Array.isArray(how.raw)) {
      response.writeHead(200, { 'content-type': 'text/event-stream' });
      return response.end(how.raw.map((data) => `data: ${JSON.stringify(data)}\n\n`).join(''));
    }
    if (how.raw) return send(response, 200, how.raw);

    const content =
      typeof how.content === 'object' && how.content ? JSON.stringify(how.content) : (how.content ?? null);
    const usage = how.usage ?? {
      prompt_tokens: vendor?.reads?.(promptTokens, contextTokens) ?? promptTokens,
      completion_tokens: thought + tokensIn(content ?? ''),
    };
    const field = vendor ? vendor.reasoningField : 'reasoning_content';
    const reasoning = how.reasoning ?? 'hmm '.repeat(thought);
    const thinking = field && reasoning ? { [field]: reasoning } : undefined;
    const finish_reason = how.finish ?? 'stop';
    if (!body.stream) {
      await how.after;
      return send(response, 200, {
        choices: [{ finish_reason, message: { role: 'assistant', content, ...thinking } }],
        usage,
      });
    }
    const chunk = (data: object) => response.write(`data: ${JSON.stringify(data)}\n\n`);
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    if (vendor?.opening) response.write(vendor.opening);
    await how.before?.((text) => response.write(text));
    if (thinking) chunk({ choices: [{ index: 0, delta: { content: null, ...thinking } }] });
    for (const line of (content ?? '').split(/(?<=\n)/)) {
      chunk({ choices: [{ index: 0, delta: { content: line } }] });
      await how.after;
    }
    const usageIn = (place: Vendor['usageIn']) => (vendor?.usageIn === place ? { usage } : {});
    chunk({ choices: [{ index: 0, delta: {}, finish_reason, ...usageIn('last choice') }], ...usageIn('last chunk') });
    if (!vendor || (!vendor.usageIn && body.stream_options)) chunk({ choices: [], usage });
    response.end('data: [DONE]\n\n');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const baseUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}${path}`;

  return {
    baseUrl,
    config: { baseUrl, apiKey, model: 'fake' },
    calls,
    /** The form fields and the file name of each call for a transcript. */
    recordings,
    /** The replies to the next calls, in order. An object is sent as JSON. */
    replies: (...replies: Scripted[]) => void script.push(...replies),
    /** The reply to every call that has none scripted. */
    otherwise: (choose: typeof state.otherwise) => void Object.assign(state, { otherwise: choose }),
    embeds: (embed: typeof state.embed) => void Object.assign(state, { embed }),
    /** Forgets the calls made and the replies not yet given. */
    reset() {
      calls.length = 0;
      recordings.length = 0;
      script.length = 0;
    },
    async close() {
      server.closeAllConnections();
      await once(server.close(), 'close');
    },
  };
}

function send(response: ServerResponse, status: number, body: object, headers = {}) {
  response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
}
