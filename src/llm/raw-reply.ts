import type { OpenAI } from 'openai';
import { notACompletion, ServerError } from './model-problem.js';

/** A reply as the server sent it, streamed or whole. */
export interface RawReply {
  readonly content: string;
  readonly reasoning: string;
  /** Missing when a stream was broken off. */
  readonly finish?: string;
  readonly usage?: Usage;
}

export interface Usage extends Partial<OpenAI.CompletionUsage> {
  readonly prompt_cache_hit_tokens?: number;
  readonly cache_read_input_tokens?: number;
  readonly cache_creation_input_tokens?: number;
}

/** Mistral's reasoning models send a list of parts. */
type Content = string | null | readonly { readonly type: string; readonly text?: string }[];

interface Delta {
  readonly content?: Content;
  readonly reasoning_content?: string | null;
  readonly reasoning?: string | null;
}

/** Looser than the SDK's types, which describe only OpenAI's own server. */
interface Chunk {
  readonly choices?:
    | readonly {
        readonly message?: Delta;
        readonly delta?: Delta;
        readonly finish_reason?: string | null;
        /** Kimi puts it here. */
        readonly usage?: Usage | null;
      }[]
    | null;
  readonly usage?: Usage | null;
  readonly error?: unknown;
}

/** `onOutput` hears the content so far whenever the model writes or thinks. Keep-alive lines are neither. */
export async function readRawReply(
  response: Response,
  client: OpenAI,
  onOutput: (content: string, added: string) => void,
): Promise<RawReply> {
  // Some servers answer a request for a stream with one whole completion.
  const whole = /[/+]json\b/.test(response.headers.get('content-type') ?? '');
  let [content, reasoning, answered] = ['', '', false];
  let finish = whole ? 'stop' : undefined;
  let usage: Usage | undefined;
  for await (const chunk of whole ? [(await response.json()) as Chunk | null] : chunksOf(response, client)) {
    if (chunk?.error) throw new ServerError(response.status, chunk.error);
    const choice = chunk?.choices?.[0];
    finish = choice?.finish_reason || finish;
    usage = chunk?.usage ?? choice?.usage ?? usage;
    const delta = choice?.delta ?? choice?.message;
    if (!delta) continue;
    answered = true;
    const [added, thought] = [textOf(delta.content), delta.reasoning_content || delta.reasoning || ''];
    content += added;
    reasoning += thought;
    if (delta.content?.length || thought) onOutput(content, added);
  }
  if (!answered) throw notACompletion();
  return { content, reasoning, finish, usage };
}

async function* chunksOf(response: Response, client: OpenAI): AsyncIterable<Chunk | null> {
  const [{ APIError }, { Stream }] = await Promise.all([import('openai'), import('openai/streaming')]);
  try {
    yield* Stream.fromSSEResponse<Chunk | null>(response, new AbortController(), client);
  } catch (error) {
    throw error instanceof APIError ? new ServerError(response.status, error.error) : error;
  }
}

function textOf(content: Content | undefined): string {
  if (typeof content === 'string') return content;
  return (content ?? []).map((part) => (part.type === 'text' ? part.text : '')).join('');
}
