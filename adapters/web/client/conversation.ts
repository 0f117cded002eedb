import type { PageMessage } from '../playground/page-event.js';
import { replaceKeepingFocus } from './card-controls.js';
import { createElement, requireElement } from './element.js';

const list = requireElement('messages');
const scroller = requireElement('conversation').parentElement as HTMLElement;
const htmlByNode = new WeakMap<Element, string>();
/** The message kept in view as cards and charts grow, until the person scrolls for themselves. */
let followed: Element | undefined;

new ResizeObserver(scrollToFollowed).observe(requireElement('conversation'));
for (const type of ['wheel', 'touchmove', 'pointerdown', 'keydown'])
  scroller.addEventListener(type, () => (followed = undefined), { passive: true });

/** Unchanged messages are not re-rendered, so reconnecting keeps expanded sections and half-typed replies. */
export function showAllMessages(messages: readonly PageMessage[]): void {
  const ids = new Set(messages.map(({ id }) => id));
  for (const node of [...list.children]) if (!ids.has(node.id)) node.remove();
  messages.forEach(showMessage);
  updatePlaceholders();
}

export function showMessage({ id, from, html }: PageMessage): void {
  let node = document.getElementById(id);
  if (node && htmlByNode.get(node) === html) return;
  if (!node) {
    node = createElement('div', { id, className: `message ${from}` });
    // A question stays in view above its answer.
    followed = from === 'bot' && list.lastElementChild?.matches('.person') ? list.lastElementChild : node;
    list.append(node);
  }
  const open = node.querySelector('details')?.open ?? false;
  // The server escaped everything in it, and the page's policy runs no inline script.
  replaceKeepingFocus(node, html);
  node.querySelector('details')?.toggleAttribute('open', open);
  htmlByNode.set(node, html);
  updatePlaceholders();
}

export function removeMessage(id: string): void {
  document.getElementById(id)?.remove();
  updatePlaceholders();
}

function updatePlaceholders(): void {
  requireElement('welcome').hidden = list.childElementCount > 0;
  requireElement('waiting').hidden = !list.lastElementChild?.matches('.person');
}

function scrollToFollowed(): void {
  followed?.scrollIntoView({ block: 'start' });
}
