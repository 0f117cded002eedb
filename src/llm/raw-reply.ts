import type { OpenAI } from 'openai';
import { invalidCompletionProblem, ModelServerError } from './model-problem.js';

/** A reply as the server sent it, streamed or whole. */
export interface RawModelReply {
  readonly content: string;
  readonly reasoning: string;
  /** Missing when the stream was interrupted. */
  readonly finishReason?: string;
  readonly usage?: ServerTokenUsage;
}

export interface ServerTokenUsage extends Partial<OpenAI.CompletionUsage> {
  readonly prompt_cache_hit_tokens?: number;
  readonly cache_read_input_tokens?: number;
  readonly cache_creation_input_tokens?: number;
}

/** Mistral's reasoning models send a list of parts. */
type CompletionContent = string | null | readonly { readonly type: string; readonly text?: string }[];

interface CompletionDelta {
  readonly content?: CompletionContent;
  readonly reasoning_content?: string | null;
  readonly reasoning?: string | null;
}

/** Looser than the SDK's types, which describe only OpenAI's own server. */
interface CompletionChunk {
  readonly choices?:
    | readonly {
        readonly message?: CompletionDelta;
        readonly delta?: CompletionDelta;
        readonly finish_reason?: string | null;
        /** Kimi puts it here. */
        readonly usage?: ServerTokenUsage | null;
      }[]
    | null;
  readonly usage?: ServerTokenUsage | null;
  readonly error?: unknown;
}

/**
 * Calls `onOutput` with the content so far whenever the model sends text or reasoning. Keep-alive lines do not trigger
 * it.
 */
export async function readRawModelReply(
  response: Response,
  client: OpenAI,
  onOutput: (content: string, added: string) => void,
): Promise<RawModelReply> {
  // Some servers answer a request for a stream with one whole completion.
  const isNotStreamed = /[/+]json\b/.test(response.headers.get('content-type') ?? '');
  let [content, reasoning, answered] = ['', '', false];
  let finish = isNotStreamed ? 'stop' : undefined;
  let usage: ServerTokenUsage | undefined;
  for await (const chunk of isNotStreamed
    ? [(await response.json()) as CompletionChunk | null]
    : streamChunks(response, client)) {
    if (chunk?.error) throw new ModelServerError(response.status, chunk.error);
    const choice = chunk?.choices?.[0];
    finish = choice?.finish_reason || finish;
    usage = chunk?.usage ?? choice?.usage ?? usage;
    const delta = choice?.delta ?? choice?.message;
    if (!delta) continue;
    answered = true;
    const [added, thought] = [contentText(delta.content), delta.reasoning_content || delta.reasoning || ''];
    content += added;
    reasoning += thought;
    if (delta.content?.length || thought) onOutput(content, added);
  }
  if (!answered) throw invalidCompletionProblem();
  return { content, reasoning, finishReason: finish, usage };
}

async function* streamChunks(response: Response, client: OpenAI): AsyncIterable<CompletionChunk | null> {
  const [{ APIError }, { Stream }] = await Promise.all([import('openai'), import('openai/streaming')]);
  try {
    yield* Stream.fromSSEResponse<CompletionChunk | null>(response, new AbortController(), client);
  } catch (error) {
    throw error instanceof APIError ? new ModelServerError(response.status, error.error) : error;
  }
}

function contentText(content: CompletionContent | undefined): string {
  if (typeof content === 'string') return content;
  return (content ?? []).map((part) => (part.type === 'text' ? part.text : '')).join('');
}
