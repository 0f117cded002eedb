import type { PageEvent } from '../page-event.js';
import { element } from './element.js';
import { chosenSeat } from './pickers.js';

type Status = 'offline' | 'failed' | 'signed-out' | 'too-large' | 'not-a-table';

const refusals: Readonly<Record<number, Status>> = { 401: 'signed-out', 413: 'too-large', 415: 'not-a-table' };
const retryMs = 3000;
let source: EventSource | undefined;

/** Follows the chosen conversation in place of any other. A hidden tab follows none: a browser allows only six. */
export function listen(heard: (event: PageEvent) => void): void {
  source?.close();
  source = undefined;
  if (document.hidden) return;
  const opened = new EventSource(address('events'));
  source = opened;
  opened.onopen = () => showStatus();
  opened.onmessage = ({ data }) => heard(JSON.parse(data));
  opened.onerror = async () => {
    showStatus('offline');
    // The browser retries a lost connection by itself, but not a refused one.
    if (opened.readyState !== EventSource.CLOSED) return;
    const probe = await fetch('/', { method: 'HEAD' }).catch(() => undefined);
    if (probe?.status === 401) showStatus('signed-out');
    setTimeout(() => source === opened && listen(heard), retryMs);
  };
}

/** Resolves to whether the server took it. */
export function post(action: 'messages' | 'clicks' | 'restart', body: object = {}): Promise<boolean> {
  const headers = { 'content-type': 'application/json' };
  return send(action, { headers, body: JSON.stringify({ key: newKey(), ...body }) });
}

export function postFiles(text: string, files: readonly File[]): Promise<boolean> {
  const body = new FormData();
  body.set('key', newKey());
  body.set('text', text);
  for (const file of files) body.append('files', file);
  return send('files', { body });
}

/** Suggestions are not worth an error, so a failure gives none. */
export async function fetchStarters(): Promise<string[]> {
  const asked = address(`starters?lang=${document.documentElement.lang}`);
  const response = await fetch(asked).catch(() => undefined);
  return response?.ok ? response.json() : [];
}

export function showStatus(status?: Status): void {
  for (const line of element('status').querySelectorAll('p')) line.hidden = line.id !== status;
}

async function send(action: string, request: RequestInit): Promise<boolean> {
  const response = await fetch(address(action), { method: 'POST', ...request }).catch(() => undefined);
  showStatus(response?.ok ? undefined : (refusals[response?.status ?? 0] ?? 'failed'));
  return response?.ok ?? false;
}

/** `randomUUID` is missing from pages served over plain HTTP. */
function newKey(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join('-');
}

function address(action: string): string {
  const { role, agent } = chosenSeat();
  return `/playground/chats/${role}/${agent}/${action}`;
}
