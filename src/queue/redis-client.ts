import { unescape as percentDecoded } from 'node:querystring';
import { Cluster, Redis, type RedisOptions } from 'ioredis';

export type RedisClient = Redis | Cluster;

/** No question waits longer than this for Redis. */
export const patienceMs = 1000;

const retryStrategy = (tries: number): number => Math.min(100 * tries, patienceMs);

/** For calls that a question waits for: while the server is away they fail at once. */
export function failFastClient(url: string): RedisClient {
  return clientFor(url, {
    enableOfflineQueue: false,
    maxRetriesPerRequest: 0,
    commandTimeout: patienceMs,
    // A server that has gone silent counts as down, so that later commands do not wait for it.
    socketTimeout: 5 * patienceMs,
  });
}

/** For BullMQ, whose calls must wait until the server is back. */
export function waitingClient(url: string): RedisClient {
  return clientFor(url, { enableOfflineQueue: true, maxRetriesPerRequest: null });
}

type Waiting = Pick<RedisOptions, 'enableOfflineQueue' | 'maxRetriesPerRequest' | 'commandTimeout' | 'socketTimeout'>;

function clientFor(text: string, waiting: Waiting): RedisClient {
  const url = new URL(text);
  const [scheme, kind] = url.protocol.slice(0, -1).split('+');
  // After a failover the old master answers READONLY, and a new connection finds the new one.
  const reconnectOnError = ({ message }: Error): boolean => message.startsWith('READONLY');
  const single = { ...waiting, retryStrategy, reconnectOnError, disconnectTimeout: 0 };
  if (!kind) return new Redis(text, single);

  const tls = scheme === 'rediss' ? {} : undefined;
  const login = { username: percentDecoded(url.username), password: percentDecoded(url.password), tls };
  if (kind === 'cluster') {
    const { enableOfflineQueue, ...ofNode } = waiting;
    return new Cluster(addressesIn(url, 6379), {
      enableOfflineQueue,
      clusterRetryStrategy: retryStrategy,
      // A master that has gone silent sends no redirection.
      slotsRefreshInterval: 5 * patienceMs,
      // A certificate names the host, which ioredis would replace with its address.
      dnsLookup: (host, found) => found(null, host),
      redisOptions: { ...ofNode, ...login, disconnectTimeout: 0 },
    });
  }
  const parameter = (name: string): string | undefined => url.searchParams.get(name) ?? undefined;
  return new Redis({
    ...single,
    ...login,
    db: Number(url.pathname.slice(1)),
    name: parameter('master'),
    sentinels: addressesIn(url, 26379),
    sentinelUsername: parameter('sentinelUsername'),
    sentinelPassword: parameter('sentinelPassword'),
    sentinelTLS: tls,
    enableTLSForSentinelMode: Boolean(tls),
    sentinelRetryStrategy: retryStrategy,
    sentinelCommandTimeout: patienceMs,
    failoverDetector: true,
  });
}

function addressesIn(url: URL, defaultPort: number): { host: string; port: number }[] {
  return [url.host, ...url.searchParams.getAll('addr')].map((address) => {
    const { hostname, port } = new URL(`redis://${address}`);
    return { host: hostname.replace(/^\[|\]$/g, ''), port: Number(port || defaultPort) };
  });
}

/** Why a call failed, in words that are safe to log. */
export function causeOf(error: unknown): string {
  const { lastNodeError } = error as { lastNodeError?: Error };
  const { message, code } = (lastNodeError ?? error) as NodeJS.ErrnoException;
  if (code === 'ABORT_ERR') return 'No answer came in time';
  if (message.startsWith('MOVED')) return 'It is a node of a cluster, so start the URL with redis+cluster://';
  // Redis quotes the arguments of a command that it does not know: a password, or a query's result.
  return message.replace(/,? with args beginning.*/s, '').replace(/\.$/, '') || String(code);
}
