import escaped from 'escape-html';
import type { TopLevelSpec } from 'vega-lite';
import type { Card } from '../../../cards/card.js';
import { renderHtml } from '../../../cards/render/html.js';
import { digest } from '../../../src/base/digest.js';
import type { ChatMessageEvent } from '../../../src/conversation/chat-event.js';
import type { MessageRef } from '../../../src/store/payloads.js';
import type { OutgoingFile } from '../../shared/chat-adapter.js';
import type { PlaygroundMessage } from './chats.js';

/** The card shows at once, and its charts are drawn when the page asks for them. */
export function playgroundCardMessage(card: Card, { chatId, messageId: id }: MessageRef): PlaygroundMessage {
  const charts = new Map<string, TopLevelSpec>();
  const html = renderHtml(card, ({ spec }) => {
    const name = digest(spec);
    charts.set(name, spec);
    return `/playground/messages/${id}/charts/${name}`;
  });
  return { id, chatId, from: 'bot', html, charts };
}

export function playgroundFileMessage(file: OutgoingFile, { chatId, messageId: id }: MessageRef): PlaygroundMessage {
  const html = `<a class="file" href="/playground/messages/${id}/file" download>${fileLabel(file.name, file.bytes.length)}</a>`;
  return { id, chatId, from: 'bot', html, file };
}

export function playgroundUserMessage(
  { text, files }: Pick<ChatMessageEvent, 'text' | 'files'>,
  { chatId, messageId: id }: MessageRef,
): PlaygroundMessage {
  const attached = files.map(({ name, bytes = 0 }) => `<p class="file">${fileLabel(name, bytes)}</p>`).join('');
  return { id, chatId, from: 'person', html: attached + (text && `<p class="said">${escaped(text)}</p>`) };
}

function fileLabel(name: string, bytes: number): string {
  return `<span>${escaped(name)}</span><small>${Math.ceil(bytes / 1024).toLocaleString('en')} KB</small>`;
}
