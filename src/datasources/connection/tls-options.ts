import { type ConnectionOptions, checkServerIdentity } from 'node:tls';
import type { ServerUrl } from './server-url.js';

export function tlsOptions({ files, verify }: NonNullable<ServerUrl['tls']>, host: string): ConnectionOptions {
  return {
    ...files,
    rejectUnauthorized: verify !== 'nothing',
    checkServerIdentity: (_name, certificate) =>
      verify === 'issuer and host' ? checkServerIdentity(host, certificate) : undefined,
  };
}
