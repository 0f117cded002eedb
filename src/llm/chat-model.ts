import type { ModelConfig } from '../config/config.js';
import {
  type Adjustment,
  adjustmentAfter,
  firstCapabilities,
  learned,
  type ModelCapabilities,
} from './capabilities.js';
import { connectionTo } from './connection.js';
import { fewestTokens, suspectCount, uncached } from './cut-prompt.js';
import { estimateTokens } from './estimate-tokens.js';
import { ModelProblem, modelProblemOf, ServerError } from './model-problem.js';
import { type RawReply, readRawReply } from './raw-reply.js';
import { chosenFields, requestBody } from './request-body.js';

export interface Message {
  readonly role: 'system' | 'user' | 'assistant';
  readonly content: string;
}

export interface ModelRequest {
  readonly messages: readonly Message[];
  /** The JSON Schema of the reply, when it must be JSON. */
  readonly schema?: Record<string, unknown>;
  readonly signal: AbortSignal;
  /** `little` unless set. With `usual` the model thinks as much as it does by default. */
  readonly thinking?: 'little' | 'usual';
  /** Hears all of the reply's text so far whenever a line ends. */
  readonly onText?: (text: string) => void;
}

export interface Completion {
  /** Without the model's reasoning. */
  readonly text: string;
  /** It ran into the token limit or the server broke it off, so the text must not be used. */
  readonly cutOff: boolean;
  /** The highest token limit was spent before the answer began, so asking again is of no use. */
  readonly onlyThinking: boolean;
  readonly model: string;
  readonly promptTokens: number;
  readonly completionTokens: number;
}

export interface ChatModel {
  complete(request: ModelRequest): Promise<Completion>;
  embed(texts: readonly string[]): Promise<number[][]>;
}

interface Exchange {
  readonly reply: RawReply;
  /** A higher token limit than the one sent may be accepted. */
  readonly mayRaiseLimit: boolean;
}

/** The reasons, across servers, for a reply that ended before the model was done. */
const atLimit = /^((model_)?length|max_tokens)$/;
const brokenOff = /^(content_filter|sensitive|insufficient_system_resource|network_error|abort|error)$/;

/** Thinking counts against the limit. It starts no higher since OpenAI and Azure charge it to the rate limit. */
const defaultLimit = 16_384;
const raisedLimit = 32_768;

/** The most that Qwen's embedding models take in one call. */
const embeddingBatch = 10;

/** One model on any OpenAI-compatible server. */
export function chatModel(config: ModelConfig): ChatModel {
  const connection = connectionTo(config);
  /** By level of thinking, since a server may take a format or a temperature only while the model does not think. */
  const capabilities: { little: ModelCapabilities; usual?: ModelCapabilities } = { little: firstCapabilities(config) };
  let hidesCachedTokens = false;

  function send(body: object, { signal, onText }: ModelRequest): Promise<RawReply> {
    return connection(signal, async (client, signal, alive) => {
      const response = await client.post('/chat/completions', { body, signal }).asResponse();
      return readRawReply(response, client, (content, added) => {
        alive();
        if (onText && added.includes('\n')) onText(withoutReasoning(content.slice(0, content.lastIndexOf('\n'))));
      });
    });
  }

  /** Sends the request until it is in a form that the server takes. */
  async function exchange(request: ModelRequest, limit: number): Promise<Exchange> {
    const level = request.thinking ?? 'little';
    const known = capabilities[level] ?? capabilities.little;
    const adjustments: Adjustment[] = [];
    for (let trying = known; ; ) {
      const chosen = chosenFields(config, request, trying, limit);
      try {
        const reply = await send(requestBody(config, request, chosen), request);
        if (adjustments.length > 0) capabilities[level] = learned(known, adjustments);
        return { reply, mayRaiseLimit: trying.tokenLimitField in chosen && Number(trying.highestLimit) > limit };
      } catch (error) {
        request.signal.throwIfAborted();
        const adjustment = error instanceof ServerError && adjustmentAfter(error, trying, chosen);
        if (!adjustment) throw modelProblemOf(error, config.apiKey);
        adjustments.push(adjustment);
        trying = { ...trying, ...adjustment.change };
      }
    }
  }

  /** Throws if the server read only part of the prompt. A low count can also come from its cache, so that is ruled out. */
  async function checkWholePromptRead(request: ModelRequest, { usage }: RawReply, limit: number): Promise<void> {
    if (hidesCachedTokens || !suspectCount(request.messages, usage)) return;
    const { reply } = await exchange({ ...request, messages: uncached(request.messages), onText: undefined }, limit);
    const read = suspectCount(request.messages, reply.usage);
    hidesCachedTokens = read === undefined;
    if (hidesCachedTokens) return;
    const sent = fewestTokens(promptText(request));
    const message = `The model server cut the prompt short: it read ${read} tokens of at least ${sent}.`;
    throw new ModelProblem('model_context', message, 'context');
  }

  return {
    async complete(request) {
      const limit = config.maxTokens ?? defaultLimit;
      const { reply, mayRaiseLimit } = await exchange(request, limit);
      await checkWholePromptRead(request, reply, limit);
      const first = completionOf(reply, request, config.model);
      if (!first.onlyThinking || config.maxTokens || !mayRaiseLimit) return first;
      const second = completionOf((await exchange(request, raisedLimit)).reply, request, config.model);
      return {
        ...second,
        promptTokens: first.promptTokens + second.promptTokens,
        completionTokens: first.completionTokens + second.completionTokens,
      };
    },
    async embed(texts) {
      const vectors: number[][] = [];
      for (let from = 0; from < texts.length; from += embeddingBatch) {
        const input = texts.slice(from, from + embeddingBatch);
        const { data } = await connection(undefined, (client, signal) =>
          // Left to itself, the SDK asks for base64 and misreads servers that send floats anyway.
          client.embeddings.create({ model: config.model, input, encoding_format: 'float' }, { signal }),
        ).catch((error: unknown) => Promise.reject(modelProblemOf(error, config.apiKey)));
        if (data?.length !== input.length) {
          const message = 'The model server did not send one embedding for each text.';
          throw new ModelProblem('model_unreachable', message, 'address');
        }
        vectors.push(...data.toSorted((a, b) => a.index - b.index).map(({ embedding }) => embedding));
      }
      return vectors;
    },
  };
}

/** Some chat templates open the <think> tag in the prompt, so the reply only closes it. */
function withoutReasoning(text: string): string {
  return text.replace(/^[\s\S]*<\/think>|<think>[\s\S]*$/, '').trim();
}

function promptText({ messages }: ModelRequest): string {
  return messages.map(({ content }) => content).join('\n');
}

function completionOf(
  { content, reasoning, finish, usage }: RawReply,
  request: ModelRequest,
  model: string,
): Completion {
  const text = withoutReasoning(content);
  const limited = atLimit.test(finish ?? '');
  // Thinking whose tag the template opened, and that never got to close it, looks like any text but JSON.
  const begun = request.schema ? /^(```\w*\s*)?\{/.test(text) : text !== '';
  // Gemini counts thinking only in the total.
  const beyondPrompt = usage?.prompt_tokens ? (usage.total_tokens ?? 0) - usage.prompt_tokens : 0;
  return {
    text,
    cutOff: finish === undefined || limited || brokenOff.test(finish),
    onlyThinking: limited && !begun,
    model,
    // A server that does not count must not make the daily budget endless.
    promptTokens: usage?.prompt_tokens || estimateTokens(promptText(request)),
    completionTokens: Math.max(usage?.completion_tokens ?? 0, beyondPrompt) || estimateTokens(reasoning + content),
  };
}
