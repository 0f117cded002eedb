import type { FastifyInstance } from 'fastify';
import { LRUCache } from 'lru-cache';
import type { SharedFile } from '../../src/conversation/chat-event.js';
import { isTableFile } from '../../src/datasources/file/file-kind.js';
import { Problem } from '../../src/problem.js';
import { checkFileSize } from '../file-size.js';
import type { Surface } from '../surface.js';
import { refusal } from './refusal.js';

/** For the files of one message together. Less than a platform's, since here they are held in memory. */
export const uploadLimits = { megabytes: 50, files: 10, bytes: 50 * 2 ** 20 } as const;

/** Past either limit the files that were read longest ago go. */
const keptBytes = 128 * 2 ** 20;
const keptFiles = 200;
const formsAtOnce = 2;

/** What people have attached, kept as a platform would keep it: the core reads a file again after a pause. */
export interface Uploads {
  keep(chatId: string, messageId: string, files: readonly File[]): Promise<SharedFile[]>;
  forget(chatId: string): void;
  readonly download: Surface['download'];
}

export function createUploads(): Uploads {
  const kept = new LRUCache<string, Buffer>({
    max: keptFiles,
    maxSize: keptBytes,
    sizeCalculation: (bytes) => bytes.length + 1,
  });
  return {
    async keep(chatId, messageId, files) {
      const bytes = files.reduce((sum, { size }) => sum + size, 0);
      if (bytes > uploadLimits.bytes || files.length > uploadLimits.files) throw refusal(413);
      if (!files.every(({ name }) => isTableFile(name))) throw refusal(415);
      return Promise.all(
        files.map(async (file, index) => {
          const id = `${chatId}/${messageId}/${index}`;
          kept.set(id, Buffer.from(await file.arrayBuffer()));
          return { id, name: file.name, bytes: file.size };
        }),
      );
    },
    forget(chatId) {
      for (const id of [...kept.keys()]) if (id.startsWith(`${chatId}/`)) kept.delete(id);
    },
    async download({ id }, maxBytes) {
      const bytes = kept.get(id);
      if (!bytes) throw new Problem('bad_file', 'The playground no longer holds it. Please attach it again.');
      checkFileSize(bytes.length, maxBytes);
      return bytes;
    },
  };
}

/** Makes a request's body in this scope its `FormData`. Only a few are read at once, since each is read whole. */
export function acceptForms(scope: FastifyInstance): void {
  let reading = 0;
  scope.addHook('onRequest', async (_, reply) => {
    if (reading >= formsAtOnce) throw refusal(429);
    reading += 1;
    reply.raw.once('close', () => (reading -= 1));
  });
  scope.addContentTypeParser<Buffer<ArrayBuffer>>(
    'multipart/form-data',
    { parseAs: 'buffer' },
    (request, body, done) => {
      new Response(body, { headers: { 'content-type': request.headers['content-type'] ?? '' } }).formData().then(
        (form) => done(null, form),
        () => done(refusal(400)),
      );
    },
  );
}
