import { hash } from 'node:crypto';
import type { Card } from '../../cards/card.js';
import { feishuCard, feishuText } from '../../cards/render/feishu.js';
import type { Images } from '../../cards/render/fit-card.js';
import { inert } from '../../cards/render/plain-text.js';
import type { Place, SendOptions, Sent } from '../../src/conversation/place.js';
import { dropIfRefused, offerCard, undeliverableIfRefused } from '../card-forms.js';
import { chartImages } from '../chart-images.js';
import { idIn } from '../references.js';
import type { OutgoingFile, Surface, SurfaceContext } from '../surface.js';
import type { FeishuApi } from './api.js';
import { uploadFile, uploadImage } from './files.js';
import { notice, withinLeakFilter } from './leak-filter.js';
import { type Content, feishuMessages } from './messages.js';

/** Feishu keeps one message for each `uuid` for an hour, so a repeated send needs no look-up. */
export function feishuSender(
  api: FeishuApi,
  context: SurfaceContext,
  timeoutMs: number,
): Pick<Surface, 'send' | 'update' | 'sendFile' | 'mention'> {
  const { pacer } = api;
  const messages = feishuMessages(api);
  const charts = chartImages((png) => uploadImage(api, png), context, timeoutMs);

  function post(content: Content, place: Place, key: string): Promise<Sent> {
    return pacer.run(messages.postLimits(place), () => messages.post(content, place, key));
  }

  async function send(card: Card, place: Place, { key, uncertain }: SendOptions): Promise<Sent | undefined> {
    // Progress that may already be showing is not dropped, since only its id lets the answer replace it.
    if (card.tone !== 'progress' || uncertain) return sendSurely(card, place, key);
    const content = interactive(card, await charts.of(card));
    return pacer.runIfRoom(messages.postLimits(place), () => messages.post(content, place, key)).catch(dropIfRefused);
  }

  function sendSurely(card: Card, place: Place, key: string): Promise<Sent> {
    return withinLeakFilter(card, context, (allowed) =>
      offerCard(allowed, charts, context, {
        asCard: (form, images) => post(interactive(form, images), place, key),
        otherwise() {
          // Any text message can be forwarded.
          const content = feishuText(allowed.restricted ? notice(allowed, 'withheld') : allowed);
          return post({ msg_type: 'text', content }, place, key);
        },
      }),
    );
  }

  async function update(card: Card, message: Sent): Promise<void> {
    const limits = messages.patchLimits(message);
    if (card.tone === 'progress') {
      const content = feishuCard(card, await charts.of(card));
      return pacer.runIfRoom(limits, () => messages.patch(content, message)).catch(dropIfRefused);
    }
    await withinLeakFilter(card, context, (allowed) =>
      offerCard(allowed, charts, context, {
        asCard: (form, images) => pacer.run(limits, () => messages.patch(feishuCard(form, images), message)),
        // A card cannot become text, nor text a card, so the content follows as a reply.
        async otherwise() {
          const { chatId, messageId } = message;
          const place: Place = { kind: 'chat', chatId, direct: false, replyTo: { messageId } };
          await sendSurely(allowed, place, hash('sha256', messageId + feishuText(allowed), 'base64url'));
        },
      }),
    );
  }

  async function sendFile(file: OutgoingFile, place: Place, { key }: SendOptions): Promise<void> {
    const content = JSON.stringify({ file_key: await uploadFile(api, file) });
    await post({ msg_type: 'file', content }, place, key).catch(undeliverableIfRefused);
  }

  async function mention(personId: string, text: string, place: Place, { key }: SendOptions): Promise<void> {
    const content = JSON.stringify({ text: `<at user_id="${idIn(personId, 'feishu', 'user')}"></at> ${inert(text)}` });
    await post({ msg_type: 'text', content }, place, key).catch(undeliverableIfRefused);
  }

  return { send, update, sendFile, mention };
}

function interactive(card: Card, images: Images): Content {
  return { msg_type: 'interactive', content: feishuCard(card, images) };
}
