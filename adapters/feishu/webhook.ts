import { createHash } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { AESCipher } from '@larksuiteoapi/node-sdk';
import { z } from 'zod';
import { timingSafeEquals } from '../../src/base/digest.js';
import { parseJsonOrUndefined } from '../../src/base/parse-json.js';
import { isRecentRequest, type WebhookHandler } from '../shared/events/webhook.js';
import { feishuEventTimeSchema } from './events.js';

interface FeishuWebhookKeys {
  readonly encryptKey: string;
  readonly verificationToken?: string;
}

const encryptedBodySchema = z.object({ encrypt: z.string() });
const challengeSchema = z.object({
  type: z.literal('url_verification'),
  challenge: z.string(),
  token: z.string().optional(),
});
const envelopeSchema = z.object({
  header: z.looseObject({ token: z.string().optional(), create_time: z.unknown().optional() }),
});

/** The SDK's own handler hashes re-serialised JSON, checks neither token nor age, and answers 200 to a forgery. */
export function createFeishuWebhookHandler(
  keys: FeishuWebhookKeys,
  handle: (payload: unknown) => Promise<object>,
): WebhookHandler {
  const cipher = new AESCipher(keys.encryptKey);
  const isValidToken = (token: string = ''): boolean =>
    !keys.verificationToken || timingSafeEquals(token, keys.verificationToken);
  return async (body, headers) => {
    const hasValidSignature = timingSafeEquals(
      String(headers['x-lark-signature']),
      computeSignature(body, headers, keys.encryptKey),
    );
    const payload = decryptPayload(body, cipher, hasValidSignature);
    // The URL verification request is not signed. It is trusted because it is encrypted with our key.
    const verification = challengeSchema.safeParse(payload).data;
    if (verification) return isValidToken(verification.token) ? { challenge: verification.challenge } : undefined;
    if (!hasValidSignature) return undefined;
    const header = envelopeSchema.safeParse(payload).data?.header;
    // A payload without a header is not an event. The handler logs it as malformed.
    if (!header) return handle(undefined);
    if (!isValidToken(header.token) || !isRecentRequest(requestTimeMs(headers, header.create_time), Date.now()))
      return undefined;
    return handle(payload);
  };
}

function computeSignature(body: Buffer, headers: IncomingHttpHeaders, encryptKey: string): string {
  const prefix = `${headers['x-lark-request-timestamp']}${headers['x-lark-request-nonce']}${encryptKey}`;
  return createHash('sha256').update(prefix).update(body).digest('hex');
}

function decryptPayload(body: Buffer, cipher: AESCipher, hasValidSignature: boolean): unknown {
  const outer = parseJsonOrUndefined(body.toString());
  const encryptedBody = encryptedBodySchema.safeParse(outer).data;
  if (!encryptedBody) return hasValidSignature ? outer : undefined;
  try {
    return parseJsonOrUndefined(cipher.decrypt(encryptedBody.encrypt));
  } catch {
    return undefined;
  }
}

/**
 * In a card callback, the timestamp header can be a date string instead of seconds. Callbacks are never resent, so
 * their `create_time` is used instead.
 */
function requestTimeMs(headers: IncomingHttpHeaders, createTime: unknown): number {
  return 1_000 * Number(headers['x-lark-request-timestamp']) || (feishuEventTimeSchema.safeParse(createTime).data ?? 0);
}
