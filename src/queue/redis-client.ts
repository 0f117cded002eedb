import { unescape as percentDecoded } from 'node:querystring';
import { Cluster, Redis, type RedisOptions } from 'ioredis';

export type RedisClient = Redis | Cluster;

/** No question waits longer than this for Redis. */
export const redisTimeoutMs = 1000;

const retryStrategy = (tries: number): number => Math.min(100 * tries, redisTimeoutMs);

/** For calls made while a user waits for an answer. They fail at once while the server is down. */
export function createFailFastRedisClient(url: string): RedisClient {
  return createRedisClient(url, {
    enableOfflineQueue: false,
    maxRetriesPerRequest: 0,
    commandTimeout: redisTimeoutMs,
    // Treat an unresponsive server as down, so that later commands do not wait for it.
    socketTimeout: 5 * redisTimeoutMs,
  });
}

/** For BullMQ, whose calls must wait until the server is back. */
export function createWaitingRedisClient(url: string): RedisClient {
  return createRedisClient(url, { enableOfflineQueue: true, maxRetriesPerRequest: null });
}

type RedisWaitOptions = Pick<
  RedisOptions,
  'enableOfflineQueue' | 'maxRetriesPerRequest' | 'commandTimeout' | 'socketTimeout'
>;

function createRedisClient(text: string, waitOptions: RedisWaitOptions): RedisClient {
  const url = new URL(text);
  const [scheme, kind] = url.protocol.slice(0, -1).split('+');
  // After a failover the old master answers READONLY, and a new connection finds the new one.
  const reconnectOnError = ({ message }: Error): boolean => message.startsWith('READONLY');
  const singleNodeOptions = { ...waitOptions, retryStrategy, reconnectOnError, disconnectTimeout: 0 };
  if (!kind) return new Redis(text, singleNodeOptions);

  const tls = scheme === 'rediss' ? {} : undefined;
  const login = { username: percentDecoded(url.username), password: percentDecoded(url.password), tls };
  if (kind === 'cluster') {
    const { enableOfflineQueue, ...nodeOptions } = waitOptions;
    return new Cluster(parseAddresses(url, 6379), {
      enableOfflineQueue,
      clusterRetryStrategy: retryStrategy,
      // An unresponsive master sends no redirection, so refresh the slot map regularly.
      slotsRefreshInterval: 5 * redisTimeoutMs,
      // Keep the host name for the TLS certificate check. By default ioredis replaces it with the IP address.
      dnsLookup: (host, found) => found(null, host),
      redisOptions: { ...nodeOptions, ...login, disconnectTimeout: 0 },
    });
  }
  const parameter = (name: string): string | undefined => url.searchParams.get(name) ?? undefined;
  return new Redis({
    ...singleNodeOptions,
    ...login,
    db: Number(url.pathname.slice(1)),
    name: parameter('master'),
    sentinels: parseAddresses(url, 26379),
    sentinelUsername: parameter('sentinelUsername'),
    sentinelPassword: parameter('sentinelPassword'),
    sentinelTLS: tls,
    enableTLSForSentinelMode: Boolean(tls),
    sentinelRetryStrategy: retryStrategy,
    sentinelCommandTimeout: redisTimeoutMs,
    failoverDetector: true,
  });
}

function parseAddresses(url: URL, defaultPort: number): { host: string; port: number }[] {
  return [url.host, ...url.searchParams.getAll('addr')].map((address) => {
    const { hostname, port } = new URL(`redis://${address}`);
    return { host: hostname.replace(/^\[|\]$/g, ''), port: Number(port || defaultPort) };
  });
}

/** Why a call failed, in words that are safe to log. */
export function describeRedisError(error: unknown): string {
  const { lastNodeError } = error as { lastNodeError?: Error };
  const { message, code } = (lastNodeError ?? error) as NodeJS.ErrnoException;
  if (code === 'ABORT_ERR') return 'No answer came in time';
  if (message.startsWith('MOVED')) return 'It is a node of a cluster, so start the URL with redis+cluster://';
  // Redis quotes the arguments of an unknown command. Remove them, because they can hold a password or a query result.
  return message.replace(/,? with args beginning.*/s, '').replace(/\.$/, '') || String(code);
}
