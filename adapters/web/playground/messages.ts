import escaped from 'escape-html';
import type { Card } from '../../../cards/card.js';
import { renderHtml } from '../../../cards/render/html.js';
import { playgroundWords } from '../../../cards/wording/web/playground.js';
import { digest } from '../../../src/base/digest.js';
import type { StoredWebMessage } from '../../../src/store/web-chats.js';
import type { Language } from '../../../src/text/language.js';
import type { PageMessage } from './page-event.js';

interface ListedFile {
  readonly name: string;
  readonly bytes?: number;
}

/** It is stored as data, so that a later release shows it with its own HTML. A sent file has its message's id. */
export type PlaygroundMessageContent =
  | { readonly from: 'person'; readonly text: string; readonly files: readonly ListedFile[] }
  | { readonly from: 'bot'; readonly card: Card }
  | { readonly from: 'bot'; readonly file: ListedFile };

interface MessageDisplay {
  readonly language: Language;
  readonly filesKeptSince: number;
}

export function toPageMessage(
  message: StoredWebMessage<PlaygroundMessageContent>,
  display: MessageDisplay,
): PageMessage {
  return { id: message.id, from: message.content.from, html: renderMessage(message, display) };
}

/** A card shows at once, and its charts are drawn when the page asks for them. */
function renderMessage(
  { id, content, createdAt }: StoredWebMessage<PlaygroundMessageContent>,
  { language, filesKeptSince }: MessageDisplay,
): string {
  if ('card' in content)
    return renderHtml(content.card, ({ spec }) => `/playground/messages/${id}/charts/${digest(spec)}`);
  if ('file' in content)
    return createdAt < filesKeptSince
      ? `<p class="file"><span>${escaped(content.file.name)}</span><small>${playgroundWords[language].fileExpired}</small></p>`
      : `<a class="file" href="/playground/messages/${id}/file" download>${fileLabel(content.file)}</a>`;
  const attached = content.files.map((file) => `<p class="file">${fileLabel(file)}</p>`).join('');
  return attached + (content.text && `<p class="said">${escaped(content.text)}</p>`);
}

function fileLabel({ name, bytes = 0 }: ListedFile): string {
  return `<span>${escaped(name)}</span><small>${Math.ceil(bytes / 1024).toLocaleString('en')} KB</small>`;
}
