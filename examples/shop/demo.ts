import { mkdirSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { type LoadedConfig, loadConfig } from '../../src/config/load-config.js';
import { packagePath } from '../../src/package-path.js';
import { calendarAt } from '../../src/time/calendar.js';

/** The demo's config, with its data made afresh each day in the working folder, since the package may be read-only. */
export async function demoConfig(nowMs: number): Promise<LoadedConfig> {
  const loaded = loadConfig(packagePath('examples', 'shop', 'tabletalk.yaml'), {});
  const { config } = loaded;
  const folder = resolve('.tabletalk', 'demo');
  const file = resolve(folder, 'shop.db');
  const { today } = calendarAt(nowMs, config);
  const made = statSync(file, { throwIfNoEntry: false });
  if (!made || calendarAt(made.mtimeMs, config).today !== today) {
    mkdirSync(folder, { recursive: true });
    await (await import('./load.js')).loadShop(`sqlite:${file}`, today);
  }
  const datasources = Object.fromEntries(
    Object.entries(config.datasources).map(([name, each]) => [name, { ...each, url: `sqlite:${file}` }]),
  );
  return { ...loaded, config: { ...config, datasources, store: `sqlite:${resolve(folder, 'state.db')}` } };
}
