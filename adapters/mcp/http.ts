import { type AuthInfo, createMcpHandler, type McpServer } from '@modelcontextprotocol/server';
import type { FastifyRequest } from 'fastify';
import type { Log } from '../../src/log.js';
import type { Caller, Operations } from '../web/api/operations.js';
import { mcpServer } from './server.js';

export interface McpEndpoint {
  /** `request` has been authenticated as `caller`, and its body parsed. */
  respond(request: FastifyRequest, caller: Caller, hangUp: AbortSignal): Promise<Response>;
  /** Lets running turns finish, and then ends the streams that clients keep open. */
  close(): Promise<void>;
}

type Authenticated = AuthInfo & { readonly extra: { open(): McpServer } };

/** Streamable HTTP with no sessions, so that any machine can take any request. */
export function mcpEndpoint(operations: Operations, log: Log): McpEndpoint {
  const handler = createMcpHandler(({ authInfo }) => (authInfo as Authenticated).extra.open(), {
    onerror: (error) => log.debug({ err: error }, 'An MCP request was refused'),
  });
  return {
    respond({ method, headers: given, body: parsedBody }, caller, signal) {
      const headers = Object.entries(given).map(([name, value]): [string, string] => [name, String(value)]);
      const open = (): McpServer => mcpServer(operations, async () => caller, signal);
      const authInfo = { token: '', clientId: caller.as ?? '', scopes: [], extra: { open } };
      return handler.fetch(new Request('http://localhost/mcp', { method, headers, signal }), { authInfo, parsedBody });
    },
    close: () => operations.idle().then(handler.close),
  };
}
