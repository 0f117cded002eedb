import type { ChatSelection } from '../playground/page-event.js';
import { requireElement } from './element.js';

const pickers = { role: requireElement<HTMLSelectElement>('role'), agent: requireElement<HTMLSelectElement>('agent') };
const unreadButton = requireElement('unread');
const pickerNames = ['role', 'agent'] as const;
let unread: readonly ChatSelection[] = [];
let chat: string | undefined;
let onSelect = (): void => {};

/** Restores this tab's choice, and calls back on each new one. */
export function watchPickers(onChange: () => void): void {
  onSelect = onChange;
  for (const pickerName of pickerNames)
    pickers[pickerName].addEventListener('change', () => selectChat({ ...currentChatSelection(), chat: undefined }));
  unreadButton.addEventListener('click', () => selectChat(unread[0] ?? currentChatSelection()));
  selectChat(JSON.parse(sessionStorage.getItem('selection') ?? '{ "role": 0, "agent": 0 }'));
}

export function selectChat(selection: ChatSelection): void {
  for (const pickerName of pickerNames)
    pickers[pickerName].selectedIndex = selection[pickerName] < pickers[pickerName].length ? selection[pickerName] : 0;
  rememberOpenChat(selection.chat);
  onSelect();
}

export function rememberOpenChat(id: string | undefined): void {
  chat = id;
  sessionStorage.setItem('selection', JSON.stringify(currentChatSelection()));
}

export function currentChatSelection(): ChatSelection {
  return { role: pickers.role.selectedIndex, agent: pickers.agent.selectedIndex, chat };
}

export function markUnread(selections: readonly ChatSelection[]): void {
  unread = selections;
  unreadButton.hidden = selections.length === 0;
  const marked = { role: selections, agent: selections.filter(({ role }) => role === currentChatSelection().role) };
  for (const pickerName of pickerNames)
    for (const option of pickers[pickerName].options) {
      option.dataset.name ??= option.text;
      option.text =
        option.dataset.name +
        (marked[pickerName].some((selection) => selection[pickerName] === option.index) ? ' ●' : '');
    }
}
