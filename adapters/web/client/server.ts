import type { ChatSelection, PageEvent } from '../playground/page-event.js';
import { requireElement } from './element.js';
import { currentChatSelection, selectChat } from './pickers.js';

type PlaygroundStatus = 'offline' | 'failed' | 'signed-out' | 'too-large' | 'not-a-table' | 'too-many-files';

const statusByHttpCode: Readonly<Record<number, PlaygroundStatus>> = {
  401: 'signed-out',
  409: 'too-many-files',
  413: 'too-large',
  415: 'not-a-table',
};
const retryMs = 1500;
let source: EventSource | undefined;

/**
 * Subscribes to the selected conversation, replacing any earlier subscription. Hidden tabs do not subscribe, because
 * browsers allow only six connections per host.
 */
export function subscribeToChat(onEvent: (event: PageEvent) => void): void {
  source?.close();
  source = undefined;
  if (document.hidden) return;
  const opened = new EventSource(chatActionUrl('events'));
  source = opened;
  opened.onopen = () => showStatus();
  opened.onmessage = ({ data }) => onEvent(JSON.parse(data));
  opened.onerror = async () => {
    showStatus('offline');
    // The browser would retry the same address, which may not name the chat that is open by now.
    opened.close();
    const probe = await fetch('/', { method: 'HEAD' }).catch(() => undefined);
    if (probe?.status === 401) showStatus('signed-out');
    setTimeout(() => source === opened && subscribeToChat(onEvent), retryMs);
  };
}

/** Resolves to whether the server accepted the request. */
export async function postChatAction(action: 'messages' | 'clicks', body: object): Promise<boolean> {
  const headers = { 'content-type': 'application/json' };
  return Boolean(await send(action, { headers, body: JSON.stringify({ key: newIdempotencyKey(), ...body }) }));
}

export async function startNewChat(): Promise<void> {
  const selection = currentChatSelection();
  const response = await send('new', {});
  if (response) selectChat({ ...selection, ...(await response.json()) });
}

export async function deleteChat(selection: ChatSelection): Promise<void> {
  await send('delete', {}, selection);
}

export async function postFiles(text: string, files: readonly File[]): Promise<boolean> {
  const body = new FormData();
  body.set('key', newIdempotencyKey());
  body.set('text', text);
  for (const file of files) body.append('files', file);
  return Boolean(await send('files', { body }));
}

/** Suggestions are optional, so a failure returns an empty list. */
export async function fetchStarters(): Promise<string[]> {
  const response = await fetch(chatActionUrl('starters')).catch(() => undefined);
  return response?.ok ? response.json() : [];
}

export function showStatus(status?: PlaygroundStatus): void {
  for (const line of requireElement('status').querySelectorAll('p')) line.hidden = line.id !== status;
}

/** Resolves to undefined unless the server accepted the request. */
async function send(action: string, request: RequestInit, selection?: ChatSelection): Promise<Response | undefined> {
  const response = await fetch(chatActionUrl(action, selection), { method: 'POST', ...request }).catch(() => undefined);
  showStatus(response?.ok ? undefined : (statusByHttpCode[response?.status ?? 0] ?? 'failed'));
  return response?.ok ? response : undefined;
}

/** `randomUUID` is missing from pages served over plain HTTP. */
function newIdempotencyKey(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join('-');
}

function chatActionUrl(action: string, { role, agent, chat }: ChatSelection = currentChatSelection()): string {
  const query = new URLSearchParams({ lang: document.documentElement.lang, ...(chat && { chat }) });
  return `/playground/chats/${role}/${agent}/${action}?${query}`;
}
