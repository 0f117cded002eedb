import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import type { Card } from '../../cards/card.js';
import { type RenderedSlackMessage, renderSlackMessage, renderSlackText } from '../../cards/render/slack.js';
import { escapeSlack } from '../../cards/render/slack-text.js';
import { budget } from '../../src/agent/budget.js';
import type { Destination, SendOptions } from '../../src/conversation/destination.js';
import type { MessageRef } from '../../src/store/payloads.js';
import type { ChatAdapter, ChatAdapterContext, OutgoingFile } from '../shared/chat-adapter.js';
import { dropIfRefused, sendCardWithFallback, throwUndeliverableIfRefused } from '../shared/delivery/card-fallback.js';
import { createChartUploader } from '../shared/delivery/chart-uploader.js';
import type { PlatformRateLimit } from '../shared/delivery/rate-limiter.js';
import { parsePlatformId } from '../shared/directory-reference.js';
import { hasPlatformCode } from '../shared/platform-error.js';
import { type SlackApi, slackMethodLimit } from './api.js';
import { imageNotReadyCode, rethrowSlackError } from './errors.js';
import { downloadSlackFile, uploadSlackFile, waitForSlackImage } from './files.js';
import { assertSendLeaseHeld, createSendDeduplicator } from './send-deduplicator.js';
import { createSlackTargetLookup, type SlackTarget, toSlackTarget } from './target.js';

const noParsingOptions = { parse: 'none', link_names: false } as const;
const plainPostOptions = { ...noParsingOptions, unfurl_links: false, unfurl_media: false } as const;
const postResponseSchema = z.object({ channel: z.string(), ts: z.string() });
const messageMetadataSchema = z.object({ event_payload: z.object({ key: z.string() }) });
const updateLimits = [slackMethodLimit('chat.update')];

export function createSlackSender(
  api: SlackApi,
  context: ChatAdapterContext,
  timeoutMs: number,
): Pick<ChatAdapter, 'drawCharts' | 'send' | 'update' | 'sendFile' | 'mention'> {
  const { client, rateLimiter } = api;
  const targets = createSlackTargetLookup(api);
  const charts = createChartUploader((bytes) => uploadSlackFile(api, { name: 'chart.png', bytes }), context, timeoutMs);
  const sendMessageOnce = createSendDeduplicator<MessageRef>();
  const sendFileOnce = createSendDeduplicator<true>();
  /**
   * For each progress card, the function that releases the rate-limit capacity reserved for editing it into the answer.
   */
  const reservedEdits = new LRUCache<string, () => void>({ max: 1_000, dispose: (release) => release() });

  function send(card: Card, destination: Destination, options: SendOptions): Promise<MessageRef | undefined> {
    return postOnce(destination, options, (target, limits) =>
      card.tone === 'progress'
        ? sendProgress(card, (variant) => rateLimiter.runIfCapacity(limits, () => post(variant, target, options)))
        : sendWithFallback(card, (variant) => rateLimiter.run(limits, () => post(variant, target, options))),
    );
  }

  async function mention(
    personId: string,
    text: string,
    destination: Destination,
    options: SendOptions,
  ): Promise<void> {
    const message = {
      text: `<@${parsePlatformId(personId, 'slack', 'user')}> ${escapeSlack(text)}`,
      blocks: [],
      mrkdwn: true,
    };
    await postOnce(destination, options, (target, limits) =>
      rateLimiter.run(limits, () => post(message, target, options)).catch(throwUndeliverableIfRefused),
    );
  }

  function postOnce(
    destination: Destination,
    options: SendOptions,
    deliver: (target: SlackTarget, limits: PlatformRateLimit[]) => Promise<MessageRef | undefined>,
  ): Promise<MessageRef | undefined> {
    return sendMessageOnce(options, async (uncertain) => {
      const earlier =
        uncertain &&
        (await targets.findBotMessage(
          destination,
          ({ metadata }) => messageMetadataSchema.safeParse(metadata).data?.event_payload.key === options.key,
        ));
      const target = toSlackTarget(destination);
      return earlier || deliver(target, postLimits(target));
    });
  }

  /**
   * After a progress card, the answer must be sent as an edit. Edits have a lower rate limit than posts, so one is
   * reserved first.
   */
  async function sendProgress(
    card: Card,
    deliver: (variant: RenderedSlackMessage) => Promise<MessageRef | undefined>,
  ): Promise<MessageRef | undefined> {
    // Another process may send the answer, so the reservation also needs a timeout.
    const release = rateLimiter.reserve(updateLimits, budget.deadlineMs);
    if (!release) return undefined;
    const sent = await deliver(renderSlackMessage(card, await charts.uploadCharts(card))).catch(dropIfRefused);
    if (sent) reservedEdits.set(`${sent.chatId}/${sent.messageId}`, release);
    else release();
    return sent;
  }

  async function update(card: Card, message: MessageRef): Promise<void> {
    if (card.tone !== 'progress') {
      return sendWithFallback(card, (variant) => {
        reservedEdits.delete(`${message.chatId}/${message.messageId}`);
        return rateLimiter.run(updateLimits, () => edit(variant, message));
      });
    }
    const variant = renderSlackMessage(card, await charts.uploadCharts(card));
    await rateLimiter.runIfCapacity(updateLimits, () => edit(variant, message)).catch(dropIfRefused);
  }

  async function sendFile(file: OutgoingFile, destination: Destination, options: SendOptions): Promise<void> {
    await sendFileOnce(options, async (uncertain) => {
      const earlier = uncertain && (await isFileAlreadyPosted(file, destination));
      if (!earlier)
        await uploadSlackFile(api, file, { ...(await targets.resolve(destination)), held: options.held }).catch(
          throwUndeliverableIfRefused,
        );
      return true;
    });
  }

  /** Compares the bytes, because a shared file has no metadata and another export can have the same name and size. */
  async function isFileAlreadyPosted({ name, bytes }: OutgoingFile, destination: Destination): Promise<boolean> {
    const candidateIds = new Set<string>();
    await targets.findBotMessage(destination, ({ files = [] }) => {
      for (const file of files)
        if (file.id && file.name === name && file.size === bytes.length) candidateIds.add(file.id);
      return false;
    });
    for (const id of candidateIds)
      if (bytes.equals(await downloadSlackFile(api, { id, name }, bytes.length))) return true;
    return false;
  }

  function sendWithFallback<T>(card: Card, deliver: (variant: RenderedSlackMessage) => Promise<T>): Promise<T> {
    return sendCardWithFallback(card, charts, context, {
      async sendCard(variant, images) {
        const message = renderSlackMessage(variant, images);
        try {
          return await deliver(message);
        } catch (error) {
          if (!hasPlatformCode(error, imageNotReadyCode)) throw error;
          await Promise.all([...images.values()].map((id) => waitForSlackImage(api, id)));
          return deliver(message);
        }
      },
      sendLastResort: () => deliver(renderSlackText(card)),
    });
  }

  async function post(
    { text, blocks, mrkdwn = false }: RenderedSlackMessage & { readonly mrkdwn?: boolean },
    target: SlackTarget,
    { key, held }: SendOptions,
  ): Promise<MessageRef> {
    assertSendLeaseHeld(held);
    const metadata = { event_type: 'tabletalk_message', event_payload: { key } };
    const content = blocks.length > 0 ? { text, blocks } : { text };
    const reply = await client.chat
      .postMessage({ ...target, ...content, ...plainPostOptions, mrkdwn, metadata })
      .catch(rethrowSlackError);
    const { channel, ts } = postResponseSchema.parse(reply);
    return { chatId: channel, messageId: ts };
  }

  async function edit(variant: RenderedSlackMessage, { chatId, messageId }: MessageRef): Promise<void> {
    await client.chat
      .update({ channel: chatId, ts: messageId, ...variant, ...noParsingOptions })
      .catch(rethrowSlackError);
  }

  return { drawCharts: charts.drawCharts, send, update, sendFile, mention };
}

/** About one message a second in each channel, with short bursts allowed. */
function postLimits({ channel }: SlackTarget): PlatformRateLimit[] {
  return [{ key: `channel:${channel}`, calls: 3, perMs: 3_000 }];
}
