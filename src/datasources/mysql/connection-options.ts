import type { ConnectionOptions } from 'mysql2';
import type { ServerUrl } from '../connection/server-url.js';
import { connectTimeoutMs } from '../problems.js';

export function connectionOptions({ host, port, socket, user, password, database, tls }: ServerUrl): ConnectionOptions {
  return {
    host,
    port,
    socketPath: socket,
    user,
    password,
    database,
    ssl: tls && {
      ...tls.files,
      rejectUnauthorized: tls.verify !== 'nothing',
      verifyIdentity: tls.verify === 'issuer and host',
    },
    charset: 'utf8mb4',
    connectTimeout: connectTimeoutMs,
    keepAliveInitialDelay: 30_000,
    flags: ['-LOCAL_FILES'],
  };
}
