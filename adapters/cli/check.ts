import { existsSync } from 'node:fs';
import { openPeople } from '../../src/access/people.js';
import type { Diagnostic } from '../../src/config/diagnostic.js';
import { type LoadedConfig, salvageConfig } from '../../src/config/load-config.js';
import { openStore, type Store } from '../../src/store/store.js';
import { attempt, counted, errorItems, type Item } from '../../src/workspace/check/item.js';
import { checkWorkspace } from '../../src/workspace/check.js';
import { openWorkspace } from '../../src/workspace/workspace.js';
import { checkBot } from './check-bot.js';
import { listed, print } from './output.js';
import type { Parts } from './parts.js';
import { configFrom, type SourceOptions } from './source.js';

export interface CheckOptions extends SourceOptions {
  readonly all?: boolean;
  /** Who or which chat gets sample cards. */
  readonly send?: string;
}

const marks: Record<Item['level'], string> = { ok: '✓', note: '·', warning: '!', error: '✗' };

/** Goes on past each mistake as far as it can. It starts no worker and takes no events. */
export async function check(options: CheckOptions, parts: Parts): Promise<number> {
  const { loaded, diagnostics } = await configToCheck(options, parts);
  const shown = new Map<string, Item['level']>();
  const show = (items: readonly Item[]): void => {
    for (const { level, text, names } of items) {
      const line = `${marks[level]} ${text}${names ? `: ${options.all ? names.join(', ') : listed(names, ' (--all lists them)')}` : ''}`;
      if (!shown.has(line)) print(line.replaceAll(`${process.cwd()}/`, ''));
      shown.set(line, level);
    }
  };
  show(errorItems(diagnostics));

  let store: Store | undefined;
  show(
    await attempt(['store'], loaded.locate, async () => {
      store = await openStore(loaded.config.store, parts.now).catch((error: Error & { code?: string }) =>
        Promise.reject(
          new Error(
            `The store cannot be opened (${error.code || error.message}). Check its URL, and the right to write there.`,
          ),
        ),
      );
      return [];
    }),
  );
  store ??= await openStore('sqlite::memory:', parts.now);
  const workspace = await openWorkspace(loaded, { ...parts, store, shared: {} });
  try {
    const bots = Object.entries(workspace.config().bots).map(([name, bot]) =>
      checkBot(name, bot, loaded.locate, parts),
    );
    const directories = Promise.all(bots).then((all) => new Map(all.map(({ name, directory }) => [name, directory])));
    const people = openPeople(workspace, parts.now, parts.log);
    const lists = checkWorkspace(loaded.locate, { ...parts, workspace, people, directories });
    for (const items of [...lists, ...bots.map(async (bot) => (await bot).items)]) show(await items);
    if (options.send) {
      const [{ bots: all, locale }, signedIn] = [workspace.config(), await directories];
      const working = Object.entries(all).filter(([name]) => signedIn.get(name));
      const { sendSamples } = await import('./check-send.js');
      for await (const item of sendSamples(options.send, working, locale, parts)) show([item]);
    }
  } finally {
    await workspace.close();
    await store.close();
  }
  const errors = [...shown.values()].filter((level) => level === 'error').length;
  print(errors > 0 ? `\n${counted(errors, 'mistake')} to mend.` : '\nNo mistakes found.');
  return errors > 0 ? 2 : 0;
}

async function configToCheck(
  options: SourceOptions,
  parts: Parts,
): Promise<{ loaded: LoadedConfig; diagnostics: Diagnostic[] }> {
  const file = options.config ?? 'tabletalk.yaml';
  if (!options.data && (options.config || existsSync(file))) return salvageConfig(file, parts.environment);
  if (!options.data) print(`· There is no ${file} here, so this is the demo. \`tabletalk init\` writes one.`);
  return { loaded: await configFrom(options, parts), diagnostics: [] };
}
