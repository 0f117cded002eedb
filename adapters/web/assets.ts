import { createReadStream } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { extname } from 'node:path';
import type { FastifyInstance } from 'fastify';
import { packagePath } from '../../src/base/package-path.js';

const contentTypes: Readonly<Record<string, string>> = {
  '.css': 'text/css; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.svg': 'image/svg+xml',
  '.ttf': 'font/ttf',
};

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
