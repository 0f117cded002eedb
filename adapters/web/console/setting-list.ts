import { setupWords } from '../../../cards/wording/console-setup.js';
import type { Section } from '../../../src/admin/setting-form.js';
import { allSettings, isDeclared } from '../../../src/admin/settings.js';
import type { Config } from '../../../src/config/config.js';
import { type Content, type Html, html } from './html.js';
import type { Call } from './page.js';
import { carefulButton, link, table, tag, tools } from './widgets.js';

type EntryOf<S extends Section> = NonNullable<Config[S][keyof Config[S]]>;

interface Listing<S extends Section> {
  readonly section: S;
  readonly heads: readonly string[];
  cells(name: string, entry: EntryOf<S>): readonly Content[];
  tools?(name: string, declared: boolean): Content;
}

/** A section's entries, from the file and from the console, and after them any stored one that is not in effect. */
export async function settingList<S extends Section>(call: Call, listing: Listing<S>): Promise<Html> {
  const { section, heads, cells } = listing;
  const { workspace, store } = call.desk;
  const words = setupWords[call.language];
  const declared = (name: string): boolean => isDeclared(workspace.declared(), { section, name });
  const entries = Object.entries(workspace.config()[section]) as [string, EntryOf<S>][];
  const idle = (await allSettings(store)).filter(
    (setting) => setting.section === section && (declared(setting.name) || !isDeclared(workspace.config(), setting)),
  );
  return table(
    [call.words.name, ...heads, words.origin, ''],
    [
      ...entries.map(([name, entry]) => [
        html`<b>${name}</b>`,
        ...cells(name, entry),
        tag(declared(name) ? words.file : words.console),
        tools(listing.tools?.(name, declared(name)), !declared(name) && changeTools(call, section, name)),
      ]),
      ...idle.map(({ name }) => [
        html`<b>${name}</b>`,
        ...heads.map(() => ''),
        tag(declared(name) ? words.shadowed : words.unreadable, 'warn'),
        tools(changeTools(call, section, name)),
      ]),
    ],
    call.words.empty,
  );
}

export function changeTools(call: Call, section: Section, name: string): Content {
  return [
    link(call.words.edit, `${section}/edit`, { existing: name }, 'button'),
    carefulButton(call, call.words.remove, `${section}/remove`, { name }),
  ];
}
