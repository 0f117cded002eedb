import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import type { Card } from '../../cards/card.js';
import { type SlackMessage, slackMessage, slackText } from '../../cards/render/slack.js';
import { escapeSlack } from '../../cards/render/slack-text.js';
import { budget } from '../../src/agent/budget.js';
import type { Place, SendOptions, Sent } from '../../src/conversation/place.js';
import { dropIfRefused, offerCard, undeliverableIfRefused } from '../card-forms.js';
import { chartImages } from '../chart-images.js';
import type { Limit } from '../pacer.js';
import { hasCode } from '../platform-error.js';
import { idIn } from '../references.js';
import type { OutgoingFile, Surface, SurfaceContext } from '../surface.js';
import { methodLimit, type SlackApi } from './api.js';
import { imageNotReady, rethrow } from './errors.js';
import { awaitProcessing, download, upload } from './files.js';
import { oncePerKey, requireHeld } from './once-per-key.js';
import { slackTargets, type Target, targetOf } from './target.js';

const literal = { parse: 'none', link_names: false } as const;
const unadorned = { ...literal, unfurl_links: false, unfurl_media: false } as const;
const posted = z.object({ channel: z.string(), ts: z.string() });
const keyed = z.object({ event_payload: z.object({ key: z.string() }) });
const updateLimits = [methodLimit('chat.update')];

export function slackSender(
  api: SlackApi,
  context: SurfaceContext,
  timeoutMs: number,
): Pick<Surface, 'send' | 'update' | 'sendFile' | 'mention'> {
  const { client, pacer } = api;
  const targets = slackTargets(api);
  const charts = chartImages((bytes) => upload(api, { name: 'chart.png', bytes }), context, timeoutMs);
  const oneMessage = oncePerKey<Sent>();
  const oneFile = oncePerKey<true>();
  /** For each progress card, what releases the edit that is kept for its answer. */
  const owed = new LRUCache<string, () => void>({ max: 1_000, dispose: (release) => release() });

  function send(card: Card, place: Place, options: SendOptions): Promise<Sent | undefined> {
    return postOnce(place, options, (target, limits) =>
      card.tone === 'progress'
        ? sendProgress(card, (form) => pacer.runIfRoom(limits, () => post(form, target, options)))
        : offer(card, (form) => pacer.run(limits, () => post(form, target, options))),
    );
  }

  async function mention(personId: string, text: string, place: Place, options: SendOptions): Promise<void> {
    const message = { text: `<@${idIn(personId, 'slack', 'user')}> ${escapeSlack(text)}`, blocks: [], mrkdwn: true };
    await postOnce(place, options, (target, limits) =>
      pacer.run(limits, () => post(message, target, options)).catch(undeliverableIfRefused),
    );
  }

  function postOnce(
    place: Place,
    options: SendOptions,
    deliver: (target: Target, limits: Limit[]) => Promise<Sent | undefined>,
  ): Promise<Sent | undefined> {
    return oneMessage(options, async (uncertain) => {
      const earlier =
        uncertain &&
        (await targets.find(
          place,
          ({ metadata }) => keyed.safeParse(metadata).data?.event_payload.key === options.key,
        ));
      const target = targetOf(place);
      return earlier || deliver(target, postLimits(target));
    });
  }

  /** Posting progress commits the answer to an edit, and those are scarcer than posts. */
  async function sendProgress(
    card: Card,
    deliver: (form: SlackMessage) => Promise<Sent | undefined>,
  ): Promise<Sent | undefined> {
    // Another process may be the one to answer, so the reservation has to end by itself too.
    const release = pacer.reserve(updateLimits, budget.deadlineMs);
    if (!release) return undefined;
    const sent = await deliver(slackMessage(card, await charts.of(card))).catch(dropIfRefused);
    if (sent) owed.set(`${sent.chatId}/${sent.messageId}`, release);
    else release();
    return sent;
  }

  async function update(card: Card, message: Sent): Promise<void> {
    if (card.tone !== 'progress') {
      return offer(card, (form) => {
        owed.delete(`${message.chatId}/${message.messageId}`);
        return pacer.run(updateLimits, () => edit(form, message));
      });
    }
    const form = slackMessage(card, await charts.of(card));
    await pacer.runIfRoom(updateLimits, () => edit(form, message)).catch(dropIfRefused);
  }

  async function sendFile(file: OutgoingFile, place: Place, options: SendOptions): Promise<void> {
    await oneFile(options, async (uncertain) => {
      const earlier = uncertain && (await isThere(file, place));
      if (!earlier)
        await upload(api, file, { ...(await targets.exact(place)), held: options.held }).catch(undeliverableIfRefused);
      return true;
    });
  }

  /** A shared file carries no metadata, and another export can have the same name and size. */
  async function isThere({ name, bytes }: OutgoingFile, place: Place): Promise<boolean> {
    const alike = new Set<string>();
    await targets.find(place, ({ files = [] }) => {
      for (const file of files) if (file.id && file.name === name && file.size === bytes.length) alike.add(file.id);
      return false;
    });
    for (const id of alike) if (bytes.equals(await download(api, { id, name }, bytes.length))) return true;
    return false;
  }

  function offer<T>(card: Card, deliver: (form: SlackMessage) => Promise<T>): Promise<T> {
    return offerCard(card, charts, context, {
      async asCard(form, images) {
        const message = slackMessage(form, images);
        try {
          return await deliver(message);
        } catch (error) {
          if (!hasCode(error, imageNotReady)) throw error;
          await Promise.all([...images.values()].map((id) => awaitProcessing(api, id)));
          return deliver(message);
        }
      },
      otherwise: () => deliver(slackText(card)),
    });
  }

  async function post(
    { text, blocks, mrkdwn = false }: SlackMessage & { readonly mrkdwn?: boolean },
    target: Target,
    { key, held }: SendOptions,
  ): Promise<Sent> {
    requireHeld(held);
    const metadata = { event_type: 'tabletalk_message', event_payload: { key } };
    const content = blocks.length > 0 ? { text, blocks } : { text };
    const reply = await client.chat
      .postMessage({ ...target, ...content, ...unadorned, mrkdwn, metadata })
      .catch(rethrow);
    const { channel, ts } = posted.parse(reply);
    return { chatId: channel, messageId: ts };
  }

  async function edit(form: SlackMessage, { chatId, messageId }: Sent): Promise<void> {
    await client.chat.update({ channel: chatId, ts: messageId, ...form, ...literal }).catch(rethrow);
  }

  return { send, update, sendFile, mention };
}

/** About one message a second in each channel, with short bursts allowed. */
function postLimits({ channel }: Target): Limit[] {
  return [{ key: `channel:${channel}`, calls: 3, perMs: 3_000 }];
}
