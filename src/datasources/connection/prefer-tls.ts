import { isTlsFailure } from '../problems.js';
import type { ServerUrl } from './server-url.js';

/**
 * Uses TLS if the server supports it, as the engines' own clients do by default. MySQL 8 accepts a password, and many
 * hosted servers a connection, only over TLS. After a server is found to lack TLS, later connections skip it.
 */
export function preferTls<Connection>(
  url: ServerUrl,
  connect: (url: ServerUrl) => Promise<Connection>,
): () => Promise<Connection> {
  let workingUrl = url;
  return async () => {
    const tried = workingUrl;
    try {
      return await connect(tried);
    } catch (error) {
      // The server may come back with other settings.
      workingUrl = url;
      if (!tried.tls?.optional || !isTlsFailure(error as Error)) throw error;
      const urlWithoutTls = { ...url, tls: undefined };
      const connection = await connect(urlWithoutTls);
      workingUrl = urlWithoutTls;
      return connection;
    }
  };
}
