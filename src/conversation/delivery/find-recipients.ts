import type { PeopleService } from '../../access/people/people.js';
import type { Approval } from '../approvals/approval.js';
import type { BotChannels } from '../bot-channel.js';
import type { ConversationConfig } from '../conversation-config.js';
import { isSampleRole, webBot } from '../web-bot.js';

interface Recipient {
  readonly bot: string;
  readonly personId: string;
  /** In lower case. */
  readonly email?: string;
}

interface ApproverServices {
  readonly getConfig: () => ConversationConfig;
  readonly people: PeopleService;
  readonly channels: BotChannels;
}

/** Finds how to message each person: through `preferredBot` if it knows them, or else through another bot. */
export async function findRecipients(
  { people, channels }: { people: PeopleService; channels: BotChannels },
  references: readonly string[],
  preferredBot: string,
  onBehalfOf: string = '',
): Promise<{ found: Recipient[]; lost: string[] }> {
  // The playground's sample roles are not real people, so only another sample role reaches them.
  const bots = [...channels]
    .filter(([bot]) => bot !== webBot || isSampleRole(onBehalfOf))
    .sort(([a], [b]) => Number(b === preferredBot) - Number(a === preferredBot));
  const found = new Map<string, Recipient>();
  const lost: string[] = [];
  for (const reference of await people.expandGroups(references)) {
    let ids: readonly string[] = [];
    for (const [bot, { directory }] of bots) {
      ids = await people.resolveReference({ bot, directory }, reference);
      for (const personId of ids) {
        const { identity } = await people.identify({ bot, directory }, personId);
        const email = identity.email?.toLowerCase();
        if (!identity.outsider && !found.has(email ?? personId)) found.set(email ?? personId, { bot, personId, email });
      }
      if (ids.length > 0) break;
    }
    if (ids.length === 0) lost.push(reference);
  }
  return { found: [...found.values()], lost };
}

/** Whom to ask. That is the asker only if the config names nobody else, reachable or not. */
export async function findApprovers(
  services: ApproverServices,
  { agent, asker, bot }: Approval,
): Promise<{ contacts: Recipient[]; alone: boolean }> {
  const { found, lost } = await findRecipients(
    services,
    services.getConfig().agents[agent]?.approval.approvers ?? [],
    bot,
    asker.id,
  );
  const isAsker = (reference: string | undefined): boolean =>
    reference !== undefined && [asker.id, asker.email?.toLowerCase()].includes(reference);
  const others = found.filter(({ personId, email }) => !isAsker(personId) && !isAsker(email));
  const alone = others.length === 0 && lost.every(isAsker);
  return { contacts: alone ? found : others, alone };
}
