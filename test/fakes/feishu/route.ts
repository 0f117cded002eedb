import type { FakeApiOperation } from '../chat/fault-injector.js';
import { FakeApiError, type FakeApiRequest } from '../chat/server.js';

export type Call = FakeApiRequest & { readonly json: Record<string, string>; readonly query: URLSearchParams };

/** A method and a path, in which each `*` becomes an argument. */
export type Route = [string, FakeApiOperation, (call: Call, ...parts: string[]) => object | Promise<object>];

export const failure = (code: number, msg: string, status = 400) => new FakeApiError({ status, body: { code, msg } });

export const rateLimited = (seconds: number) => ({
  status: 429,
  headers: { 'x-ogw-ratelimit-reset': String(seconds) },
  body: { code: 99991400, msg: 'request trigger frequency limit' },
});
