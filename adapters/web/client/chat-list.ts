import type { PageChat } from '../playground/page-event.js';
import { createElement, requireElement } from './element.js';
import { currentChatSelection, selectChat } from './pickers.js';
import { deleteChat } from './server.js';

const list = requireElement('chat-list');
const toggle = requireElement('show-chats');
const dateFormat = new Intl.DateTimeFormat(document.documentElement.lang, {
  month: 'short',
  day: 'numeric',
  hour: 'numeric',
  minute: '2-digit',
});
let shown = '';

toggle.addEventListener('click', () => setListOpen(toggle.ariaExpanded !== 'true'));

/** On a phone the list takes the place of the conversation. */
export function setListOpen(open: boolean): void {
  toggle.ariaExpanded = String(open);
  document.body.classList.toggle('listing', open);
}

/** Lists the past chats of the selected role, with every agent. */
export function showChatList(chats: readonly PageChat[]): void {
  const { role, chat: open } = currentChatSelection();
  const own = chats.filter((chat) => chat.role === role);
  const state = JSON.stringify([own, open]);
  if (state === shown) return;
  shown = state;
  const focused = list.contains(document.activeElement) && document.activeElement?.parentElement?.id;
  list.replaceChildren(...own.map((chat) => createItem(chat, chat.chat === open)));
  requireElement('no-chats').hidden = own.length > 0;
  if (focused) document.getElementById(focused)?.querySelector('button')?.focus();
}

function createItem(chat: PageChat, isOpen: boolean): HTMLLIElement {
  const openButton = createElement('button', {
    className: chat.unread ? 'open unread' : 'open',
    ariaCurrent: String(isOpen),
    onclick: () => {
      setListOpen(false);
      selectChat(chat);
    },
  });
  openButton.append(
    createElement('span', { textContent: chat.title }),
    createElement('small', { textContent: dateFormat.format(chat.at) }),
  );
  const deleteButton = createElement('button', {
    className: 'delete',
    textContent: '×',
    ariaLabel: `${list.dataset.delete} ${chat.title}`,
    onclick: () => confirm(list.dataset.confirm) && deleteChat(chat),
  });
  const item = createElement('li', { id: chat.chat });
  item.append(openButton, deleteButton);
  return item;
}
