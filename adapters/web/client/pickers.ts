import type { Seat } from '../page-event.js';
import { element } from './element.js';

const pickers = { role: element<HTMLSelectElement>('role'), agent: element<HTMLSelectElement>('agent') };
const unreadButton = element('unread');
const parts = ['role', 'agent'] as const;
let unread: readonly Seat[] = [];

/** Restores this tab's choice, and calls back on each new one. */
export function watchPickers(changed: () => void): void {
  const choose = (seat: Seat): void => {
    for (const part of parts) {
      pickers[part].selectedIndex = seat[part] < pickers[part].length ? seat[part] : 0;
      sessionStorage.setItem(part, pickers[part].value);
    }
    changed();
  };
  for (const part of parts) pickers[part].addEventListener('change', () => choose(chosenSeat()));
  unreadButton.addEventListener('click', () => choose(unread[0] ?? chosenSeat()));
  choose({ role: Number(sessionStorage.getItem('role')), agent: Number(sessionStorage.getItem('agent')) });
}

export function chosenSeat(): Seat {
  return { role: pickers.role.selectedIndex, agent: pickers.agent.selectedIndex };
}

export function markUnread(seats: readonly Seat[]): void {
  unread = seats;
  unreadButton.hidden = seats.length === 0;
  const marked = { role: seats, agent: seats.filter(({ role }) => role === chosenSeat().role) };
  for (const part of parts)
    for (const option of pickers[part].options) {
      option.dataset.name ??= option.text;
      option.text = option.dataset.name + (marked[part].some((seat) => seat[part] === option.index) ? ' ●' : '');
    }
}
