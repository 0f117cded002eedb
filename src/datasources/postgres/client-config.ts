import { checkServerIdentity, type PeerCertificate } from 'node:tls';
import type { ClientConfig } from 'pg';
import { connectTimeoutMs } from '../problems.js';
import type { ServerUrl } from '../server-url.js';

export function clientConfig({ host, port, socket, user, password, database, tls }: ServerUrl): ClientConfig {
  return {
    host: socket ?? host,
    port: port ?? 5432,
    user,
    // As a function, so that a missing password is refused by the server and not taken from the environment.
    password: () => password,
    database,
    ssl: tls
      ? {
          ...tls.files,
          rejectUnauthorized: tls.verify !== 'nothing',
          checkServerIdentity: (_name: string, certificate: PeerCertificate) =>
            tls.verify === 'issuer and host' ? checkServerIdentity(host, certificate) : undefined,
        }
      : false,
    application_name: 'tabletalk',
    connectionTimeoutMillis: connectTimeoutMs,
    keepAlive: true,
    keepAliveInitialDelayMillis: 30_000,
  };
}
