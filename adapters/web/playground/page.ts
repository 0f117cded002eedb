import escaped from 'escape-html';
import { consoleWords } from '../../../cards/wording/web/console.js';
import { playgroundWords } from '../../../cards/wording/web/playground.js';
import type { Language } from '../../../src/text/language.js';
import type { ChatViewer } from './options.js';
import { playgroundUploadLimits } from './uploads.js';

/** Only limits the request size. The bot has its own limit on question length. */
export const maxPlaygroundInputLength = 8000;

/** Renders the page without its messages. All translated text is in the HTML, so the client script contains none. */
export function renderPlaygroundPage({ roles, agents, bot }: ChatViewer, language: Language): string {
  const words = playgroundWords[language];
  const labels = roles.map(({ label }) => (typeof label === 'string' ? label : label[language]));
  const account = bot
    ? `<form method="post" action="/sign-out"><span id="employee">${escaped(labels[0])}</span><button>${words.signOut}</button></form>`
    : `<a href="/console?lang=${language}">${consoleWords[language].title}</a>`;
  return `<!doctype html>
<html lang="${language}">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1, interactive-widget=resizes-content">
<title>Tabletalk · ${bot ? escaped(labels[0]) : words.title}</title>
<link rel="icon" href="/assets/icon.svg">
<link rel="stylesheet" href="/assets/page.css">
<link rel="stylesheet" href="/assets/card.css">
<link rel="stylesheet" href="/assets/chat-list.css">
<script type="module" src="/assets/playground.js"></script>
</head>
<body class="chat">
<header>
  <h1><img src="/assets/icon.svg" alt="">Tabletalk</h1>
  <div class="pickers">
    ${renderPicker('agent', words.agent, agents)}
    ${renderPicker('role', words.role, labels)}
    <button id="unread" type="button" hidden>${words.unread}</button>
  </div>
  <button id="show-chats" type="button" aria-expanded="false" aria-controls="chats">${words.chats}</button>
  <button id="new-chat" type="button">${words.newChat}</button>
  ${account}
  <a id="language" href="/?lang=${language === 'en' ? 'zh-CN' : 'en'}">${words.otherLanguage}</a>
</header>
<nav id="chats">
  <h2>${words.chats}</h2>
  <p id="no-chats" hidden>${words.noChats}</p>
  <ul id="chat-list" data-delete="${words.deleteChat}" data-confirm="${words.confirmDelete}"></ul>
</nav>
<main>
  <div id="conversation">
    <section id="welcome" hidden><h2>${words.welcome}</h2><p>${words.hint}</p><div id="starters"></div></section>
    <div id="messages" role="log"></div>
    <div id="waiting" hidden><i></i><i></i><i></i></div>
  </div>
</main>
<footer>
  <div id="status" role="status">
    <p id="offline" hidden>${words.offline}</p>
    <p id="failed" hidden>${words.failed}</p>
    <p id="signed-out" hidden>${words.signIn}</p>
    <p id="too-large" hidden>${words.tooLarge(playgroundUploadLimits)}</p>
    <p id="too-many-files" hidden>${words.tooManyFiles}</p>
    <p id="not-a-table" hidden>${words.notATable}</p>
  </div>
  <div id="attached" data-remove="${words.remove}"></div>
  <form id="composer">
    <input id="picker" type="file" multiple hidden data-bytes="${playgroundUploadLimits.bytes}" data-files="${playgroundUploadLimits.files}">
    <button id="attach" type="button" title="${words.attach}" aria-label="${words.attach}"><svg viewBox="0 0 24 24" aria-hidden="true"><path d="M17 7v9a5 5 0 0 1-10 0V6a3.25 3.25 0 0 1 6.5 0v9.5a1.5 1.5 0 0 1-3 0V7"/></svg></button>
    <textarea id="question" rows="1" maxlength="${maxPlaygroundInputLength}" enterkeyhint="send" autofocus placeholder="${words.placeholder}" aria-label="${words.placeholder}"></textarea>
    <button id="send" class="primary">${words.send}</button>
  </form>
</footer>
<div id="drop" hidden><p>${words.drop}</p></div>
</body>
</html>`;
}

function renderPicker(id: string, label: string, choices: readonly string[]): string {
  const options = choices.map((choice, i) => `<option value="${i}">${escaped(choice)}</option>`).join('');
  return `<label${choices.length > 1 ? '' : ' hidden'}><span>${label}</span><select id="${id}">${options}</select></label>`;
}
