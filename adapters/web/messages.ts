import escaped from 'escape-html';
import type { TopLevelSpec } from 'vega-lite';
import type { Card } from '../../cards/card.js';
import { renderHtml } from '../../cards/render/html.js';
import type { MessageEvent } from '../../src/conversation/chat-event.js';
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
  const html = `<a class="file" href="/playground/messages/${id}/file" download>${fileLabel(file.name, file.bytes.length)}</a>`;
  return { id, chatId, from: 'bot', html, file };
}

export function personMessage(
  { text, files }: Pick<MessageEvent, 'text' | 'files'>,
  { chatId, messageId: id }: Sent,
): Message {
  const attached = files.map(({ name, bytes = 0 }) => `<p class="file">${fileLabel(name, bytes)}</p>`).join('');
  return { id, chatId, from: 'person', html: attached + (text && `<p class="said">${escaped(text)}</p>`) };
}

function fileLabel(name: string, bytes: number): string {
  return `<span>${escaped(name)}</span><small>${Math.ceil(bytes / 1024).toLocaleString('en')} KB</small>`;
}
