import { readdir, readFile } from 'node:fs/promises';
import { extname } from 'node:path';
import type { FastifyInstance } from 'fastify';
import { packagePath } from '../../src/package-path.js';

const types: Readonly<Record<string, string>> = {
  '.css': 'text/css; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.svg': 'image/svg+xml',
};

/** A route under `/assets/` for each static file and compiled script, so that no request ever names a path. */
export async function serveAssets(scope: FastifyInstance): Promise<void> {
  for (const folder of ['adapters/web/static', 'dist/adapters/web/client'])
    for (const name of await readdir(packagePath(folder))) {
      const type = types[extname(name)];
      if (type)
        scope.get(`/assets/${name}`, async (_, reply) =>
          reply.type(type).send(await readFile(packagePath(folder, name))),
        );
    }
}
