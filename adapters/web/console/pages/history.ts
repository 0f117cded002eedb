import { structuredPatch } from 'diff';
import { consoleFormWords } from '../../../../cards/wording/web/console-forms.js';
import { consoleSetupWords } from '../../../../cards/wording/web/console-setup.js';
import type { SaveSettingServices } from '../../../../src/app/admin/change-settings.js';
import { operatorRole } from '../../../../src/app/admin/console-role.js';
import { formError } from '../../../../src/app/admin/form-error.js';
import {
  listAllSettingChanges,
  readChangedTexts,
  type SettingChange,
} from '../../../../src/app/admin/setting-history.js';
import type { SettingName } from '../../../../src/app/admin/settings.js';
import { canUndoChange, undoSettingChange } from '../../../../src/app/admin/undo-setting-change.js';
import { withoutFields } from '../form-fields.js';
import { formStyles } from '../forms/entry-view.js';
import { type HtmlContent, html } from '../html.js';
import {
  type ConsolePage,
  type ConsolePageContext,
  type ConsoleResponse,
  type ConsoleView,
  redirectWithSuccess,
} from '../page.js';
import {
  buttonRow,
  consoleLink,
  createTimeFormatter,
  definitionList,
  htmlPanel,
  htmlTable,
  postButtonWithConfirm,
} from '../widgets.js';

type NamedChange = SettingChange & SettingName;

const maxListedChanges = 200;
const maxListedParts = 6;
/** Past this many changed lines, comparing takes seconds, and the two texts are shown whole. */
const maxEditLength = 2000;

export const historyPage: ConsolePage<SaveSettingServices> = {
  name: 'history',
  group: 'setup',
  show,
  views: { change: showChange },
  actions: { undo },
};

async function show({ store }: SaveSettingServices, context: ConsolePageContext): Promise<ConsoleView> {
  const { words, values } = context;
  const { history } = consoleFormWords[context.language];
  const time = createTimeFormatter(context);
  const changes = (await listAllSettingChanges(store)).filter(({ name }) => name === (values.name ?? name));
  const rows = changes
    .slice(0, maxListedChanges)
    .map((change) => [
      time(change.at),
      personText(context, change),
      consoleLink(settingText(context, change), 'history', { name: change.name }),
      changeSummary(context, change),
      buttonRow(consoleLink(words.view, 'history/change', { id: change.id }, 'button'), undoButton(context, change)),
    ]);
  return {
    tools: values.name ? consoleLink(words.any, 'history', {}, 'button') : undefined,
    body: htmlPanel('', htmlTable([words.time, words.person, history.setting, history.change, ''], rows, words.empty)),
  };
}

async function showChange(services: SaveSettingServices, context: ConsolePageContext): Promise<ConsoleView> {
  const { words, language } = context;
  const change = await findChange(services, context);
  const { before, after } = await readChangedTexts(services.store, change);
  const facts = definitionList([
    [words.time, createTimeFormatter(context)(change.at)],
    [words.person, personText(context, change)],
    [consoleFormWords[language].history.change, changeSummary(context, change)],
  ]);
  const fields = Object.keys({ ...before, ...after }).map((field) =>
    htmlPanel(fieldLabel(context, field), lineDifferences(before[field], after[field])),
  );
  return {
    title: settingText(context, change),
    tools: buttonRow(undoButton(context, change)),
    body: html`${formStyles}${htmlPanel('', facts)}${fields}`,
  };
}

async function undo(services: SaveSettingServices, context: ConsolePageContext): Promise<ConsoleResponse> {
  const { section, name, id } = await findChange(services, context);
  await withoutFields(undoSettingChange(services, context.role, { section, name }, id));
  return redirectWithSuccess('history', 'undone', { name });
}

async function findChange({ store }: SaveSettingServices, { values }: ConsolePageContext): Promise<NamedChange> {
  const change = (await listAllSettingChanges(store)).find(({ id }) => id === values.id);
  if (!change) throw formError('missing', undefined, values.id);
  return change;
}

function undoButton(context: ConsolePageContext, change: NamedChange): HtmlContent {
  const label = consoleFormWords[context.language].history.undo;
  return canUndoChange(change, change) && postButtonWithConfirm(context, label, 'history/undo', { id: change.id });
}

function personText({ words }: ConsolePageContext, { person, personName }: SettingChange): string {
  return person === operatorRole.identity.id ? words.operator : personName;
}

function settingText({ language }: ConsolePageContext, { section, name }: SettingName): string {
  return `${consoleFormWords[language].history.settings[section]} ${name}`;
}

function fieldLabel({ language }: ConsolePageContext, field: string): string {
  return new Map(Object.entries(consoleSetupWords[language].fields)).get(field)?.[0] ?? field;
}

function changeSummary(context: ConsolePageContext, { kind, parts }: SettingChange): HtmlContent {
  const { history, sections } = consoleFormWords[context.language];
  const lines = parts.slice(0, maxListedParts).map(({ field, path: [section, key], kind: partKind }) => {
    const where = section ? (new Map(Object.entries(sections)).get(section) ?? section) : fieldLabel(context, field);
    return html`<div>${history.kinds[partKind]} · ${where} <b>${key}</b></div>`;
  });
  return parts.length === 0 ? history.kinds[kind] : [lines, parts.length > maxListedParts && `… (${parts.length})`];
}

function lineDifferences(before: string | undefined, after: string | undefined): HtmlContent {
  const [from = '', to = ''] = [before, after].map((text) => (text ? `${text.trimEnd()}\n` : ''));
  const whole = (sign: string, text: string): string[] =>
    text
      .split('\n')
      .slice(0, -1)
      .map((line) => sign + line);
  const { hunks = [{ lines: [...whole('-', from), ...whole('+', to)] }] } =
    structuredPatch('', '', from, to, '', '', { context: 3, maxEditLength }) ?? {};
  const mark = (line: string): HtmlContent =>
    line.startsWith('+')
      ? html`<ins>${line}</ins>`
      : line.startsWith('-')
        ? html`<del>${line}</del>`
        : html`<span>${line}</span>`;
  return hunks.map(({ lines }) => html`<pre class="diff"><code>${lines.map(mark)}</code></pre>`);
}
