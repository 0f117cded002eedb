import { consoleFormWords } from '../../../../cards/wording/web/console-forms.js';
import { consoleSetupWords } from '../../../../cards/wording/web/console-setup.js';
import { requireSettingTexts, type SettingTexts } from '../../../../src/app/admin/setting-texts.js';
import { type HtmlContent, html } from '../html.js';
import type { AgentSettingServices } from '../page.js';
import {
  type ConsoleDownload,
  type ConsolePageContext,
  type ConsoleQueryParams,
  type ConsoleView,
  consoleUrl,
} from '../page.js';
import { agentTabs, buttonRow, consoleLink, emptyMessage, htmlPanel, postButtonWithConfirm } from '../widgets.js';
import { type EntryForm, entryRevision } from './entry-form.js';
import { formStyles } from './entry-view.js';

export interface ShownAgent extends SettingTexts {
  readonly agent: string;
}

/** A page about one agent, with links to the others, to its YAML and to its history. */
export async function agentPageView(
  services: AgentSettingServices,
  context: ConsolePageContext,
  page: 'semantic' | 'access',
  render: (shown: ShownAgent) => Promise<HtmlContent>,
): Promise<ConsoleView> {
  const agents = Object.keys(services.getConfig().agents);
  const agent = context.values.agent ?? agents[0];
  if (!agent) return { body: htmlPanel('', emptyMessage(context.words.empty)) };
  const words = consoleFormWords[context.language];
  const texts = await requireSettingTexts(services, { section: 'agents', name: agent });
  return {
    tools: buttonRow(
      texts.isInFile
        ? consoleLink('YAML', 'agents/view', { name: agent }, 'button')
        : html`<a class="button" href="${consoleUrl('agents/edit', { existing: agent })}#${page}">${words.editYaml}</a>`,
      consoleLink(words.download, `${page}/download`, { agent }, 'button'),
      !texts.isInFile && consoleLink(context.words.pages.history[0], 'history', { name: agent }, 'button'),
    ),
    body: html`${formStyles}${agentTabs(page, agents, agent)}
      ${texts.isInFile && html`<p class="banner">${consoleSetupWords[context.language].readOnly}</p>`}
      ${await render({ ...texts, agent })}`,
  };
}

/** A panel of one kind of entry, with the button that adds one. */
export function entryPanel(id: string, title: string, tools: HtmlContent, body: HtmlContent): HtmlContent {
  return htmlPanel('', [html`<div id="${id}" class="heading"><h3>${title}</h3>${tools}</div>`, body]);
}

export function addEntryLink(
  { language }: ConsolePageContext,
  { page, kind }: EntryForm,
  { agent }: ShownAgent,
): HtmlContent {
  return consoleLink(consoleFormWords[language].adding[kind], `${page}/${kind}`, { agent }, 'button');
}

export function entryButtons(
  context: ConsolePageContext,
  { page, kind }: EntryForm,
  { agent, isInFile }: ShownAgent,
  keys: ConsoleQueryParams,
  value: unknown,
): HtmlContent {
  const { words } = context;
  const target = { agent, ...keys };
  return buttonRow(
    consoleLink(isInFile ? words.view : words.edit, `${page}/${kind}`, target, 'button'),
    !isInFile &&
      postButtonWithConfirm(context, words.remove, `${page}/${kind}/remove`, {
        ...target,
        revision: entryRevision(value),
      }),
  );
}

export function yamlDownload(name: string, text: string): ConsoleDownload {
  // A header holds only Latin letters.
  return {
    type: 'application/yaml; charset=utf-8',
    bytes: Buffer.from(`${text.trimEnd()}\n`),
    name: encodeURIComponent(name),
  };
}
