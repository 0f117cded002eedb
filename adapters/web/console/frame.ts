import { consoleWords } from '../../../cards/wording/console.js';
import { conversationWords } from '../../../cards/wording/conversation.js';
import { playgroundWords } from '../../../cards/wording/playground.js';
import { nameIn, operator } from '../../../src/admin/standing.js';
import { isQuotaExhausted } from '../../../src/conversation/quota-alert.js';
import type { Language } from '../../../src/language.js';
import { faultText } from './fields.js';
import { type Content, type Html, html, rendered } from './html.js';
import { address, type Call, type Done, type Page, type Query, type View } from './page.js';
import { postButton } from './widgets.js';

/** Where a view is shown: the menu, its own entry in it, and the address that shows it again. */
interface Whereabouts {
  readonly menu: readonly Page[];
  readonly page: Page;
  readonly path: string;
  readonly query: Query;
}

/** A view with the menu around it. */
export async function framed(call: Call, { menu, page, path, query }: Whereabouts, view: View): Promise<string> {
  const { words, language, standing } = call;
  const [name = '', purpose] = words.pages[page.name];
  const other = address(path, { ...query, done: undefined, lang: language === 'en' ? 'zh-CN' : 'en' });
  const playground = playgroundWords[language];
  return documentOf(
    language,
    view.title ?? name,
    html`<header>
      ${brand(language)}
      ${standing === operator && html`<a href="/?lang=${language}">${playground.title}</a>`}
      <a href="${other}">${playground.otherLanguage}</a>
      <span class="who">${standing === operator ? words.operator : nameIn(standing)}</span>
      ${postButton(words.signOut, 'sign-out', {})}
    </header>
    ${await navigation(call, menu, page)}
    <main><div class="sheet">
      <div class="heading">
        <div>
          ${view.title && html`<a href="${address(page.name)}">‹ ${name}</a>`}
          <h2>${view.title ?? name}</h2>
          ${!view.title && html`<p>${purpose}</p>`}
        </div>
        ${view.tools}
      </div>
      ${await quotaBanners(call)}
      ${banner(call, view, view.done ?? query.done)}
      ${view.body}
    </div></main>`,
  );
}

/** A page with no menu, for someone who is not signed in or cannot go on. */
export function lonePage(language: Language, title: string, body: Content): string {
  return documentOf(
    language,
    title,
    html`<main class="lone"><section class="panel">${brand(language)}${body}</section></main>`,
  );
}

async function navigation(call: Call, menu: readonly Page[], current: Page): Promise<Html> {
  const counts = await Promise.all(menu.map((page) => page.waiting?.(call)));
  const entries = menu.map(
    ({ name, group }, at) =>
      html`${group !== menu[at - 1]?.group && html`<p>${call.words.groups[group]}</p>`}
        <a href="${address(name)}" ${name === current.name && html`aria-current="page"`}>${call.words.pages[name][0]}${Boolean(counts[at]) && html`<b>${counts[at]}</b>`}</a>`,
  );
  return html`<nav>${entries}</nav>`;
}

async function quotaBanners({ desk, language }: Call): Promise<Content> {
  const bots = Object.keys(desk.workspace.config().bots);
  const exhausted = await Promise.all(bots.map((bot) => isQuotaExhausted(desk.store.entries, bot)));
  const { quota_exhausted } = conversationWords[language].notices;
  return bots.map((bot, at) => exhausted[at] && html`<p class="banner bad" role="alert">${quota_exhausted(bot)}</p>`);
}

function banner(call: Call, { faults = call.faults }: View, done: Query[string]): Content {
  const { words } = call;
  if (faults.length === 0)
    return (
      Object.hasOwn(words.done, done ?? '') &&
      html`<p class="banner good" role="status">${words.done[done as Done]}</p>`
    );
  const general = faults.filter(({ field }) => !field).map((fault) => faultText(call, fault));
  return html`<p class="banner bad" role="alert">${general.join('\n') || words.refused}</p>`;
}

function brand(language: Language): Html {
  return html`<h1><img src="/console/assets/icon.svg" alt="">Tabletalk <span>${consoleWords[language].title}</span></h1>`;
}

function documentOf(language: Language, title: string, body: Html): string {
  return rendered(html`<!doctype html>
<html lang="${language}">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title} · Tabletalk</title>
<link rel="icon" href="/console/assets/icon.svg">
${['page', 'card', 'console', 'console-parts'].map((name) => html`<link rel="stylesheet" href="/console/assets/${name}.css">`)}
</head>
<body>${body}</body>
</html>`);
}
