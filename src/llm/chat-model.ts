import { problemDetail } from '../base/problem.js';
import {
  applyConfirmedAdjustments,
  type CapabilityAdjustment,
  initialCapabilities,
  type ModelCapabilities,
  nextCapabilityAdjustment,
} from './capabilities.js';
import { estimateTokens } from './estimate-tokens.js';
import type { ModelConfig } from './model-config.js';
import { createModelConnection } from './model-connection.js';
import { ModelProblem, ModelServerError, toModelProblem } from './model-problem.js';
import { type ModelRequest, promptText } from './model-request.js';
import { minTokenCount, suspiciousPromptTokenCount, withCacheBuster } from './prompt-truncation.js';
import { type RawModelReply, readRawModelReply } from './raw-reply.js';
import { buildDefaultRequestFields, buildModelRequestBody } from './request-body.js';

export interface Completion {
  /** Without the model's reasoning. */
  readonly text: string;
  /** The reply reached the token limit or the server interrupted it, so the text must not be used. */
  readonly cutOff: boolean;
  /** The model used the highest token limit on thinking before it began the answer, so a retry will not help. */
  readonly onlyThinking: boolean;
  readonly model: string;
  readonly promptTokens: number;
  readonly completionTokens: number;
}

export interface ChatModel {
  complete(request: ModelRequest): Promise<Completion>;
  embed(texts: readonly string[]): Promise<number[][]>;
}

interface ModelCallResult {
  readonly reply: RawModelReply;
  /** A higher token limit than the one sent may be accepted. */
  readonly mayRaiseLimit: boolean;
}

/** The `finish_reason` values that different servers use for an incomplete reply. */
const tokenLimitFinishReasons = /^((model_)?length|max_tokens)$/;
const interruptedFinishReasons = /^(content_filter|sensitive|insufficient_system_resource|network_error|abort|error)$/;

/**
 * Thinking tokens count against the limit. The default is not higher because OpenAI and Azure count the requested limit
 * against the rate limit.
 */
const defaultTokenLimit = 16_384;
const raisedTokenLimit = 32_768;

/** The most texts that Qwen's embedding models accept in one call. */
const embeddingBatchSize = 10;

/** One model on any OpenAI-compatible server. */
export function createChatModel(config: ModelConfig): ChatModel {
  const connection = createModelConnection(config);
  /**
   * Kept per thinking level, because a server may accept a response format or a temperature only when thinking is off.
   */
  const capabilities: { little: ModelCapabilities; usual?: ModelCapabilities } = {
    little: initialCapabilities(config),
  };
  let hidesCachedTokens = false;

  function send(body: object, { signal, onText }: ModelRequest): Promise<RawModelReply> {
    return connection(signal, async (client, signal, resetIdleTimeout) => {
      const response = await client.post('/chat/completions', { body, signal }).asResponse();
      return readRawModelReply(response, client, (content, added) => {
        resetIdleTimeout();
        if (onText && added.includes('\n')) onText(withoutReasoning(content.slice(0, content.lastIndexOf('\n'))));
      });
    });
  }

  /** Sends the request, and adjusts and resends it until the server accepts it. */
  async function sendWithAdjustments(request: ModelRequest, limit: number): Promise<ModelCallResult> {
    const level = request.thinking ?? 'little';
    const known = capabilities[level] ?? capabilities.little;
    const adjustments: CapabilityAdjustment[] = [];
    for (let attempted = known; ; ) {
      const chosen = buildDefaultRequestFields(config, request, attempted, limit);
      try {
        const reply = await send(buildModelRequestBody(config, request, chosen), request);
        if (adjustments.length > 0) capabilities[level] = applyConfirmedAdjustments(known, adjustments);
        return { reply, mayRaiseLimit: attempted.tokenLimitField in chosen && Number(attempted.maxTokenLimit) > limit };
      } catch (error) {
        request.signal.throwIfAborted();
        const adjustment = error instanceof ModelServerError && nextCapabilityAdjustment(error, attempted, chosen);
        if (!adjustment) throw toModelProblem(error, config.apiKey);
        adjustments.push(adjustment);
        attempted = { ...attempted, ...adjustment.change };
      }
    }
  }

  /**
   * Throws if the server read only part of the prompt. Prompt caching can also cause a low token count, so a suspicious
   * count is checked again with an uncached prompt.
   */
  async function assertPromptNotTruncated(
    request: ModelRequest,
    { usage }: RawModelReply,
    limit: number,
  ): Promise<void> {
    if (hidesCachedTokens || !suspiciousPromptTokenCount(request.messages, usage)) return;
    const { reply } = await sendWithAdjustments(
      { ...request, messages: withCacheBuster(request.messages), onText: undefined },
      limit,
    );
    const read = suspiciousPromptTokenCount(request.messages, reply.usage);
    hidesCachedTokens = read === undefined;
    if (hidesCachedTokens) return;
    const sent = minTokenCount(promptText(request.messages));
    throw new ModelProblem(problemDetail('prompt_cut_short', { read, sent }), 'context');
  }

  return {
    async complete(request) {
      const limit = config.maxTokens ?? defaultTokenLimit;
      const { reply, mayRaiseLimit } = await sendWithAdjustments(request, limit);
      await assertPromptNotTruncated(request, reply, limit);
      const first = toCompletion(reply, request, config.model);
      if (!first.onlyThinking || config.maxTokens || !mayRaiseLimit) return first;
      const second = toCompletion((await sendWithAdjustments(request, raisedTokenLimit)).reply, request, config.model);
      return {
        ...second,
        promptTokens: first.promptTokens + second.promptTokens,
        completionTokens: first.completionTokens + second.completionTokens,
      };
    },
    async embed(texts) {
      const vectors: number[][] = [];
      for (let from = 0; from < texts.length; from += embeddingBatchSize) {
        const input = texts.slice(from, from + embeddingBatchSize);
        const { data } = await connection(undefined, (client, signal) =>
          // By default the SDK asks for base64, and misreads the reply of a server that sends floats anyway.
          client.embeddings.create({ model: config.model, input, encoding_format: 'float' }, { signal }),
        ).catch((error: unknown) => Promise.reject(toModelProblem(error, config.apiKey)));
        if (data?.length !== input.length) {
          throw new ModelProblem(problemDetail('embeddings_incomplete'), 'address');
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

function toCompletion(
  { content, reasoning, finishReason, usage }: RawModelReply,
  request: ModelRequest,
  model: string,
): Completion {
  const text = withoutReasoning(content);
  const hitTokenLimit = tokenLimitFinishReasons.test(finishReason ?? '');
  // If the chat template opened the <think> tag and the model never closed it, the thinking looks like normal text. It
  // can be detected only when JSON was expected.
  const answerStarted = request.schema ? /^(```\w*\s*)?\{/.test(text) : text !== '';
  // Gemini counts thinking only in the total.
  const totalMinusPrompt = usage?.prompt_tokens ? (usage.total_tokens ?? 0) - usage.prompt_tokens : 0;
  return {
    text,
    cutOff: finishReason === undefined || hitTokenLimit || interruptedFinishReasons.test(finishReason),
    onlyThinking: hitTokenLimit && !answerStarted,
    model,
    // Estimate when the server reports no usage, so that the daily token budget still applies.
    promptTokens: usage?.prompt_tokens || estimateTokens(promptText(request.messages)),
    completionTokens: Math.max(usage?.completion_tokens ?? 0, totalMinusPrompt) || estimateTokens(reasoning + content),
  };
}
