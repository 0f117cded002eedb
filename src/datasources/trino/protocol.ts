import { once } from 'node:events';
import { request as httpRequest, type IncomingMessage } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { setTimeout as sleep } from 'node:timers/promises';
import { parse } from 'lossless-json';
import type { HttpEndpoint } from '../connection/http-endpoint.js';

// Trino's own client for Node reads numbers as floats, which changes a large BIGINT.
// The protocol: https://trino.io/docs/current/develop/client-protocol.html

export interface TrinoPage {
  readonly nextUri?: string;
  readonly columns?: readonly { readonly name: string; readonly type: string }[];
  readonly data?: readonly (readonly unknown[])[];
  readonly error?: { readonly message?: string; readonly errorName: string; readonly errorLocation?: unknown };
  /** From the header that follows START TRANSACTION. */
  readonly transaction?: string;
}

export interface TrinoRequest {
  readonly method: 'POST' | 'GET' | 'DELETE';
  readonly path: string;
  readonly headers: Readonly<Record<string, string>>;
  readonly body?: string;
  /** Returning false drops the page. */
  countBytes?(bytes: number): boolean;
}

/** The server's answer to a statement or a login. `code` is its `errorName`, or the HTTP status. */
export class TrinoError extends Error {
  constructor(
    readonly code: string,
    message: string = '',
    readonly isInStatement: boolean = false,
  ) {
    super(message);
  }
}

/** The protocol asks a client to send the same request again after these. */
const busyStatuses = [429, 502, 503, 504];
const busyPauseMs = 100;
const maxAttempts = 20;

export async function fetchPage({ origin, agent }: HttpEndpoint, request: TrinoRequest): Promise<TrinoPage> {
  const { method, path, headers, body, countBytes } = request;
  const send = origin.startsWith('https:') ? httpsRequest : httpRequest;
  for (let attempt = 1; ; attempt++) {
    const sent = send(origin + path, { method, headers, agent }).end(body);
    const [response] = (await once(sent, 'response')) as [IncomingMessage];
    // A later error also ends the response, which is read below.
    sent.on('error', () => {});
    const chunks: Buffer[] = [];
    for await (const chunk of response) {
      if (countBytes?.(chunk.length) === false) return {};
      chunks.push(chunk);
    }
    const { statusCode = 0 } = response;
    if (statusCode === 204) return {};
    if (statusCode === 200) {
      const transaction = response.headers['x-trino-started-transaction-id'] as string | undefined;
      return { ...(parse(Buffer.concat(chunks).toString()) as TrinoPage), transaction };
    }
    if (!busyStatuses.includes(statusCode) || attempt === maxAttempts) throw new TrinoError(String(statusCode));
    await sleep(busyPauseMs);
  }
}
