import type { Operation } from '../chat/faults.js';
import { Refusal } from '../chat/server.js';

export type Args = Record<string, string>;

/** What kind of call it is, how many a minute are allowed, and what it does. */
export type Method = [Operation, number, (args: Args) => object];

export const failure = (error: string, detail?: string) =>
  new Refusal({
    body: { ok: false, error, ...(detail && { response_metadata: { messages: [`[ERROR] ${detail}`] } }) },
  });

export const rateLimited = (seconds: number) => ({
  status: 429,
  headers: { 'retry-after': String(seconds) },
  body: { ok: false, error: 'ratelimited' },
});
