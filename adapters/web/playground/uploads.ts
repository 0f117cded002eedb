import type { FastifyInstance } from 'fastify';
import { LRUCache } from 'lru-cache';
import { Problem } from '../../../src/base/problem.js';
import type { SharedFile } from '../../../src/conversation/chat-event.js';
import { isTableFile } from '../../../src/datasources/file/file-kind.js';
import type { ChatAdapter } from '../../shared/chat-adapter.js';
import { checkFileSize } from '../../shared/file-size.js';
import { httpError } from './http-error.js';

/** Limits for all files of one message together. Lower than a chat platform's, because the files are held in memory. */
export const playgroundUploadLimits = { megabytes: 50, files: 10, bytes: 50 * 2 ** 20 } as const;

/** When either limit is exceeded, the least recently read files are evicted. */
const maxCachedBytes = 128 * 2 ** 20;
const maxCachedFiles = 200;
const maxConcurrentUploads = 2;

/** Stores attachments as a chat platform would, because the core downloads a file again when a paused turn resumes. */
export interface PlaygroundUploads {
  save(chatId: string, messageId: string, files: readonly File[]): Promise<SharedFile[]>;
  removeForChat(chatId: string): void;
  readonly download: ChatAdapter['download'];
}

export function createPlaygroundUploads(): PlaygroundUploads {
  const cache = new LRUCache<string, Buffer>({
    max: maxCachedFiles,
    maxSize: maxCachedBytes,
    sizeCalculation: (bytes) => bytes.length + 1,
  });
  return {
    async save(chatId, messageId, files) {
      const bytes = files.reduce((sum, { size }) => sum + size, 0);
      if (bytes > playgroundUploadLimits.bytes || files.length > playgroundUploadLimits.files) throw httpError(413);
      if (!files.every(({ name }) => isTableFile(name))) throw httpError(415);
      return Promise.all(
        files.map(async (file, index) => {
          const id = `${chatId}/${messageId}/${index}`;
          cache.set(id, Buffer.from(await file.arrayBuffer()));
          return { id, name: file.name, bytes: file.size };
        }),
      );
    },
    removeForChat(chatId) {
      for (const id of [...cache.keys()]) if (id.startsWith(`${chatId}/`)) cache.delete(id);
    },
    async download({ id }, maxBytes) {
      const bytes = cache.get(id);
      if (!bytes) throw new Problem('playground_file_gone');
      checkFileSize(bytes.length, maxBytes);
      return bytes;
    },
  };
}

/**
 * Parses request bodies in this scope as `FormData`. Concurrency is limited, because each body is read fully into
 * memory.
 */
export function acceptMultipartForms(scope: FastifyInstance): void {
  let activeUploads = 0;
  scope.addHook('onRequest', async (_, reply) => {
    if (activeUploads >= maxConcurrentUploads) throw httpError(429);
    activeUploads += 1;
    reply.raw.once('close', () => (activeUploads -= 1));
  });
  scope.addContentTypeParser<Buffer<ArrayBuffer>>(
    'multipart/form-data',
    { parseAs: 'buffer' },
    (request, body, done) => {
      new Response(body, { headers: { 'content-type': request.headers['content-type'] ?? '' } }).formData().then(
        (form) => done(null, form),
        () => done(httpError(400)),
      );
    },
  );
}
