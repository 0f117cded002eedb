import { createReadStream } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname, extname, join } from 'node:path';
import type { FastifyInstance } from 'fastify';
import { packagePath } from '../../src/base/package-path.js';

const contentTypes: Readonly<Record<string, string>> = {
  '.css': 'text/css; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.svg': 'image/svg+xml',
  '.ttf': 'font/ttf',
};

/** The browser builds of the packages that draw interactive charts. Each is beside its package's entry file. */
const chartLibraries = {
  vega: 'vega.min.js',
  'vega-lite': 'vega-lite.min.js',
  'vega-interpreter': 'vega-interpreter.js',
};

export function serveChartLibraries(scope: FastifyInstance): void {
  const headers = { 'content-type': contentTypes['.js'], 'cache-control': 'private, max-age=3600' };
  for (const [name, file] of Object.entries(chartLibraries))
    scope.get(`/assets/${file}`, (_, reply) => {
      const folder = dirname(createRequire(import.meta.url).resolve(name));
      return reply.headers(headers).send(createReadStream(join(folder, file)));
    });
}

/**
 * Registers one route under `/assets/` per static file and compiled script, so that a file path is never taken from a
 * request.
 */
export async function serveAssets(scope: FastifyInstance): Promise<void> {
  for (const folder of ['adapters/web/static', 'dist/adapters/web/client', 'dist/font'])
    for (const name of await readdir(packagePath(folder))) {
      const type = contentTypes[extname(name)];
      if (!type) continue;
      // The font is 10 MB and never changes.
      const headers = {
        'content-type': type,
        ...(type === 'font/ttf' && { 'cache-control': 'private, max-age=604800' }),
      };
      scope.get(`/assets/${name}`, (_, reply) =>
        reply.headers(headers).send(createReadStream(packagePath(folder, name))),
      );
    }
}
