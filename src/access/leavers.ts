import type { Desk } from '../conversation/desk.js';
import { digest } from '../digest.js';
import { apiKeysIn } from './api-keys.js';
import type { Directory } from './directory.js';

/** What a bot's directory last said of an address. */
interface Sighting {
  readonly bot: string;
  readonly left: boolean;
}

/**
 * Whether the person behind an address has left: no bot knows it as active, and one knows it as deactivated or once
 * knew it and no longer does, since Feishu forgets a leaver's Feishu Mail address. One that no bot ever knew is a
 * service's. While a directory cannot be asked, what it last said holds.
 */
export async function hasLeft({ channels, workspace, store, log }: Desk, email: string): Promise<boolean> {
  const sightings = store.records<Sighting>('sighting');
  const last = await sightings.get(digest(email));
  const ask = async (test: (directory: Directory, bot: string) => Promise<boolean>): Promise<string | undefined> => {
    const answers = Object.keys(workspace.config().bots).map(async (bot) => {
      const directory = channels.get(bot)?.directory;
      try {
        return directory && (await test(directory, bot)) ? bot : undefined;
      } catch (error) {
        log.warn({ err: error, bot }, 'A key’s person could not be looked up');
        return undefined;
      }
    });
    return (await Promise.all(answers)).find((bot) => bot !== undefined);
  };

  const lacking = new Set<string>();
  const active = await ask(async (directory, bot) => {
    if ((await directory.peopleIn(email)).length === 0) lacking.add(bot);
    return !lacking.has(bot);
  });
  const bot =
    active ??
    (await ask(
      async (directory, each) =>
        (each === last?.bot && lacking.has(each)) || (await directory.hasDeactivated?.(email)) === true,
    ));
  if (bot === undefined) return last?.left ?? false;
  const left = active === undefined;
  if (bot !== last?.bot || left !== last.left) await sightings.put(digest(email), { bot, left });
  return left;
}

/** So that a key's person is known to have been there, even if the key is not used until they have gone. */
export async function noteKeyHolders(desk: Desk, signal?: AbortSignal): Promise<void> {
  for (const email of new Set((await apiKeysIn(desk.store).list()).map(({ person }) => person))) {
    if (!signal?.aborted) await hasLeft(desk, email);
  }
}
