import { once } from 'node:events';
import { createServer, request as forward } from 'node:http';
import { type AddressInfo, connect, type Socket } from 'node:net';

/** The same server under a name that only the proxy can resolve, since loopback addresses are never proxied. */
export function behindProxy(url: string, host = 'service.test') {
  return url.replace('127.0.0.1', host);
}

/**
 * A forward proxy on loopback. Whatever host is asked for, it connects to that port of 127.0.0.1.
 * `login` is the `user:password` that it demands.
 */
export async function startProxy({ login }: { login?: string } = {}) {
  /** `target` is `host:port` for CONNECT, and the whole URL otherwise. */
  const passed: { method: string; target: string }[] = [];
  const sockets = new Set<Socket>();
  const demanded = login && `Basic ${Buffer.from(login).toString('base64')}`;
  const refuses = (authorization?: string) => Boolean(demanded) && authorization !== demanded;

  const server = createServer((request, response) => {
    const { method = '', url: target = '' } = request;
    const { 'proxy-authorization': authorization, ...headers } = request.headers;
    if (refuses(authorization)) return void response.writeHead(407).end();
    const url = URL.parse(target);
    if (url?.protocol !== 'http:') return void response.writeHead(400).end();
    passed.push({ method, target });
    const path = url.pathname + url.search;
    const upstream = forward({ host: '127.0.0.1', port: url.port, path, method, headers, agent: false }, (reply) => {
      reply.on('error', () => response.destroy()).pipe(response.writeHead(reply.statusCode ?? 502, reply.headers));
    });
    upstream.on('error', () => (response.headersSent ? response.destroy() : response.writeHead(502).end()));
    response.on('close', () => upstream.destroy());
    request.pipe(upstream);
  });
  server.on('connection', (socket) => sockets.add(socket.on('close', () => sockets.delete(socket))));
  server.on('connect', ({ url: target = '', headers }, client) => {
    client.on('error', () => {});
    if (refuses(headers['proxy-authorization'])) return void client.end('HTTP/1.1 407 Login Required\r\n\r\n');
    passed.push({ method: 'CONNECT', target });
    const upstream = connect({ host: '127.0.0.1', port: Number(target.split(':').at(-1)), noDelay: true }, () => {
      client.write('HTTP/1.1 200 OK\r\n\r\n');
      client.pipe(upstream).pipe(client);
    });
    upstream.on('error', () => client.destroy());
    client.on('close', () => upstream.destroy());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  const url = `http://${login ? `${login}@` : ''}127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    url,
    passed,
    /** For a child process, or for `vi.stubEnv`. */
    env: { HTTP_PROXY: url, HTTPS_PROXY: url },
    async close() {
      for (const socket of sockets) socket.destroy();
      await once(server.close(), 'close');
    },
  };
}
