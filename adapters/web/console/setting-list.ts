import { consoleSetupWords } from '../../../cards/wording/web/console-setup.js';
import type { SettingSection } from '../../../src/app/admin/setting-form.js';
import { type ConsoleSetting, isInConfigFile, settingKey, settingRecords } from '../../../src/app/admin/settings.js';
import type { Config } from '../../../src/app/config/config.js';
import type { Workspace } from '../../../src/app/workspace/workspace.js';
import type { ConversationStore } from '../../../src/conversation/conversation-store.js';
import type { VersionedRecord } from '../../../src/store/records.js';
import { type Html, type HtmlContent, html } from './html.js';
import type { ConsolePageContext } from './page.js';
import { buttonRow, consoleLink, htmlTable, postButtonWithConfirm, statusTag } from './widgets.js';

type ConfigSectionEntry<S extends SettingSection> = NonNullable<Config[S][keyof Config[S]]>;

interface SettingListSpec<S extends SettingSection> {
  readonly section: S;
  readonly headers: readonly string[];
  cells(name: string, entry: ConfigSectionEntry<S>): readonly HtmlContent[];
  /** In place of "Edit", where `tools` has the usual way to edit. */
  readonly editLabel?: string;
  tools?(name: string, declared: boolean): HtmlContent;
  /** What to say before each entry is deleted, by name. */
  readonly removeWarnings?: ReadonlyMap<string, string>;
}

interface SettingListServices {
  readonly getConfig: () => Config;
  readonly workspace: Pick<Workspace, 'fileConfig'>;
  readonly store: ConversationStore;
}

/**
 * Lists a section's entries from the config file and the console, followed by stored entries that are not in effect.
 */
export async function renderSettingList<S extends SettingSection>(
  services: SettingListServices,
  context: ConsolePageContext,
  listing: SettingListSpec<S>,
): Promise<Html> {
  const { section, headers, cells } = listing;
  const { getConfig, workspace, store } = services;
  const words = consoleSetupWords[context.language];
  const declared = (name: string): boolean => isInConfigFile(workspace.fileConfig(), { section, name });
  const entries = Object.entries(getConfig()[section]) as [string, ConfigSectionEntry<S>][];
  const stored = await settingRecords(store).allVersioned();
  const inactive = [...stored.values()]
    .map(({ value }) => value)
    .filter(
      (setting) => setting.section === section && (declared(setting.name) || !isInConfigFile(getConfig(), setting)),
    );
  const buttons = (name: string): HtmlContent =>
    editAndRemoveButtons(context, section, name, stored, listing.removeWarnings?.get(name), listing.editLabel);
  return htmlTable(
    [context.words.name, ...headers, words.origin, ''],
    [
      ...entries.map(([name, entry]) => [
        html`<b>${name}</b>`,
        ...cells(name, entry),
        statusTag(declared(name) ? words.file : words.console),
        buttonRow(listing.tools?.(name, declared(name)), !declared(name) && buttons(name)),
      ]),
      ...inactive.map(({ name }) => [
        html`<b>${name}</b>`,
        ...headers.map(() => ''),
        statusTag(declared(name) ? words.shadowed : words.unreadable, 'warn'),
        buttonRow(buttons(name)),
      ]),
    ],
    context.words.empty,
  );
}

export function editAndRemoveButtons(
  context: ConsolePageContext,
  section: SettingSection,
  name: string,
  stored: ReadonlyMap<string, VersionedRecord<ConsoleSetting>>,
  warning?: string,
  editLabel: string = context.words.edit,
): HtmlContent {
  const revision = stored.get(settingKey({ section, name }))?.revision;
  return [
    consoleLink(editLabel, `${section}/edit`, { existing: name }, 'button'),
    postButtonWithConfirm(context, context.words.remove, `${section}/remove`, { name, revision }, warning),
  ];
}
