import { fileURLToPath } from 'node:url';
import { expect, it } from 'vitest';
import { parseServerUrl } from '../../src/datasources/connection/server-url.js';

it('decodes the parts of a URL', () => {
  expect(parseServerUrl('mysql://reader:p@ss%2F50%@[::1]:3307/商店?schemas=a, b')).toMatchObject({
    host: '::1',
    port: 3307,
    user: 'reader',
    password: 'p@ss/50%',
    database: '商店',
    schemas: ['a', 'b'],
    tls: { optional: true },
  });
});

it('verifies the server when given a root certificate', () => {
  const verify = (query: string) => parseServerUrl(`postgres://db/shop?${query}`).tls?.verify;
  const root = `sslrootcert=${fileURLToPath(import.meta.url)}`;
  expect([verify('sslmode=require'), verify(`sslmode=require&${root}`), verify(root)]).toEqual([
    'nothing',
    'issuer',
    'issuer and host',
  ]);
});

it.each([
  ['mysql://u:hunter2@db/shop?ssl=true', /parameter other than/],
  ['mysql://u:hunter2@db/shop?sslmode=yes', /sslmode other than/],
  ['mysql://u:hunter2@db/shop?sslrootcert=missing.pem', /cannot be read/],
  ['mysql://u:12#hunter2@db/shop', /percent-encode/],
  ['mysql://u:12/hunter2@db/shop', /percent-encode/],
  ['mysql://u:hunter2/x@db/shop', /percent-encode/],
])('refuses %s without repeating it', (url, cause) => {
  expect(() => parseServerUrl(url)).toThrow(cause);
  expect(() => parseServerUrl(url)).not.toThrow(/hunter2/);
});
