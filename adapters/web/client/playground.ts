import type { PageEvent } from '../page-event.js';
import { attachedFiles, detach } from './attachments.js';
import { remove, show, showAll } from './conversation.js';
import { element } from './element.js';
import { markUnread, watchPickers } from './pickers.js';
import { fetchStarters, listen, post, postFiles } from './server.js';

const question = element<HTMLTextAreaElement>('question');
const composer = element<HTMLFormElement>('composer');
const send = element<HTMLButtonElement>('send');
const messages = element('messages');
/** Safari ends a composition before the Enter that confirmed it, and marks that Enter with this code only. */
const imeKeyCode = 229;
let startersAsked = 0;

watchPickers(() => listen(heard));
document.addEventListener('visibilitychange', () => listen(heard));
element('restart').addEventListener('click', () => post('restart').then(() => question.focus()));

question.addEventListener('keydown', (event) => {
  if (event.key !== 'Enter' || event.shiftKey || event.isComposing || event.keyCode === imeKeyCode) return;
  event.preventDefault();
  composer.requestSubmit();
});

composer.addEventListener('submit', async (event) => {
  event.preventDefault();
  if (send.disabled) return;
  const [text, files] = [question.value.trim(), attachedFiles()];
  question.value = '';
  const taken = files.length > 0 ? await sendFiles(text, files) : !text || (await post('messages', { text }));
  if (!taken) question.value ||= text;
});

messages.addEventListener('click', ({ target }) => {
  if (target instanceof HTMLButtonElement && target.type === 'button') void press(target, target.value);
});

messages.addEventListener('change', async ({ target }) => {
  if (!(target instanceof HTMLSelectElement)) return;
  await press(target, target.value);
  target.value = '';
});

messages.addEventListener('submit', async (event) => {
  event.preventDefault();
  const form = event.target as HTMLFormElement;
  const button = form.querySelector('button');
  if (button && (await press(button, button.value, form.querySelector('input')?.value))) form.reset();
});

function heard(event: PageEvent): void {
  if (event.kind === 'message') show(event.message);
  else if (event.kind === 'removed') remove(event.id);
  else if (event.kind === 'unread') markUnread(event.seats);
  else {
    showAll(event.messages);
    if (event.messages.length === 0) void offerStarters();
  }
}

/** Nothing else is sent meanwhile: a question that overtook its file would be answered from the database. */
async function sendFiles(text: string, files: readonly File[]): Promise<boolean> {
  send.disabled = true;
  const taken = await postFiles(text, files);
  send.disabled = false;
  if (taken) detach(files);
  return taken;
}

async function press(control: HTMLButtonElement | HTMLSelectElement, value: string, input?: string): Promise<boolean> {
  control.disabled = true;
  const taken = await post('clicks', { messageId: control.closest('.message')?.id, value, input });
  control.disabled = false;
  return taken;
}

async function offerStarters(): Promise<void> {
  const asked = ++startersAsked;
  element('starters').replaceChildren();
  const buttons = (await fetchStarters()).map((text) =>
    Object.assign(document.createElement('button'), { textContent: text, onclick: () => post('messages', { text }) }),
  );
  if (asked === startersAsked) element('starters').replaceChildren(...buttons);
}
