import type { Agent as HttpAgent } from 'node:http';
import { createRequire } from 'node:module';
import { BlockList, isIP } from 'node:net';
import type { Dispatcher, Pool } from 'undici';

/** These packages are slow to load, and most commands call no server. */
const lazyRequire = createRequire(import.meta.url);

/** Never proxied: the proxy would resolve these to its own machine. */
const loopback = ['localhost', '127.0.0.0/8', '::1'];

/** The proxy for a URL by `HTTPS_PROXY`, `HTTP_PROXY` and `NO_PROXY`, or undefined to connect directly. */
export function proxyFor(url: string | URL, env: NodeJS.ProcessEnv = process.env): URL | undefined {
  const { protocol, hostname, port } = new URL(url);
  const secure = protocol === 'https:' || protocol === 'wss:';
  const name = [...(secure ? ['https_proxy', 'HTTPS_PROXY'] : []), 'http_proxy', 'HTTP_PROXY'].find((key) => env[key]);
  if (!name) return undefined;
  const direct = [...loopback, ...(env.no_proxy || env.NO_PROXY || '').toLowerCase().split(/[\s,]+/)];
  const host = hostname.replace(/^\[|\]$/g, '');
  if (direct.some((entry) => matchesNoProxyEntry(entry, host, port || (secure ? '443' : '80')))) return undefined;
  const value = env[name] ?? '';
  const proxy = URL.parse(value.includes('://') ? value : `http://${value}`);
  // The value is not quoted, since it may hold a password.
  if (!proxy || !/^https?:$/.test(proxy.protocol)) throw new ProxyError(`${name} is not an http:// or https:// URL`);
  return proxy;
}

/** Callers show a network error's `code` alone, since other messages can quote a request. */
class ProxyError extends Error {
  readonly code = this.message;
}

/** For `fetch` and undici. Each call makes a new pool of connections, so keep the result. */
export function proxyDispatcher(options: Pool.Options = {}): Dispatcher {
  const undici: typeof import('undici') = lazyRequire('undici');
  /** `fetch` reports undici's own error for a refused tunnel as a cancelled request, with no cause. */
  class TunnelPool extends undici.Pool {
    override async connect(request: Dispatcher.ConnectOptions): Promise<Dispatcher.ConnectData> {
      const reply = await super.connect(request);
      if (reply.statusCode === 200) return reply;
      reply.socket.on('error', () => {}).destroy();
      throw new ProxyError(`the proxy answered HTTP ${reply.statusCode}`);
    }
  }
  const clientFactory = (origin: URL, settings: object): Dispatcher => new TunnelPool(origin, settings);
  return new undici.Agent({
    factory(origin) {
      const proxy = proxyFor(origin);
      if (!proxy) return new undici.Pool(origin, options);
      // Most proxies allow tunnels only to port 443, so plain HTTP is forwarded instead.
      return new undici.ProxyAgent({ ...options, uri: proxy.href, clientFactory, proxyTunnel: false });
    },
  });
}

/** For axios and ws, which take one of Node's agents. */
export function proxyAgent(): HttpAgent {
  const routing: typeof import('agent-base') = lazyRequire('agent-base');
  const tunnel: typeof import('https-proxy-agent') = lazyRequire('https-proxy-agent');
  return routing((request, { secureEndpoint }) => {
    const scheme = secureEndpoint ? 'https' : 'http';
    const proxy = proxyFor(`${scheme}://${request.getHeader('host')}`);
    return proxy ? tunnel(proxy.href) : lazyRequire(`node:${scheme}`).globalAgent;
  }) as unknown as HttpAgent;
}

/** An entry of `NO_PROXY` is `*`, a domain with its subdomains, an address or a range, with or without a port. */
function matchesNoProxyEntry(entry: string, host: string, port: string): boolean {
  if (entry === '*') return true;
  const [, name = entry, onlyPort = port] = entry.match(/^(\[.*\]|[^:]*):(\d+)$/) ?? [];
  if (!name || onlyPort !== port) return false;
  const [address = '', bits] = name.replace(/^\*?\.|[[\]]/g, '').split('/');
  const version = isIP(address);
  if (!version) return host === address || host.endsWith(`.${address}`);
  const [family, allBits] = version === 4 ? (['ipv4', 32] as const) : (['ipv6', 128] as const);
  const prefix = Number(bits || allBits);
  if (!Number.isInteger(prefix) || prefix < 0 || prefix > allBits) return false;
  const range = new BlockList();
  range.addSubnet(address, prefix, family);
  return range.check(host, family);
}
