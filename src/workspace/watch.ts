import { statSync } from 'node:fs';
import { ConfigError } from '../config/diagnostic.js';
import type { LoadedConfig } from '../config/load-config.js';
import type { Log } from '../log.js';

/**
 * Returns a check that hands on the config whenever one of its files has changed. Polling, unlike a watcher,
 * sees files that editors and Kubernetes replace rather than write to.
 */
export function followEdits(
  first: LoadedConfig,
  load: () => Promise<LoadedConfig>,
  adopt: (loaded: LoadedConfig) => Promise<void>,
  log: Log,
): () => Promise<void> {
  let files = filesOf(first);
  let seen = stampOf(files);
  return async () => {
    if (stampOf(files) === seen) return;
    seen = stampOf(files);
    try {
      const loaded = await load();
      // An edit may name a new semantic model, whose mending must be noticed too.
      if (filesOf(loaded).join() !== files.join()) [files, seen] = [filesOf(loaded), stampOf(filesOf(loaded))];
      await adopt(loaded);
      log.info('The edited config is now serving');
    } catch (error) {
      if (!(error instanceof ConfigError)) {
        // The edit is not at fault, and may be one that takes a grant away, so the next check tries it again.
        seen = '';
        throw error;
      }
      log.error({ mistakes: error.diagnostics }, 'An edit is broken; the last good version is still serving');
    }
  };
}

function filesOf({ files, config }: LoadedConfig): string[] {
  return [...files, ...Object.values(config.agents).flatMap(({ semantic }) => semantic ?? [])];
}

function stampOf(files: readonly string[]): string {
  return files.map((file) => statSync(file, { throwIfNoEntry: false })?.ctimeMs).join();
}
