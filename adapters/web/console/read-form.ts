import type { IncomingMessage } from 'node:http';
import type { FastifyRequest } from 'fastify';
import type { Values } from '../../../src/admin/setting-form.js';
import { largestFile } from '../../../src/knowledge/read/document.js';
import type { Call } from './page.js';

export interface Posted extends Pick<Call, 'values' | 'upload'> {
  /** The limit that it went past, in words. Nothing of such a form is kept. */
  readonly over?: string;
}

const largestForm = 4 * 2 ** 20;
/** What a browser wraps around a file. */
const wrapping = 4096;

/** Reads a posted form of either encoding. */
export async function readForm({ headers }: FastifyRequest, body: IncomingMessage): Promise<Posted> {
  const type = headers['content-type'] ?? '';
  const limit = type.startsWith('multipart/') ? largestFile : largestForm;
  const chunks: Buffer[] = [];
  let size = 0;
  // The rest is read and dropped, since a browser shows no reply that comes before it has finished sending.
  for await (const chunk of body) {
    size += chunk.length;
    if (size <= limit + wrapping) chunks.push(chunk);
  }
  if (size > limit + wrapping) return { values: {}, over: `${limit / 2 ** 20} MB` };

  const form = await new Response(Buffer.concat(chunks), { headers: { 'content-type': type } })
    .formData()
    .catch((error: Error) => Promise.reject(Object.assign(error, { statusCode: 400 })));
  const file = form.get('file');
  const upload =
    file instanceof File && file.name ? { name: file.name, bytes: Buffer.from(await file.arrayBuffer()) } : undefined;
  return { values: valuesIn(form), upload };
}

/** Text of several lines keeps its start, so that its indentation and line numbers stay as typed. */
export function valuesIn(entries: Iterable<readonly [string, unknown]>): Values {
  return Object.fromEntries(
    [...entries].flatMap(([key, value]) => {
      const text = typeof value === 'string' ? value.replaceAll('\r\n', '\n').trimEnd() : '';
      return text ? [[key, text.includes('\n') ? text : text.trim()]] : [];
    }),
  );
}
