import { Problem } from '../../src/base/problem.js';

/** Reads a download, and abandons it at the first chunk past `maxBytes`. */
export async function readAtMost(chunks: AsyncIterable<Uint8Array>, maxBytes: number): Promise<Buffer> {
  const read: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of chunks) {
    bytes += chunk.length;
    checkFileSize(bytes, maxBytes);
    read.push(chunk);
  }
  return Buffer.concat(read);
}

export function checkFileSize(bytes: number | undefined, maxBytes: number): void {
  if (bytes !== undefined && bytes > maxBytes) {
    throw new Problem('download_too_large', { bytes: maxBytes.toLocaleString('en') });
  }
}
