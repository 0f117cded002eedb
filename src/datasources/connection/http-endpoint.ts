import { Agent as HttpAgent } from 'node:http';
import { Agent as HttpsAgent } from 'node:https';
import { isIPv6 } from 'node:net';
import type { ServerUrl } from './server-url.js';
import { tlsOptions } from './tls-options.js';

export interface HttpEndpoint {
  readonly origin: string;
  /** Holds one session's sockets. */
  readonly agent: HttpAgent;
}

/** `ports` are the engine's defaults. The secure one is used when the URL demands TLS. */
export function httpEndpoint({ host, port, tls }: ServerUrl, ports: { plain: number; secure: number }): HttpEndpoint {
  const address = `${isIPv6(host) ? `[${host}]` : host}:${port ?? (tls && !tls.optional ? ports.secure : ports.plain)}`;
  return tls
    ? { origin: `https://${address}`, agent: new HttpsAgent({ keepAlive: true, ...tlsOptions(tls, host) }) }
    : { origin: `http://${address}`, agent: new HttpAgent({ keepAlive: true }) };
}
