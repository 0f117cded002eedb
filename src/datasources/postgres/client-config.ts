import type { ClientConfig } from 'pg';
import type { ServerUrl } from '../connection/server-url.js';
import { tlsOptions } from '../connection/tls-options.js';
import { connectTimeoutMs } from '../problems.js';

export function clientConfig({ host, port, socket, user, password, database, tls }: ServerUrl): ClientConfig {
  return {
    host: socket ?? host,
    port: port ?? 5432,
    user,
    // As a function, so that a missing password is refused by the server and not taken from the environment.
    password: () => password,
    database,
    ssl: tls ? tlsOptions(tls, host) : false,
    application_name: 'tabletalk',
    connectionTimeoutMillis: connectTimeoutMs,
    keepAlive: true,
    keepAliveInitialDelayMillis: 30_000,
  };
}
