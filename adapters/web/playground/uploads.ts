import type { FastifyInstance } from 'fastify';
import { digest } from '../../../src/base/digest.js';
import { Problem } from '../../../src/base/problem.js';
import type { SharedFile } from '../../../src/conversation/chat-event.js';
import { isTableFile } from '../../../src/datasources/file/file-kind.js';
import type { WebChat } from '../../../src/store/web-chats.js';
import type { WebFileStore } from '../../../src/store/web-files.js';
import { checkFileSize } from '../../shared/file-size.js';
import { httpError } from '../http-error.js';

/** Limits for all files of one message together. Lower than a chat platform's, because the store holds the files. */
export const playgroundUploadLimits = { megabytes: 50, files: 10, bytes: 50 * 2 ** 20 } as const;

/** So that one person cannot fill the store. */
const maxBytesPerPerson = 4 * playgroundUploadLimits.bytes;
const maxConcurrentUploads = 2;

/** Stores attachments as a chat platform would, because any process may have to read them. */
export async function saveAttachments(
  store: WebFileStore,
  chat: WebChat,
  messageId: string,
  files: readonly File[],
): Promise<SharedFile[]> {
  const bytes = files.reduce((sum, { size }) => sum + size, 0);
  if (bytes > playgroundUploadLimits.bytes || files.length > playgroundUploadLimits.files) throw httpError(413);
  if (!files.every(({ name }) => isTableFile(name))) throw httpError(415);
  if (bytes > 0 && bytes + (await store.bytesOfPerson(chat.personId)) > maxBytesPerPerson) throw httpError(409);
  return Promise.all(
    files.map(async (file, index) => {
      const id = digest(messageId, index);
      await store.put(chat.id, id, Buffer.from(await file.arrayBuffer()));
      return { id, name: file.name, bytes: file.size };
    }),
  );
}

export async function downloadAttachment(store: WebFileStore, { id }: SharedFile, maxBytes: number): Promise<Buffer> {
  const bytes = await store.get(id);
  if (!bytes) throw new Problem('playground_file_gone');
  checkFileSize(bytes.length, maxBytes);
  return bytes;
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
