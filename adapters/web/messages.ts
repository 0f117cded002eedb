import escaped from 'escape-html';
import type { TopLevelSpec } from 'vega-lite';
import type { Card } from '../../cards/card.js';
import { renderHtml } from '../../cards/render/html.js';
import type { Sent } from '../../src/conversation/place.js';
import { digest } from '../../src/digest.js';
import type { OutgoingFile } from '../surface.js';
import type { Message } from './chats.js';

/** The card shows at once, and its charts are drawn when the page asks for them. */
export function cardMessage(card: Card, { chatId, messageId: id }: Sent): Message {
  const charts = new Map<string, TopLevelSpec>();
  const html = renderHtml(card, ({ spec }) => {
    const name = digest(spec);
    charts.set(name, spec);
    return `/playground/messages/${id}/charts/${name}`;
  });
  return { id, chatId, from: 'bot', html, charts };
}

export function fileMessage(file: OutgoingFile, { chatId, messageId: id }: Sent): Message {
  const size = `${Math.ceil(file.bytes.length / 1024).toLocaleString('en')} KB`;
  const html = `<a class="file" href="/playground/messages/${id}/file" download><span>${escaped(file.name)}</span><small>${size}</small></a>`;
  return { id, chatId, from: 'bot', html, file };
}

export function textMessage(text: string, { chatId, messageId: id }: Sent): Message {
  return { id, chatId, from: 'person', html: `<p class="said">${escaped(text)}</p>` };
}
