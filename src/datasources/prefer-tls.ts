import { isTlsFailure } from './failures.js';
import type { ServerUrl } from './server-url.js';

/**
 * Connects as the engines' own clients do by default: with TLS if the server has it. MySQL 8 takes a password, and many
 * hosted servers a connection, in no other way. A server found to have none is not asked again.
 */
export function preferTls<Connection>(
  url: ServerUrl,
  connect: (url: ServerUrl) => Promise<Connection>,
): () => Promise<Connection> {
  let known = url;
  return async () => {
    const tried = known;
    try {
      return await connect(tried);
    } catch (error) {
      // The server may come back with other settings.
      known = url;
      if (!tried.tls?.optional || !isTlsFailure(error as Error)) throw error;
      const clear = { ...url, tls: undefined };
      const connection = await connect(clear);
      known = clear;
      return connection;
    }
  };
}
