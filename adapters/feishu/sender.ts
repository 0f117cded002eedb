import { hash } from 'node:crypto';
import type { Card } from '../../cards/card.js';
import { renderFeishuCard, renderFeishuText } from '../../cards/render/feishu.js';
import type { ChartImageIds } from '../../cards/render/fit-card.js';
import { neutralizeMarkup } from '../../cards/render/plain-text.js';
import type { Destination, SendOptions } from '../../src/conversation/destination.js';
import type { MessageRef } from '../../src/store/payloads.js';
import type { ChatAdapter, ChatAdapterContext, OutgoingFile } from '../shared/chat-adapter.js';
import { dropIfRefused, sendCardWithFallback, throwUndeliverableIfRefused } from '../shared/delivery/card-fallback.js';
import { createChartUploader } from '../shared/delivery/chart-uploader.js';
import { parsePlatformId } from '../shared/directory-reference.js';
import type { FeishuApi } from './api.js';
import { sendThroughContentFilter, withheldNoticeCard } from './content-filter.js';
import { uploadFeishuFile, uploadFeishuImage } from './files.js';
import { createFeishuMessageApi, type FeishuMessageContent } from './messages.js';

/** Feishu deduplicates messages by `uuid` for an hour, so a retry does not need to check for an earlier send. */
export function createFeishuSender(
  api: FeishuApi,
  context: ChatAdapterContext,
  timeoutMs: number,
): Pick<ChatAdapter, 'drawCharts' | 'send' | 'update' | 'sendFile' | 'mention'> {
  const { rateLimiter } = api;
  const messages = createFeishuMessageApi(api);
  const charts = createChartUploader((png) => uploadFeishuImage(api, png), context, timeoutMs);

  function post(content: FeishuMessageContent, destination: Destination, key: string): Promise<MessageRef> {
    return rateLimiter.run(messages.postLimits(destination), () => messages.post(content, destination, key));
  }

  async function send(
    card: Card,
    destination: Destination,
    { key, uncertain }: SendOptions,
  ): Promise<MessageRef | undefined> {
    // Do not drop a progress card that may already have been posted: its id is needed to replace it with the answer.
    if (card.tone !== 'progress' || uncertain) return sendWithFallback(card, destination, key);
    const content = toCardMessage(card, await charts.uploadCharts(card));
    return rateLimiter
      .runIfCapacity(messages.postLimits(destination), () => messages.post(content, destination, key))
      .catch(dropIfRefused);
  }

  function sendWithFallback(card: Card, destination: Destination, key: string): Promise<MessageRef> {
    return sendThroughContentFilter(card, context, (filteredCard) =>
      sendCardWithFallback(filteredCard, charts, context, {
        sendCard: (variant, images) => post(toCardMessage(variant, images), destination, key),
        sendLastResort() {
          // Text messages can always be forwarded, so restricted content is replaced with a notice.
          const content = renderFeishuText(
            filteredCard.restricted ? withheldNoticeCard(filteredCard, 'withheld') : filteredCard,
          );
          return post({ msg_type: 'text', content }, destination, key);
        },
      }),
    );
  }

  async function update(card: Card, message: MessageRef): Promise<void> {
    const limits = messages.patchLimits(message);
    if (card.tone === 'progress') {
      const content = renderFeishuCard(card, await charts.uploadCharts(card));
      return rateLimiter.runIfCapacity(limits, () => messages.patch(content, message)).catch(dropIfRefused);
    }
    await sendThroughContentFilter(card, context, (filteredCard) =>
      sendCardWithFallback(filteredCard, charts, context, {
        sendCard: (variant, images) =>
          rateLimiter.run(limits, () => messages.patch(renderFeishuCard(variant, images), message)),
        // Feishu cannot edit a card into a text message or the reverse, so the content is sent as a reply.
        async sendLastResort() {
          const { chatId, messageId } = message;
          const destination: Destination = { kind: 'chat', chatId, direct: false, replyTo: { messageId } };
          await sendWithFallback(
            filteredCard,
            destination,
            hash('sha256', messageId + renderFeishuText(filteredCard), 'base64url'),
          );
        },
      }),
    );
  }

  async function sendFile(file: OutgoingFile, destination: Destination, { key }: SendOptions): Promise<void> {
    const content = JSON.stringify({ file_key: await uploadFeishuFile(api, file) });
    await post({ msg_type: 'file', content }, destination, key).catch(throwUndeliverableIfRefused);
  }

  async function mention(
    personId: string,
    text: string,
    destination: Destination,
    { key }: SendOptions,
  ): Promise<void> {
    const content = JSON.stringify({
      text: `<at user_id="${parsePlatformId(personId, 'feishu', 'user')}"></at> ${neutralizeMarkup(text)}`,
    });
    await post({ msg_type: 'text', content }, destination, key).catch(throwUndeliverableIfRefused);
  }

  return { drawCharts: charts.drawCharts, send, update, sendFile, mention };
}

function toCardMessage(card: Card, images: ChartImageIds): FeishuMessageContent {
  return { msg_type: 'interactive', content: renderFeishuCard(card, images) };
}
