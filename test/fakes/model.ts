import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { estimateTokens } from '../../src/llm/estimate-tokens.js';

export interface ModelCall {
  readonly body: { messages: { role: string; content: string }[]; stream?: boolean; [key: string]: unknown };
  /** All its messages as one text. */
  readonly prompt: string;
  /** The caller hung up before the reply. */
  aborted: boolean;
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
      /** The body as it is sent, or the chunks of a stream. */
      raw?: object | object[];
      /** The reply, or each line of a stream after the first, waits for this. */
      after?: Promise<unknown>;
    },
  ) {}
}

export type Scripted = string | object | Served;
export type FakeModel = Awaited<ReturnType<typeof startFakeModel>>;

/** An OpenAI-compatible server on loopback. With `paced` it takes as long as a hosted model does, by real tokens. */
export async function startFakeModel({ paced = false } = {}) {
  const tokenizer = paced && (await import('js-tiktoken')).getEncoding('o200k_base');
  const tokensIn = (text: string) => (tokenizer ? tokenizer.encode(text).length : estimateTokens(text));
  const calls: ModelCall[] = [];
  const script: Scripted[] = [];
  const state = {
    otherwise: (_call: ModelCall): Scripted | Promise<Scripted> =>
      new Served({ status: 418, error: 'Nothing is scripted.' }),
    embed: (text: string) => [text.length, 1, 0],
  };

  const server = createServer(async (request, response) => {
    const body = (await json(request).catch(() => undefined)) as ModelCall['body'] | undefined;
    if (!body) return response.destroy();
    if (request.url?.endsWith('/embeddings')) {
      return send(response, 200, {
        data: (body.input as string[]).map((text, index) => ({ index, embedding: state.embed(text) })),
      });
    }
    const call = { body, prompt: body.messages.map(({ content }) => content).join('\n'), aborted: false };
    calls.push(call);
    response.on('close', () => Object.assign(call, { aborted: !response.writableEnded }));
    const scripted = script.shift() ?? (await state.otherwise(call));
    const { how } = scripted instanceof Served ? scripted : new Served({ content: scripted });
    if (how.hang) return;
    if (how.status) return send(response, how.status, { error: { message: how.error ?? 'Failed.' } }, how.headers);
    if (Array.isArray(how.raw)) {
      response.writeHead(200, { 'content-type': 'text/event-stream' });
      return response.end(how.raw.map((data) => `data: ${JSON.stringify(data)}\n\n`).join(''));
    }
    if (how.raw) return send(response, 200, how.raw);

    const content =
      typeof how.content === 'object' && how.content ? JSON.stringify(how.content) : (how.content ?? null);
    const began = performance.now();
    const usage = { prompt_tokens: tokensIn(call.prompt), completion_tokens: tokensIn(content ?? '') };
    const write = (text: string) => paced && sleep(20 * tokensIn(text));
    const finish_reason = how.finish ?? 'stop';
    if (paced) await sleep(400 + 0.1 * usage.prompt_tokens - (performance.now() - began));
    if (!body.stream) {
      await Promise.all([how.after, write(content ?? '')]);
      return send(response, 200, {
        choices: [{ finish_reason, message: { role: 'assistant', content, reasoning_content: how.reasoning } }],
        usage,
      });
    }
    const chunk = (data: object) => response.write(`data: ${JSON.stringify(data)}\n\n`);
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (const line of (content ?? '').split(/(?<=\n)/)) {
      await write(line);
      chunk({ choices: [{ index: 0, delta: { content: line } }] });
      await how.after;
    }
    chunk({ choices: [{ index: 0, delta: {}, finish_reason }] });
    chunk({ choices: [], usage });
    response.end('data: [DONE]\n\n');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const baseUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;

  return {
    baseUrl,
    config: { baseUrl, apiKey: 'sk-fake-key', model: 'fake' },
    calls,
    /** The replies to the next calls, in order. An object is sent as JSON. */
    replies: (...replies: Scripted[]) => void script.push(...replies),
    /** The reply to every call that has none scripted. */
    otherwise: (choose: typeof state.otherwise) => void Object.assign(state, { otherwise: choose }),
    embeds: (embed: typeof state.embed) => void Object.assign(state, { embed }),
    /** Forgets the calls made and the replies not yet given. */
    reset() {
      calls.length = 0;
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
