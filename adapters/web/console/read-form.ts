import type { IncomingMessage } from 'node:http';
import type { FastifyRequest } from 'fastify';
import type { FormValues } from '../../../src/app/admin/setting-form.js';
import { maxDocumentBytes } from '../../../src/knowledge/read/document.js';
import type { ConsolePageContext } from './page.js';

export interface PostedForm extends Pick<ConsolePageContext, 'values' | 'upload'> {
  /** The size limit that the form exceeded, such as "4 MB". The content of such a form is discarded. */
  readonly exceededLimit?: string;
}

const maxFormBytes = 4 * 2 ** 20;
/** Allowance for the multipart boundaries and headers around a file. */
const multipartOverheadBytes = 4096;

/** Reads a posted form of either encoding. */
export async function readPostedForm({ headers }: FastifyRequest, body: IncomingMessage): Promise<PostedForm> {
  const type = headers['content-type'] ?? '';
  const limit = type.startsWith('multipart/') ? maxDocumentBytes : maxFormBytes;
  const chunks: Buffer[] = [];
  let size = 0;
  // Read and discard data past the limit, because a browser ignores a response that arrives before its upload has
  // finished.
  for await (const chunk of body) {
    size += chunk.length;
    if (size <= limit + multipartOverheadBytes) chunks.push(chunk);
  }
  if (size > limit + multipartOverheadBytes) return { values: {}, exceededLimit: `${limit / 2 ** 20} MB` };

  const form = await new Response(Buffer.concat(chunks), { headers: { 'content-type': type } })
    .formData()
    .catch((error: Error) => Promise.reject(Object.assign(error, { statusCode: 400 })));
  const file = form.get('file');
  const upload =
    file instanceof File && file.name ? { name: file.name, bytes: Buffer.from(await file.arrayBuffer()) } : undefined;
  return { values: normalizeFormValues(form), upload };
}

/** Multi-line text is not trimmed at the start, so that its indentation and line numbers stay as typed. */
export function normalizeFormValues(entries: Iterable<readonly [string, unknown]>): FormValues {
  return Object.fromEntries(
    [...entries].flatMap(([key, value]) => {
      const text = typeof value === 'string' ? value.replaceAll('\r\n', '\n').trimEnd() : '';
      return text ? [[key, text.includes('\n') ? text : text.trim()]] : [];
    }),
  );
}
