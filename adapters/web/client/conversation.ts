import type { ShownMessage } from '../page-event.js';
import { element } from './element.js';

const list = element('messages');
const scroller = element('conversation').parentElement as HTMLElement;
const sources = new WeakMap<Element, string>();
/** The message kept in view as cards and charts grow, until the person scrolls for themselves. */
let followed: Element | undefined;

new ResizeObserver(follow).observe(element('conversation'));
for (const type of ['wheel', 'touchmove', 'pointerdown', 'keydown'])
  scroller.addEventListener(type, () => (followed = undefined), { passive: true });

/** Messages already on the page are left alone, so a reconnection loses no open fold and no half-typed reply. */
export function showAll(messages: readonly ShownMessage[]): void {
  const ids = new Set(messages.map(({ id }) => id));
  for (const node of [...list.children]) if (!ids.has(node.id)) node.remove();
  messages.forEach(show);
  refresh();
}

export function show({ id, from, html }: ShownMessage): void {
  let node = document.getElementById(id);
  if (node && sources.get(node) === html) return;
  if (!node) {
    node = Object.assign(document.createElement('div'), { id, className: `message ${from}` });
    // A question stays in view above its answer.
    followed = from === 'bot' && list.lastElementChild?.matches('.person') ? list.lastElementChild : node;
    list.append(node);
  }
  const open = node.querySelector('details')?.open ?? false;
  // The server escaped everything in it, and the page's policy runs no inline script.
  node.innerHTML = html;
  node.querySelector('details')?.toggleAttribute('open', open);
  sources.set(node, html);
  refresh();
}

export function remove(id: string): void {
  document.getElementById(id)?.remove();
  refresh();
}

function refresh(): void {
  element('welcome').hidden = list.childElementCount > 0;
  element('waiting').hidden = !list.lastElementChild?.matches('.person');
}

function follow(): void {
  followed?.scrollIntoView({ block: 'start' });
}
