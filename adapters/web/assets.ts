import { createReadStream } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { extname } from 'node:path';
import type { FastifyInstance } from 'fastify';
import { packagePath } from '../../src/package-path.js';

const types: Readonly<Record<string, string>> = {
  '.css': 'text/css; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.svg': 'image/svg+xml',
  '.ttf': 'font/ttf',
};

/** A route under `/assets/` for each static file and compiled script, so that no request ever names a path. */
export async function serveAssets(scope: FastifyInstance): Promise<void> {
  for (const folder of ['adapters/web/static', 'dist/adapters/web/client', 'dist/font'])
    for (const name of await readdir(packagePath(folder))) {
      const type = types[extname(name)];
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
