import { mkdirSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { type LoadedConfig, loadConfig } from '../../src/app/config/load-config.js';
import { packagePath } from '../../src/base/package-path.js';
import { calendarAt } from '../../src/text/periods/calendar.js';

/**
 * Loads the demo's config and regenerates its data once a day. The data goes in the working folder, because the package
 * may be read-only.
 */
export async function prepareDemoConfig(nowMs: number): Promise<LoadedConfig> {
  const loaded = loadConfig(packagePath('examples', 'shop', 'tabletalk.yaml'), {});
  const { config } = loaded;
  const folder = resolve('.tabletalk', 'demo');
  const file = resolve(folder, 'shop.db');
  const { today } = calendarAt(nowMs, config);
  const fileStats = statSync(file, { throwIfNoEntry: false });
  if (!fileStats || calendarAt(fileStats.mtimeMs, config).today !== today) {
    mkdirSync(folder, { recursive: true });
    await (await import('./load.js')).loadShop(`sqlite:${file}`, today);
  }
  const datasources = Object.fromEntries(
    Object.entries(config.datasources).map(([name, each]) => [name, { ...each, url: `sqlite:${file}` }]),
  );
  return { ...loaded, config: { ...config, datasources, store: `sqlite:${resolve(folder, 'state.db')}` } };
}
