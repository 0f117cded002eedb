import { existsSync } from 'node:fs';
import { createPeopleService } from '../../../src/access/people/people.js';
import { checkEngine } from '../../../src/app/check/check-engine.js';
import {
  errorItems,
  formatCountWithNoun,
  runSetupCheck,
  type SetupCheckItem,
} from '../../../src/app/check/check-item.js';
import { checkWorkspace } from '../../../src/app/check/check-workspace.js';
import { type LoadedConfig, loadPartialConfig } from '../../../src/app/config/load-config.js';
import { openWorkspace } from '../../../src/app/workspace/workspace.js';
import type { Diagnostic } from '../../../src/base/config-file/diagnostic.js';
import { profileLimits } from '../../../src/catalog/profile/table-profile.js';
import { openStore, type Store } from '../../../src/store/store.js';
import { type ConfigSourceOptions, defaultConfigFile, loadCommandConfig } from '../config-source.js';
import type { CliDependencies } from '../dependencies.js';
import { formatNameList, printLine } from '../output.js';
import { checkBot } from './check-bot.js';

export interface CheckCommandOptions extends ConfigSourceOptions {
  readonly all?: boolean;
  readonly engine?: boolean;
  /** The person or chat that receives sample cards. */
  readonly send?: string;
}

const levelSymbols: Record<SetupCheckItem['level'], string> = { ok: '✓', note: '·', warning: '!', error: '✗' };

/** Continues after errors, to report as many as possible. Starts no worker and receives no events. */
export async function runCheckCommand(options: CheckCommandOptions, dependencies: CliDependencies): Promise<number> {
  const { loaded, diagnostics } = await loadConfigForCheck(options, dependencies);
  const shown = new Map<string, SetupCheckItem['level']>();
  const show = (items: readonly SetupCheckItem[]): void => {
    for (const { level, text, names } of items) {
      const line = `${levelSymbols[level]} ${text}${names ? `: ${options.all ? names.join(', ') : formatNameList(names, ' (--all lists them)')}` : ''}`;
      if (!shown.has(line)) printLine(line.replaceAll(`${process.cwd()}/`, ''));
      shown.set(line, level);
    }
  };
  show(errorItems(diagnostics));

  let store: Store | undefined;
  show(
    await runSetupCheck(['store'], loaded.locate, async () => {
      store = await openStore(loaded.config.store, dependencies.now).catch((error: Error & { code?: string }) =>
        Promise.reject(
          new Error(
            `The store cannot be opened (${error.code || error.message}). Check its URL, and the right to write there.`,
          ),
        ),
      );
      return [];
    }),
  );
  store ??= await openStore('sqlite::memory:', dependencies.now);
  // The engine's trials compare answers, so they need the model as `serve` has it.
  const maxScannedRows = options.engine ? undefined : profileLimits.rows;
  const workspace = await openWorkspace(loaded, { ...dependencies, store, shared: {}, maxScannedRows });
  try {
    const bots = Object.entries(workspace.config().bots).map(([name, bot]) =>
      checkBot(name, bot, loaded.locate, dependencies),
    );
    const directories = Promise.all(bots).then((all) => new Map(all.map(({ name, directory }) => [name, directory])));
    const people = createPeopleService(workspace, dependencies.now, dependencies.log);
    const lists = checkWorkspace(loaded.locate, { ...dependencies, workspace, people, directories });
    for (const items of [...lists, ...bots.map(async (bot) => (await bot).items)]) show(await items);
    if (options.engine)
      for (const name of Object.keys(workspace.config().agents))
        show(await checkEngine(name, { ...dependencies, workspace }));
    if (options.send) {
      const [{ bots: all, locale }, signedIn] = [workspace.config(), await directories];
      const working = Object.entries(all).filter(([name]) => signedIn.get(name));
      const { sendSampleCards } = await import('./send-sample-cards.js');
      for await (const item of sendSampleCards(options.send, working, locale, dependencies)) show([item]);
    }
  } finally {
    await workspace.close();
    await store.close();
  }
  const errors = [...shown.values()].filter((level) => level === 'error').length;
  printLine(errors > 0 ? `\n${formatCountWithNoun(errors, 'mistake')} to fix.` : '\nNo mistakes found.');
  return errors > 0 ? 2 : 0;
}

async function loadConfigForCheck(
  options: ConfigSourceOptions,
  dependencies: CliDependencies,
): Promise<{ loaded: LoadedConfig; diagnostics: Diagnostic[] }> {
  const file = options.config ?? defaultConfigFile;
  if (!options.data && (options.config || existsSync(file))) return loadPartialConfig(file, dependencies.environment);
  if (!options.data) printLine(`· There is no ${file} here, so this is the demo. \`tabletalk init\` writes one.`);
  return { loaded: await loadCommandConfig(options, dependencies), diagnostics: [] };
}
