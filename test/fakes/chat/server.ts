import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { WebSocketServer } from 'ws';
import type { FakeApiOperation, FaultInjector } from './fault-injector.js';

export interface FakeApiRequest {
  readonly method: string;
  readonly url: URL;
  readonly headers: IncomingMessage['headers'];
  readonly body: Buffer;
}

export interface FakeApiResponse {
  readonly status?: number;
  readonly headers?: Record<string, string>;
  readonly body: object | Buffer;
}

export interface FakeApiEndpoint {
  readonly operation: FakeApiOperation;
  readonly name: string;
  run(): FakeApiResponse | Promise<FakeApiResponse>;
}

export interface FakePlatformApi {
  endpoint(request: FakeApiRequest): FakeApiEndpoint | undefined;
  rateLimited(seconds: number): FakeApiResponse;
}

/** Thrown by an endpoint to answer with a platform's error. */
export class FakeApiError extends Error {
  constructor(readonly reply: FakeApiResponse) {
    super('refused');
  }
}

export async function startFakeApiServer() {
  const http = createServer({ keepAliveTimeout: 120_000 });
  const sockets = new WebSocketServer({ server: http, autoPong: false });
  let accepted = 0;
  http.on('connection', () => accepted++);
  await once(http.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(http.address() as AddressInfo).port}`,
    sockets,
    acceptedConnections: () => accepted,
    serve(api: FakePlatformApi, faults: FaultInjector, latencyMs: number) {
      http.on('request', async (incoming, response) => {
        // A client that is killed mid-request leaves nothing to answer.
        const body = await buffer(incoming).catch(() => undefined);
        if (!body) return;
        const url = new URL(incoming.url ?? '/', 'http://fake');
        const endpoint = api.endpoint({ method: incoming.method ?? 'GET', url, headers: incoming.headers, body });
        if (!endpoint) return write(response, { status: 404, body: Buffer.from('404 page not found') });
        const fault = faults.faultFor(endpoint.operation, endpoint.name);
        if (latencyMs) await sleep(latencyMs);
        if (fault === 'hang') return;
        if (fault === '429') return write(response, api.rateLimited(1));
        if (fault === '500') return write(response, { status: 500, body: Buffer.from('Internal Server Error') });
        if (fault === 'empty') return write(response, { body: Buffer.alloc(0) });
        const reply = await run(endpoint);
        if (fault === 'lost') response.destroy();
        else write(response, reply);
      });
    },
    async close() {
      for (const socket of sockets.clients) socket.terminate();
      const closed = new Promise((resolve) => http.close(resolve));
      http.closeAllConnections();
      await closed;
    },
  };
}

async function run(endpoint: FakeApiEndpoint) {
  try {
    return await endpoint.run();
  } catch (error) {
    if (error instanceof FakeApiError) return error.reply;
    throw error;
  }
}

function write(response: ServerResponse, { status = 200, headers, body }: FakeApiResponse) {
  const bytes = Buffer.isBuffer(body);
  response.writeHead(status, { 'content-type': bytes ? 'application/octet-stream' : 'application/json', ...headers });
  response.end(bytes ? body : JSON.stringify(body));
}
