import { conversationWords } from '../../../cards/wording/conversation.js';
import { consoleWords } from '../../../cards/wording/web/console.js';
import { playgroundWords } from '../../../cards/wording/web/playground.js';
import { consoleUserName, operatorRole } from '../../../src/app/admin/console-role.js';
import type { Config } from '../../../src/app/config/config.js';
import type { ConversationStore } from '../../../src/conversation/conversation-store.js';
import { isQuotaExhausted } from '../../../src/conversation/delivery/quota-alert.js';
import type { Language } from '../../../src/text/language.js';
import { formErrorText } from './form-fields.js';
import { type Html, type HtmlContent, html, htmlToString } from './html.js';
import {
  type ConsolePage,
  type ConsolePageContext,
  type ConsoleQueryParams,
  type ConsoleSuccessKey,
  type ConsoleView,
  consoleUrl,
} from './page.js';
import { postButton } from './widgets.js';

/** Where a view is shown: the menu, its own entry in it, and the address that shows it again. */
interface ConsoleLocation<Needs> {
  readonly menu: readonly ConsolePage<Needs>[];
  readonly page: ConsolePage<Needs>;
  readonly path: string;
  readonly query: ConsoleQueryParams;
  /** The view is the reply to a form. */
  readonly isPosted: boolean;
}

interface LayoutServices {
  readonly getConfig: () => Config;
  readonly store: ConversationStore;
}

/** A view with the menu around it. */
export async function renderConsolePage<Needs>(
  services: Needs & LayoutServices,
  context: ConsolePageContext,
  { menu, page, path, query, isPosted }: ConsoleLocation<Needs>,
  view: ConsoleView,
): Promise<string> {
  const { words, language, role } = context;
  const [name = '', purpose] = words.pages[page.name];
  const otherLanguageUrl = consoleUrl(path, { ...query, done: undefined, lang: language === 'en' ? 'zh-CN' : 'en' });
  const playground = playgroundWords[language];
  return renderDocument(
    language,
    view.title ?? name,
    html`<header>
      ${brand(language)}
      ${role === operatorRole && html`<a href="/?lang=${language}">${playground.title}</a>`}
      <a id="language" href="${otherLanguageUrl}">${playground.otherLanguage}</a>
      <span class="who">${role === operatorRole ? words.operator : consoleUserName(role)}</span>
      ${postButton(words.signOut, 'sign-out', {})}
    </header>
    ${await navigation(services, context, menu, page)}
    <main><div class="sheet">
      <div class="heading">
        <div>
          ${view.title && html`<a href="${consoleUrl(page.name, view.parentQuery)}">‹ ${name}</a>`}
          <h2>${view.title ?? name}</h2>
          ${!view.title && html`<p>${purpose}</p>`}
        </div>
        ${view.tools}
      </div>
      <p id="signed-out" class="banner bad" role="alert" hidden>${words.signInExpired} ${words.signInHow}</p>
      ${await quotaBanners(services, context)}
      ${statusBanner(context, view, view.done ?? query.done)}
      ${view.body}
    </div></main>`,
    isPosted,
  );
}

/** A page with no menu, for someone who is not signed in or cannot go on. */
export function renderStandalonePage(language: Language, title: string, body: HtmlContent): string {
  return renderDocument(
    language,
    title,
    html`<main class="lone"><section class="panel">${brand(language)}${body}</section></main>`,
  );
}

async function navigation<Needs>(
  services: Needs,
  context: ConsolePageContext,
  menu: readonly ConsolePage<Needs>[],
  current: ConsolePage<Needs>,
): Promise<Html> {
  const counts = await Promise.all(menu.map((page) => page.pendingCount?.(services, context)));
  const entries = menu.map(
    ({ name, group }, index) =>
      html`${group !== menu[index - 1]?.group && html`<p>${context.words.groups[group]}</p>`}
        <a href="${consoleUrl(name)}" ${name === current.name && html`aria-current="page"`}>${context.words.pages[name][0]}${Boolean(counts[index]) && html`<b>${counts[index]}</b>`}</a>`,
  );
  return html`<nav>${entries}</nav>`;
}

async function quotaBanners(services: LayoutServices, { language }: ConsolePageContext): Promise<HtmlContent> {
  const bots = Object.keys(services.getConfig().bots);
  const exhausted = await Promise.all(bots.map((bot) => isQuotaExhausted(services.store.entries, bot)));
  const { quota_exhausted } = conversationWords[language].notices;
  return bots.map(
    (bot, index) => exhausted[index] && html`<p class="banner bad" role="alert">${quota_exhausted(bot)}</p>`,
  );
}

function statusBanner(
  context: ConsolePageContext,
  { faults = context.faults }: ConsoleView,
  done: ConsoleQueryParams[string],
): HtmlContent {
  const { words } = context;
  if (faults.length === 0)
    return (
      Object.hasOwn(words.done, done ?? '') &&
      html`<p class="banner good" role="status">${words.done[done as ConsoleSuccessKey]}</p>`
    );
  const general = faults.filter(({ field }) => !field).map((fault) => formErrorText(context, fault));
  return html`<p class="banner bad" role="alert">${general.join('\n') || words.refused}</p>`;
}

function brand(language: Language): Html {
  return html`<h1><img src="/console/assets/icon.svg" alt="">Tabletalk <span>${consoleWords[language].title}</span></h1>`;
}

function renderDocument(language: Language, title: string, body: Html, isPosted: boolean = false): string {
  return htmlToString(html`<!doctype html>
<html lang="${language}">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title} · Tabletalk</title>
<link rel="icon" href="/console/assets/icon.svg">
${['page', 'card', 'console', 'console-parts', 'console-guide'].map((name) => html`<link rel="stylesheet" href="/console/assets/${name}.css">`)}
<script type="module" src="/console/assets/console.js"></script>
</head>
<body ${isPosted && 'data-posted'}>${body}</body>
</html>`);
}
