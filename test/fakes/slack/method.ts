import type { FakeApiOperation } from '../chat/fault-injector.js';
import { FakeApiError } from '../chat/server.js';

export type Args = Record<string, string>;

/** What kind of call it is, how many a minute are allowed, and what it does. */
export type Method = [FakeApiOperation, number, (args: Args) => object];

export const failure = (error: string, detail?: string) =>
  new FakeApiError({
    body: { ok: false, error, ...(detail && { response_metadata: { messages: [`[ERROR] ${detail}`] } }) },
  });

export const rateLimited = (seconds: number) => ({
  status: 429,
  headers: { 'retry-after': String(seconds) },
  body: { ok: false, error: 'ratelimited' },
});
