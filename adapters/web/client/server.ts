import type { PageEvent } from '../page-event.js';
import { element } from './element.js';
import { chosenSeat } from './pickers.js';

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
export async function post(action: 'messages' | 'clicks' | 'restart', body: object = {}): Promise<boolean> {
  // `randomUUID` is missing from pages served over plain HTTP.
  const key = crypto.getRandomValues(new Uint32Array(4)).join('-');
  const request = {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ key, ...body }),
  };
  const response = await fetch(address(action), request).catch(() => undefined);
  showStatus(response?.ok ? undefined : response?.status === 401 ? 'signed-out' : 'failed');
  return response?.ok ?? false;
}

/** Suggestions are not worth an error, so a failure gives none. */
export async function fetchStarters(): Promise<string[]> {
  const asked = address(`starters?lang=${document.documentElement.lang}`);
  const response = await fetch(asked).catch(() => undefined);
  return response?.ok ? response.json() : [];
}

function address(action: string): string {
  const { role, agent } = chosenSeat();
  return `/playground/chats/${role}/${agent}/${action}`;
}

function showStatus(status?: 'offline' | 'failed' | 'signed-out'): void {
  for (const id of ['offline', 'failed', 'signed-out']) element(id).hidden = id !== status;
}
