import { isValidSlackRequest } from '@slack/bolt';
import { z } from 'zod';
import { parseJson } from '../parse-json.js';
import { type HandleWebhook, isFresh } from '../webhook.js';

const challenge = z.object({ type: z.literal('url_verification'), challenge: z.string() });

/** One address takes both events, which are JSON, and clicks, which are a form with JSON in it. */
export function slackWebhook(signingSecret: string, handle: (payload: unknown) => Promise<void>): HandleWebhook {
  return async (bytes, headers) => {
    const body = bytes.toString();
    const seconds = Number(headers['x-slack-request-timestamp']);
    const signed = { 'x-slack-signature': String(headers['x-slack-signature']), 'x-slack-request-timestamp': seconds };
    // Bolt lets a timestamp from the future pass.
    if (!isFresh(seconds * 1_000, Date.now())) return undefined;
    if (!isValidSlackRequest({ signingSecret, body, headers: signed })) return undefined;
    const isForm = headers['content-type']?.startsWith('application/x-www-form-urlencoded');
    const payload = parseJson(isForm ? (new URLSearchParams(body).get('payload') ?? '') : body);
    const check = challenge.safeParse(payload).data;
    if (check) return { challenge: check.challenge };
    await handle(payload);
    return {};
  };
}
