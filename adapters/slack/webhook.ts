import { isValidSlackRequest } from '@slack/bolt';
import { z } from 'zod';
import { parseJsonOrUndefined } from '../../src/base/parse-json.js';
import { isRecentRequest, type WebhookHandler } from '../shared/events/webhook.js';

const challengeSchema = z.object({ type: z.literal('url_verification'), challenge: z.string() });

/** One address takes both events, which are JSON, and clicks, which are a form with JSON in it. */
export function createSlackWebhookHandler(
  signingSecret: string,
  handle: (payload: unknown) => Promise<void>,
): WebhookHandler {
  return async (bytes, headers) => {
    const body = bytes.toString();
    const seconds = Number(headers['x-slack-request-timestamp']);
    const signatureHeaders = {
      'x-slack-signature': String(headers['x-slack-signature']),
      'x-slack-request-timestamp': seconds,
    };
    // Bolt lets a timestamp from the future pass.
    if (!isRecentRequest(seconds * 1_000, Date.now())) return undefined;
    if (!isValidSlackRequest({ signingSecret, body, headers: signatureHeaders })) return undefined;
    const isForm = headers['content-type']?.startsWith('application/x-www-form-urlencoded');
    const payload = parseJsonOrUndefined(isForm ? (new URLSearchParams(body).get('payload') ?? '') : body);
    const verification = challengeSchema.safeParse(payload).data;
    if (verification) return { challenge: verification.challenge };
    await handle(payload);
    return {};
  };
}
