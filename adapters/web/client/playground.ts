import type { PageEvent } from '../playground/page-event.js';
import { attachedFiles, removeAttachments } from './attachments.js';
import { watchCardControls } from './card-controls.js';
import { setListOpen, showChatList } from './chat-list.js';
import { removeMessage, showAllMessages, showMessage } from './conversation.js';
import { createElement, requireElement } from './element.js';
import { markUnread, rememberOpenChat, watchPickers } from './pickers.js';
import { fetchStarters, postChatAction, postFiles, startNewChat, subscribeToChat } from './server.js';

const question = requireElement<HTMLTextAreaElement>('question');
const composer = requireElement<HTMLFormElement>('composer');
const sendButton = requireElement<HTMLButtonElement>('send');
/**
 * Safari ends IME composition before it sends the Enter key that confirmed it. Only this key code identifies that
 * Enter.
 */
const imeKeyCode = 229;
let latestStarterRequest = 0;

watchCardControls(requireElement('messages'));
watchPickers(() => subscribeToChat(handlePageEvent));
document.addEventListener('visibilitychange', () => subscribeToChat(handlePageEvent));
requireElement('new-chat').addEventListener('click', async () => {
  setListOpen(false);
  await startNewChat();
  question.focus();
});

question.addEventListener('keydown', (event) => {
  if (event.key !== 'Enter' || event.shiftKey || event.isComposing || event.keyCode === imeKeyCode) return;
  event.preventDefault();
  composer.requestSubmit();
});

composer.addEventListener('submit', async (event) => {
  event.preventDefault();
  if (sendButton.disabled) return;
  const [text, files] = [question.value.trim(), attachedFiles()];
  question.value = '';
  const accepted =
    files.length > 0 ? await sendFiles(text, files) : !text || (await postChatAction('messages', { text }));
  if (!accepted) question.value ||= text;
});

function handlePageEvent(event: PageEvent): void {
  if (event.kind === 'message') showMessage(event.message);
  else if (event.kind === 'removed') removeMessage(event.id);
  else if (event.kind === 'chats') {
    markUnread(event.chats.filter(({ unread }) => unread));
    showChatList(event.chats);
  } else {
    rememberOpenChat(event.chat);
    showAllMessages(event.messages);
    if (event.messages.length === 0) void showStarterQuestions();
  }
}

/**
 * Sending is disabled during the upload: a question that arrived before its file would be answered from the database.
 */
async function sendFiles(text: string, files: readonly File[]): Promise<boolean> {
  sendButton.disabled = true;
  const accepted = await postFiles(text, files);
  sendButton.disabled = false;
  if (accepted) removeAttachments(files);
  return accepted;
}

async function showStarterQuestions(): Promise<void> {
  const requestNumber = ++latestStarterRequest;
  requireElement('starters').replaceChildren();
  const buttons = (await fetchStarters()).map((text) =>
    createElement('button', {
      textContent: text,
      onclick: () => postChatAction('messages', { text }),
    }),
  );
  if (requestNumber === latestStarterRequest) requireElement('starters').replaceChildren(...buttons);
}
