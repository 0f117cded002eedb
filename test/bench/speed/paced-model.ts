import { setTimeout as sleep } from 'node:timers/promises';
import { digest } from '../../../src/base/digest.js';
import { type ModelCall, realTokenizer, type Scripted, startFakeModel } from '../../fakes/model.js';

const pace = { callMs: 400, tokenInMs: 0.1, cachedTokenMs: 0.01, tokenOutMs: 20 };
/** OpenAI's rule for a cached prefix. */
const cache = { minTokens: 1024, blockTokens: 128 };

export interface Recording {
  /** An OpenAI-compatible server that replies at once with what a strong model wrote for the same messages. */
  readonly url: string;
  /** False while the replies are being collected. */
  readonly paced: boolean;
}

/** How one side's requests and replies differ from the plain messages that are recorded. */
export interface Side {
  /** The messages without what differs from run to run. */
  toRecorded(body: ModelCall['body']): { role: string; content: string }[];
  fromRecorded(reply: string, call: ModelCall): { sent: Scripted; output: string };
}

/** A model that gives the recorded replies, as slowly as a hosted one would. Every token counts: tools and schemas too. */
export async function startPacedModel({ url, paced }: Recording, side: Side) {
  const [model, tokenizer] = await Promise.all([startFakeModel(), realTokenizer()]);
  const prefixes = new Set<string>();
  const used = { calls: 0, missing: 0, tokensIn: 0, cachedTokens: 0, tokensOut: 0 };

  function countCached(tokens: readonly number[]) {
    let [prefix, cached] = ['', 0];
    for (let end = cache.blockTokens; end <= tokens.length; end += cache.blockTokens) {
      prefix = digest(prefix, tokens.slice(end - cache.blockTokens, end));
      if (prefixes.has(prefix) && end >= cache.minTokens) cached = end;
      prefixes.add(prefix);
    }
    return cached;
  }

  async function replay(call: ModelCall) {
    const began = performance.now();
    const body = JSON.stringify({ messages: side.toRecorded(call.body) });
    const { choices } = await (await fetch(`${url}/chat/completions`, { method: 'POST', body })).json();
    const reply: string = choices[0].message.content;
    if (reply.includes('no reply yet')) used.missing++;
    const { sent, output } = side.fromRecorded(reply, call);
    if (!paced || !output) return sent;

    const { tools, response_format, messages } = call.body;
    const parts = [tools, response_format, ...messages.flatMap((each) => [each.content, each.tool_calls])];
    const tokens = parts.flatMap((part) =>
      part ? tokenizer.encode(typeof part === 'string' ? part : JSON.stringify(part)) : [],
    );
    const [cached, written] = [countCached(tokens), tokenizer.encode(output).length];
    used.calls++;
    used.tokensIn += tokens.length;
    used.cachedTokens += cached;
    used.tokensOut += written;
    const readMs = (tokens.length - cached) * pace.tokenInMs + cached * pace.cachedTokenMs;
    await sleep(pace.callMs + readMs + written * pace.tokenOutMs - (performance.now() - began));
    return sent;
  }

  return { ...model, used, replay };
}

/** A reply is counted in its shortest form, however the recording spaces it. */
export function compactJson(reply: string) {
  return reply.startsWith('{') ? JSON.stringify(JSON.parse(reply)) : reply;
}
