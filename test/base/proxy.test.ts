import { once } from 'node:events';
import { createServer, get } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { fetch } from 'undici';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { proxyAgent, proxyDispatcher, proxyFor } from '../../src/base/proxy.js';
import { behindProxy, startProxy } from '../support/proxy.js';

describe('the choice of a proxy', () => {
  const env = { HTTPS_PROXY: 'http://secure.test:1', HTTP_PROXY: 'plain.test:2' };

  it('follows the scheme', () => {
    const hosts = ['https', 'wss', 'http', 'ws'].map((scheme) => proxyFor(`${scheme}://a.test`, env)?.host);
    expect(hosts).toEqual(['secure.test:1', 'secure.test:1', 'plain.test:2', 'plain.test:2']);
    expect(proxyFor('https://a.test', { http_proxy: 'plain.test:2', HTTPS_PROXY: '' })?.host).toBe('plain.test:2');
    expect(proxyFor('http://a.test', { HTTPS_PROXY: 'secure.test:1' })).toBeUndefined();
  });

  it.each([
    ['', 'http://localhost:11434', true],
    ['', 'http://127.0.0.2', true],
    ['', 'http://[::1]:8000', true],
    ['', 'http://a.test.', false],
    ['*', 'https://a.test', true],
    ['b.test, A.test', 'https://llm.a.test', true],
    ['.a.test', 'https://a.test', true],
    ['*.a.test', 'https://llm.a.test', true],
    ['a.test', 'https://data.test', false],
    ['a.test:443', 'https://a.test', true],
    ['a.test:443', 'https://a.test:8443', false],
    ['192.0.2.0/24', 'http://192.0.2.7:8000', true],
    ['192.0.2.0/24', 'http://198.51.100.7', false],
    ['192.0.2.0/24,192.0.2.0/99', 'http://a.test', false],
    ['[2001:db8::1]:80', 'http://[2001:db8::1]', true],
    ['2001:db8::/32', 'http://[2001:db8::1]', true],
  ])('with NO_PROXY=%s, %s is direct: %s', (NO_PROXY, url, direct) => {
    expect(proxyFor(url, { ...env, NO_PROXY }) === undefined).toBe(direct);
  });

  it('names a variable that it cannot use, without its value', () => {
    expect(() => proxyFor('https://a.test', { HTTPS_PROXY: 'socks5://u:SECRET@p.test' })).toThrow(
      /^HTTPS_PROXY is not an http:\/\/ or https:\/\/ URL$/,
    );
  });
});

it.each([
  ['dispatcher', async (url: string) => (await fetch(url, { dispatcher: proxyDispatcher() })).text()],
  ['agent', async (url: string) => text((await once(get(url, { agent: proxyAgent() }), 'response'))[0])],
])('the %s logs in to the proxy, and reaches loopback directly', async (_name, read) => {
  const server = createServer((request, response) => response.end(request.url)).listen(0, '127.0.0.1');
  const [proxy] = await Promise.all([startProxy({ login: 'ann:secret' }), once(server, 'listening')]);
  onTestFinished(async () => {
    vi.unstubAllEnvs();
    server.close();
    await proxy.close();
  });
  vi.stubEnv('HTTP_PROXY', proxy.url);
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/a?b`;
  expect(await read(url)).toBe('/a?b');
  expect(proxy.passed).toEqual([]);
  expect(await read(behindProxy(url))).toBe('/a?b');
  expect(proxy.passed).toMatchObject([{ target: expect.stringContaining('service.test') }]);
});
