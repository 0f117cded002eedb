import type { PeopleService } from '../../access/people/people.js';
import { digest } from '../../base/digest.js';
import type { Log } from '../../base/log.js';
import type { KeyValueStore } from '../../store/key-value.js';
import type { BotChannels } from '../bot-channel.js';
import type { ConversationConfig } from '../conversation-config.js';
import type { ConversationStore } from '../conversation-store.js';
import { findRecipients } from './find-recipients.js';
import { createPostTurn } from './post-turn.js';

const longestMonthMs = 31 * 24 * 3_600_000;

interface QuotaServices {
  readonly getConfig: () => ConversationConfig;
  readonly store: ConversationStore;
  readonly people: PeopleService;
  readonly channels: BotChannels;
  readonly now: () => number;
  readonly log: Log;
}

/**
 * Records whether a bot's API quota is used up. That bot cannot send anything, so admins are told in the log, in the
 * console and through any other bot that can reach them.
 */
export async function recordQuota(services: QuotaServices, bot: string, exhausted: boolean): Promise<void> {
  const { store, getConfig, now, log } = services;
  if (exhausted) log.error({ bot }, "The platform's monthly API quota is used up, so the bot cannot reply");
  else if (!(await isQuotaExhausted(store.entries, bot))) return;
  await store.entries.set(quotaKey(bot), exhausted, longestMonthMs);
  if (!exhausted) return log.info({ bot }, 'The platform takes calls again');

  const { admins, locale: language } = getConfig();
  const channels = new Map([...services.channels].filter(([name]) => name !== bot));
  const reply = { content: { kind: 'notice', topic: 'quota_exhausted', subject: bot }, language, actions: [] } as const;
  const month = new Date(now()).toISOString().slice(0, 7);
  for (const admin of (await findRecipients({ ...services, channels }, admins, bot)).found) {
    const key = `quota ${digest(bot, month, admin.personId)}`;
    await store.turns.add(createPostTurn({ key, at: now(), bot: admin.bot, personId: admin.personId, reply }));
  }
}

export async function isQuotaExhausted(entries: KeyValueStore, bot: string): Promise<boolean> {
  return (await entries.get<boolean>(quotaKey(bot))) ?? false;
}

function quotaKey(bot: string): string {
  return `quota:${digest(bot)}`;
}
