import { createHash, hash, timingSafeEqual } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { AESCipher } from '@larksuiteoapi/node-sdk';
import { z } from 'zod';
import { parseJson } from '../parse-json.js';
import { type HandleWebhook, isFresh } from '../webhook.js';
import { eventTime } from './events.js';

interface Keys {
  readonly encryptKey: string;
  readonly verificationToken?: string;
}

const encrypted = z.object({ encrypt: z.string() });
const challenge = z.object({
  type: z.literal('url_verification'),
  challenge: z.string(),
  token: z.string().optional(),
});
const envelope = z.object({
  header: z.looseObject({ token: z.string().optional(), create_time: z.unknown().optional() }),
});

/** The SDK's own handler hashes re-serialised JSON, checks neither token nor age, and answers 200 to a forgery. */
export function feishuWebhook(keys: Keys, handle: (payload: unknown) => Promise<object>): HandleWebhook {
  const cipher = new AESCipher(keys.encryptKey);
  const rightToken = (token: string = ''): boolean => !keys.verificationToken || same(token, keys.verificationToken);
  return async (body, headers) => {
    const signed = same(String(headers['x-lark-signature']), signature(body, headers, keys.encryptKey));
    const payload = open(body, cipher, signed);
    // The address check comes unsigned; being encrypted with the key vouches for it.
    const check = challenge.safeParse(payload).data;
    if (check) return rightToken(check.token) ? { challenge: check.challenge } : undefined;
    if (!signed) return undefined;
    const header = envelope.safeParse(payload).data?.header;
    // With no header it is no event, which the handler logs.
    if (!header) return handle(undefined);
    if (!rightToken(header.token) || !isFresh(sentAt(headers, header.create_time), Date.now())) return undefined;
    return handle(payload);
  };
}

function signature(body: Buffer, headers: IncomingHttpHeaders, encryptKey: string): string {
  const prefix = `${headers['x-lark-request-timestamp']}${headers['x-lark-request-nonce']}${encryptKey}`;
  return createHash('sha256').update(prefix).update(body).digest('hex');
}

function open(body: Buffer, cipher: AESCipher, signed: boolean): unknown {
  const outer = parseJson(body.toString());
  const sealed = encrypted.safeParse(outer).data;
  if (!sealed) return signed ? outer : undefined;
  try {
    return parseJson(cipher.decrypt(sealed.encrypt));
  } catch {
    return undefined;
  }
}

/** A card callback's header can hold a date in words instead of seconds. Those are never resent, so their own time serves. */
function sentAt(headers: IncomingHttpHeaders, createTime: unknown): number {
  return 1_000 * Number(headers['x-lark-request-timestamp']) || (eventTime.safeParse(createTime).data ?? 0);
}

function same(given: string, expected: string): boolean {
  return timingSafeEqual(hash('sha256', given, 'buffer'), hash('sha256', expected, 'buffer'));
}
