import { type AuthInfo, createMcpHandler, type McpServer } from '@modelcontextprotocol/server';
import type { FastifyRequest } from 'fastify';
import type { Log } from '../../src/base/log.js';
import type { ApiCaller, ApiOperations } from '../shared/api/operations.js';
import { createTabletalkMcpServer } from './server.js';

export interface McpEndpoint {
  /** `request` has been authenticated as `caller`, and its body parsed. */
  respond(request: FastifyRequest, caller: ApiCaller, disconnected: AbortSignal): Promise<Response>;
  /** Lets running turns finish, and then ends the streams that clients keep open. */
  close(): Promise<void>;
}

type McpAuthInfo = AuthInfo & { readonly extra: { open(): McpServer } };

/** Streamable HTTP with no sessions, so that any machine can take any request. */
export function createMcpEndpoint(operations: ApiOperations, log: Log): McpEndpoint {
  const handler = createMcpHandler(({ authInfo }) => (authInfo as McpAuthInfo).extra.open(), {
    onerror: (error) => log.debug({ err: error }, 'An MCP request was refused'),
  });
  return {
    respond({ method, headers: requestHeaders, body: parsedBody }, caller, signal) {
      const headers = Object.entries(requestHeaders).map(([name, value]): [string, string] => [name, String(value)]);
      const open = (): McpServer => createTabletalkMcpServer(operations, async () => caller, signal);
      const authInfo = { token: '', clientId: caller.as ?? '', scopes: [], extra: { open } };
      return handler.fetch(new Request('http://localhost/mcp', { method, headers, signal }), { authInfo, parsedBody });
    },
    close: () => operations.waitUntilIdle().then(handler.close),
  };
}
