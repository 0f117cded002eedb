import { z } from 'zod';
import { Undeliverable } from '../../src/conversation/place.js';
import { PlatformError, RateLimited } from '../platform-error.js';
import { QuotaExhausted } from './quota.js';

interface Reply {
  readonly url: string;
  readonly status: number;
  readonly headers: Readonly<Record<string, unknown>>;
  readonly body: unknown;
  /** It is a file, so only its status tells. */
  readonly streamed: boolean;
}

const outcome = z.object({ code: z.number(), msg: z.string().catch('') });

const undeliverable = new Map([
  [230002, 'the bot is not in the chat'],
  [230006, 'the app has no Bot feature'],
  [230011, 'the message was recalled'],
  [230013, "the person is outside the app's availability range"],
  [230018, "the group's settings forbid it"],
  [230019, 'the topic is gone'],
  [230027, 'the app lacks permission in this chat'],
  [230029, 'the person has left the organisation'],
  [230031, 'the message is over 14 days old'],
  [230035, 'the bot may not post here'],
  [230038, 'the person is of another organisation'],
  [230053, "the person has turned off the bot's messages"],
  [230075, 'the chat is a secure one'],
  [230110, 'the message was deleted'],
  [232009, 'the group was dissolved'],
  [234006, 'the file is over 30 MB'],
  [234010, 'the file is empty'],
]);
/** A bad parameter, too large, not a card, a card that does not parse. */
const refused = [230001, 230025, 230054, 230099];
const filtered = [230022, 230028];
/** The same uuid is still being sent; a click on the card is still being answered. */
const notYet = [230049, 200810];
/** "System busy" and "internal error", which are no verdict on the credentials. */
const signInTrouble = [1, 1000040343];

/** What a reply means, if it is not a success. */
export function errorIn({ url, status, headers, body, streamed }: Reply, appSecret: string): Error | undefined {
  const verdict = outcome.safeParse(body).data;
  const { code, msg } = verdict ?? { code: 0, msg: '' };
  const waitMs = 1_000 * (Number(headers['x-ogw-ratelimit-reset']) || 1);
  if (code === 99991403) return new QuotaExhausted();
  if (code === 230020) return new RateLimited(waitMs, 'narrowest');
  if (code === 99991400 || (status === 429 && code === 0)) return new RateLimited(waitMs, 'widest');
  if (code === 0) {
    // A proxy's own page, or an empty body, can come with a 200.
    if (status < 300 && (verdict || streamed)) return undefined;
    return new PlatformError('failed', `http_${status}`, `Feishu answered HTTP ${status} with no result`);
  }
  if (notYet.includes(code)) return new RateLimited(200, 'narrowest');
  const reason = undeliverable.get(code);
  if (reason) return new Undeliverable(`Feishu will not deliver this: ${reason} (${code})`, { cause: code });
  // The rest of such a reply can quote the card.
  const detail = [code, /ErrCode: \d+/.exec(msg)?.[0]].filter(Boolean).join(', ');
  // 230001 also stands for an internal error, which is no verdict on the message.
  if (refused.includes(code) && !/(^|ext=)internal error/i.test(msg))
    return new PlatformError('refused', `${code}`, `Feishu refused the message (${detail})`, msg);
  if (filtered.includes(code)) return new PlatformError('filtered', `${code}`, `Feishu filtered the message (${code})`);
  // The reply lists the scopes that would do, and then an address too long to keep whole.
  const scopes = code === 99991672 && /\[[\w:., ]+\]/.exec(msg)?.[0];
  if (scopes)
    return new PlatformError('failed', `${code}`, `The Feishu app lacks one of the scopes ${scopes} (${code})`);
  const said = `${code}: ${msg.replaceAll(appSecret, '…').slice(0, 300)}`;
  if (/\/(tenant_access_token|ws)\//.test(url) && status < 500 && !signInTrouble.includes(code)) {
    const advice = 'Check appId and appSecret; a Lark app also needs apiUrl: https://open.larksuite.com';
    return new PlatformError('credentials', `${code}`, `Feishu did not let the app sign in (${said}). ${advice}`);
  }
  return new PlatformError('failed', `${code}`, `Feishu answered ${said}`);
}
