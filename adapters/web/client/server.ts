import type { PageEvent } from '../playground/page-event.js';
import { requireElement } from './element.js';
import { currentChatSelection } from './pickers.js';

type PlaygroundStatus = 'offline' | 'failed' | 'signed-out' | 'too-large' | 'not-a-table';

const statusByHttpCode: Readonly<Record<number, PlaygroundStatus>> = {
  401: 'signed-out',
  413: 'too-large',
  415: 'not-a-table',
};
const retryMs = 3000;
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
    // The browser retries a lost connection by itself, but not a refused one.
    if (opened.readyState !== EventSource.CLOSED) return;
    const probe = await fetch('/', { method: 'HEAD' }).catch(() => undefined);
    if (probe?.status === 401) showStatus('signed-out');
    setTimeout(() => source === opened && subscribeToChat(onEvent), retryMs);
  };
}

/** Resolves to whether the server accepted the request. */
export function postChatAction(action: 'messages' | 'clicks' | 'restart', body: object = {}): Promise<boolean> {
  const headers = { 'content-type': 'application/json' };
  return send(action, { headers, body: JSON.stringify({ key: newIdempotencyKey(), ...body }) });
}

export function postFiles(text: string, files: readonly File[]): Promise<boolean> {
  const body = new FormData();
  body.set('key', newIdempotencyKey());
  body.set('text', text);
  for (const file of files) body.append('files', file);
  return send('files', { body });
}

/** Suggestions are optional, so a failure returns an empty list. */
export async function fetchStarters(): Promise<string[]> {
  const url = chatActionUrl(`starters?lang=${document.documentElement.lang}`);
  const response = await fetch(url).catch(() => undefined);
  return response?.ok ? response.json() : [];
}

export function showStatus(status?: PlaygroundStatus): void {
  for (const line of requireElement('status').querySelectorAll('p')) line.hidden = line.id !== status;
}

async function send(action: string, request: RequestInit): Promise<boolean> {
  const response = await fetch(chatActionUrl(action), { method: 'POST', ...request }).catch(() => undefined);
  showStatus(response?.ok ? undefined : (statusByHttpCode[response?.status ?? 0] ?? 'failed'));
  return response?.ok ?? false;
}

/** `randomUUID` is missing from pages served over plain HTTP. */
function newIdempotencyKey(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join('-');
}

function chatActionUrl(action: string): string {
  const { role, agent } = currentChatSelection();
  return `/playground/chats/${role}/${agent}/${action}`;
}
