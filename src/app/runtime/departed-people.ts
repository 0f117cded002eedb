import { openApiKeys } from '../../access/api-keys.js';
import type { Directory } from '../../access/people/directory.js';
import { digest } from '../../base/digest.js';
import type { Log } from '../../base/log.js';
import type { BotChannels } from '../../conversation/bot-channel.js';
import type { ConversationStore } from '../../conversation/conversation-store.js';
import type { Config } from '../config/config.js';

/** The last answer of a bot's directory about an email address. */
interface EmploymentRecord {
  readonly bot: string;
  readonly left: boolean;
}

interface EmploymentServices {
  readonly getConfig: () => Config;
  readonly store: ConversationStore;
  readonly channels: BotChannels;
  readonly log: Log;
}

/**
 * Whether the person with this email address has left the company. True if no bot's directory lists them as active, and
 * one lists them as deactivated or listed them earlier (Feishu removes the Feishu Mail address of a person who leaves).
 * An address that no directory ever listed belongs to a service account. While a directory is unavailable, its last
 * answer is used.
 */
export async function hasLeftCompany(
  { channels, getConfig, store, log }: EmploymentServices,
  email: string,
): Promise<boolean> {
  const employmentRecords = store.records<EmploymentRecord>('employment');
  const last = await employmentRecords.get(digest(email));
  const findBot = async (
    test: (directory: Directory, bot: string) => Promise<boolean>,
  ): Promise<string | undefined> => {
    const answers = Object.keys(getConfig().bots).map(async (bot) => {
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

  const botsWithoutPerson = new Set<string>();
  const active = await findBot(async (directory, bot) => {
    if ((await directory.resolveReference(email)).length === 0) botsWithoutPerson.add(bot);
    return !botsWithoutPerson.has(bot);
  });
  const bot =
    active ??
    (await findBot(
      async (directory, each) =>
        (each === last?.bot && botsWithoutPerson.has(each)) || (await directory.hasDeactivated?.(email)) === true,
    ));
  if (bot === undefined) return last?.left ?? false;
  const left = active === undefined;
  if (bot !== last?.bot || left !== last.left) await employmentRecords.put(digest(email), { bot, left });
  return left;
}

/**
 * Records that each API key's owner is in a directory, so that their leaving is detected even if the key is first used
 * afterwards.
 */
export async function recordApiKeyOwners(services: EmploymentServices, signal?: AbortSignal): Promise<void> {
  for (const email of new Set((await openApiKeys(services.store).list()).map(({ person }) => person))) {
    if (!signal?.aborted) await hasLeftCompany(services, email);
  }
}
