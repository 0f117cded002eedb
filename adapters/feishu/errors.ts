import { z } from 'zod';
import { UndeliverableError } from '../../src/conversation/destination.js';
import { PlatformError, PlatformRateLimitError, RejectedCredentialsError } from '../shared/platform-error.js';
import { QuotaExhaustedError } from './quota.js';

interface FeishuHttpResponse {
  readonly url: string;
  readonly status: number;
  readonly headers: Readonly<Record<string, unknown>>;
  readonly body: unknown;
  /** The body is a file, so only the HTTP status shows success or failure. */
  readonly streamed: boolean;
}

const resultSchema = z.object({ code: z.number(), msg: z.string().catch('') });

const undeliverableReasons = new Map([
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
export const missingScopeCode = '99991672';
/** A bad parameter, too large, not a card, a card that does not parse. */
const refusedCodes = [230001, 230025, 230054, 230099];
const filteredCodes = [230022, 230028];
/** The same uuid is still being sent; a click on the card is still being answered; a Sheet or a Base is busy. */
const retryLaterCodes = [230049, 200810, 1310235, 1310242, 1254607];
/** "Too many requests" in Sheets v2, Sheets v3 and Base. */
const documentRateLimitCodes = [90217, 1310217, 1254290];
/** "System busy" and "internal error". They do not mean that the credentials are wrong. */
const transientAuthCodes = [1, 1000040343];

/** Returns the error for a failed response, or undefined for a successful one. */
export function toFeishuError(
  { url, status, headers, body, streamed }: FeishuHttpResponse,
  appSecret: string,
): Error | undefined {
  const result = resultSchema.safeParse(body).data;
  const { code, msg } = result ?? { code: 0, msg: '' };
  const waitMs = 1_000 * (Number(headers['x-ogw-ratelimit-reset']) || 1);
  if (code === 99991403) return new QuotaExhaustedError();
  if (code === 230020 || documentRateLimitCodes.includes(code)) return new PlatformRateLimitError(waitMs, 'narrowest');
  if (code === 99991400 || (status === 429 && code === 0)) return new PlatformRateLimitError(waitMs, 'widest');
  if (code === 0) {
    // A proxy's own page, or an empty body, can come with a 200.
    if (status < 300 && (result || streamed)) return undefined;
    return new PlatformError('failed', `http_${status}`, `Feishu answered HTTP ${status} with no result`);
  }
  if (retryLaterCodes.includes(code)) return new PlatformRateLimitError(200, 'narrowest');
  const reason = undeliverableReasons.get(code);
  if (reason) return new UndeliverableError(`Feishu will not deliver this: ${reason} (${code})`, { cause: code });
  // Keep only the error codes, because the rest of the message can quote the card.
  const detail = [code, /ErrCode: \d+/.exec(msg)?.[0]].filter(Boolean).join(', ');
  // Feishu also uses 230001 for internal errors, which do not mean that the message is invalid.
  if (refusedCodes.includes(code) && !/(^|ext=)internal error/i.test(msg))
    return new PlatformError('refused', `${code}`, `Feishu refused the message (${detail})`, msg);
  if (filteredCodes.includes(code))
    return new PlatformError('filtered', `${code}`, `Feishu filtered the message (${code})`);
  // The message lists the acceptable scopes, followed by a very long URL. Keep only the scopes.
  const scopes = `${code}` === missingScopeCode && /\[[\w:., ]+\]/.exec(msg)?.[0];
  if (scopes)
    return new PlatformError('failed', `${code}`, `The Feishu app lacks one of the scopes ${scopes} (${code})`);
  const description = `${code}: ${msg.replaceAll(appSecret, '…').slice(0, 300)}`;
  if (/\/(tenant_access_token|ws)\//.test(url) && status < 500 && !transientAuthCodes.includes(code)) {
    const advice = 'Check appId and appSecret; a Lark app also needs apiUrl: https://open.larksuite.com';
    return new RejectedCredentialsError(
      ['appSecret', 'appId'],
      `${code}`,
      `Feishu did not let the app sign in (${description}). ${advice}`,
    );
  }
  return new PlatformError('failed', `${code}`, `Feishu answered ${description}`);
}
