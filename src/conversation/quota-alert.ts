import { digest } from '../digest.js';
import type { KeyValue } from '../store/key-value.js';
import type { Desk } from './desk.js';
import { findPeople } from './find-people.js';
import { anyBot, nobody } from './turn.js';

const longestMonthMs = 31 * 24 * 3_600_000;

/**
 * Records whether a platform refuses a bot's calls for want of quota. That bot can then tell nobody, so the admins
 * get it in the log, in the console and from any other bot that reaches them.
 */
export async function recordQuota(desk: Desk, bot: string, exhausted: boolean): Promise<void> {
  const { store, workspace, now, log } = desk;
  if (exhausted) log.error({ bot }, "The platform's monthly API quota is used up, so the bot cannot reply");
  else if (!(await isQuotaExhausted(store.entries, bot))) return;
  await store.entries.set(keyOf(bot), exhausted, longestMonthMs);
  if (!exhausted) return log.info({ bot }, 'The platform takes calls again');

  const { admins, locale: language } = workspace.config();
  const channels = new Map([...desk.channels].filter(([name]) => name !== bot));
  const reply = { content: { kind: 'notice', topic: 'quota_exhausted', subject: bot }, language, actions: [] } as const;
  const month = new Date(now()).toISOString().slice(0, 7);
  for (const admin of (await findPeople({ ...desk, channels }, admins, bot)).found) {
    const key = `quota ${digest(bot, month, admin.personId)}`;
    const to = { bot: admin.bot, personId: admin.personId };
    const event = { kind: 'post', key, chatId: nobody, senderId: nobody, at: now(), ...to, reply } as const;
    await store.turns.add({ bot: anyBot, thread: digest(key), event });
  }
}

export async function isQuotaExhausted(entries: KeyValue, bot: string): Promise<boolean> {
  return (await entries.get<boolean>(keyOf(bot))) ?? false;
}

function keyOf(bot: string): string {
  return `quota:${digest(bot)}`;
}
