import type { Config } from '../config/config.js';
import type { Store } from '../store/store.js';

export const settingsKind = 'settings';

/** The file's config with what admins have made at run time. */
export async function withSettings(declared: Config, _store: Store): Promise<Config> {
  return declared;
}
