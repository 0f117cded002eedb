import { postChatAction } from './server.js';

type CardControl = HTMLButtonElement | HTMLSelectElement;

/** Sends what is pressed, picked or typed on the cards in this list. */
export function watchCardControls(list: HTMLElement): void {
  // An arrow or a letter changes a closed menu at once, and the event looks like a pick from the open one.
  let isBrowsing = false;
  for (const type of ['keydown', 'keypress'] as const)
    list.addEventListener(type, ({ key }) => {
      isBrowsing = key !== 'Enter';
      setTimeout(() => (isBrowsing = false));
    });

  list.addEventListener('click', ({ target }) => {
    if (target instanceof HTMLButtonElement && target.type === 'button') void sendClick(target, target.value);
  });

  list.addEventListener('keydown', (event) => {
    const menu = event.target;
    if (!(menu instanceof HTMLSelectElement)) return;
    if (event.key === 'Escape') menu.value = '';
    if (event.key === 'Enter' && menu.value) {
      event.preventDefault();
      sendPick(menu);
    }
  });
  list.addEventListener('change', ({ target }) => {
    if (target instanceof HTMLSelectElement && !isBrowsing) sendPick(target);
  });
  list.addEventListener('focusout', ({ target }) => {
    if (target instanceof HTMLSelectElement) target.value = '';
  });

  list.addEventListener('submit', async (event) => {
    event.preventDefault();
    const form = event.target as HTMLFormElement;
    const button = form.querySelector('button');
    if (button && (await sendClick(button, button.value, form.querySelector('input')?.value))) form.reset();
  });
}

/** Replaces a card. The focus stays on the control of the same name, or else on the card. */
export function replaceKeepingFocus(node: HTMLElement, html: string): void {
  const nameOf = (control: Element): string | null => control.ariaLabel ?? control.textContent;
  const focused = node.contains(document.activeElement) ? document.activeElement : null;
  node.innerHTML = html;
  if (!focused) return;
  const controls = [...node.querySelectorAll<HTMLElement>('button, select, input, summary')];
  node.tabIndex = -1;
  (controls.find((control) => nameOf(control) === nameOf(focused)) ?? node).focus({ preventScroll: true });
}

function sendPick(menu: HTMLSelectElement): void {
  if (menu.value) void sendClick(menu, menu.value);
  menu.value = '';
}

/** A control with the `disabled` attribute would lose the focus. */
async function sendClick(control: CardControl, value: string, input?: string): Promise<boolean> {
  if (control.ariaDisabled) return false;
  control.ariaDisabled = 'true';
  const accepted = await postChatAction('clicks', { messageId: control.closest('.message')?.id, value, input });
  control.ariaDisabled = null;
  return accepted;
}
