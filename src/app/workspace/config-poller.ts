import { statSync } from 'node:fs';
import { ConfigError } from '../../base/config-file/diagnostic.js';
import type { Log } from '../../base/log.js';
import type { LoadedConfig } from '../config/load-config.js';

/**
 * Returns a function that reloads the config if one of its files has changed. Polling, unlike a file watcher, detects
 * files that editors and Kubernetes replace.
 */
export function createConfigPoller(
  first: LoadedConfig,
  load: () => Promise<LoadedConfig>,
  applyConfig: (loaded: LoadedConfig) => Promise<void>,
  log: Log,
): () => Promise<void> {
  let files = watchedFiles(first);
  let lastStamp = changeStamp(files);
  return async () => {
    if (changeStamp(files) === lastStamp) return;
    lastStamp = changeStamp(files);
    try {
      const loaded = await load();
      // An edit may name a new semantic model file. Watch it too, so that a later fix to it is noticed.
      if (watchedFiles(loaded).join() !== files.join())
        [files, lastStamp] = [watchedFiles(loaded), changeStamp(watchedFiles(loaded))];
      await applyConfig(loaded);
      log.info('The edited config is now serving');
    } catch (error) {
      if (!(error instanceof ConfigError)) {
        // The edit did not cause this error, and it may revoke a grant, so retry it at the next poll.
        lastStamp = '';
        throw error;
      }
      log.error({ mistakes: error.diagnostics }, 'An edit is broken; the last good version is still serving');
    }
  };
}

function watchedFiles({ files, config }: LoadedConfig): string[] {
  return [...files, ...Object.values(config.agents).flatMap(({ semantic }) => semantic ?? [])];
}

function changeStamp(files: readonly string[]): string {
  return files.map((file) => statSync(file, { throwIfNoEntry: false })?.ctimeMs).join();
}
