import { Parser } from 'saxen';
import yauzl from 'yauzl';
import { throwProblem } from '../../../base/problem.js';
import type { AddFileUsage } from '../limits.js';

/** Streams one part of a workbook as text chunks. A missing part yields no chunks. */
export type XlsxArchive = (part: string) => AsyncIterable<string>;

export type XmlAttributes = Readonly<Record<string, string | undefined>>;

/** Names come without their namespace's prefix. */
interface XmlVisitor {
  open(name: string, attributes: () => XmlAttributes): void;
  text?(text: string): void;
  close?(name: string): void;
}

/**
 * A cell holds at most 32,767 characters. The limit is needed because the parser rereads an unfinished token with each
 * chunk.
 */
const maxXmlTokenLength = 2 ** 21;

export function rejectDamagedWorkbook(): never {
  return throwProblem('workbook_damaged');
}

/**
 * Checks the limits against the sizes that the archive declares. yauzl throws if a part unpacks to more than its
 * declared size.
 */
export async function openXlsxArchive(bytes: Uint8Array, addUsage: AddFileUsage): Promise<XlsxArchive> {
  const entries = new Map<string, yauzl.Entry>();
  const zip = await yauzl
    .fromBufferPromise(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length))
    .catch(rejectDamagedWorkbook);
  try {
    for await (const entry of zip.eachEntry()) entries.set(entry.fileName.toLowerCase(), entry);
  } catch {
    rejectDamagedWorkbook();
  }
  for (const { uncompressedSize } of entries.values()) addUsage('unpackedBytes', uncompressedSize);
  return async function* (part) {
    const entry = entries.get(part.toLowerCase());
    try {
      if (entry) yield* (await zip.openReadStreamPromise(entry)).setEncoding('utf8');
    } catch {
      rejectDamagedWorkbook();
    }
  };
}

export async function readXml(chunks: AsyncIterable<string>, visitor: XmlVisitor): Promise<void> {
  const parser = new Parser();
  let unfinished = 0;
  parser.on('error', rejectDamagedWorkbook);
  parser.on('openTag', (name, attributes, decode) => {
    unfinished = 0;
    visitor.open(localName(name), () => {
      const found = attributes();
      for (const key in found) found[localName(key)] = decode(decodeAstralReferences(found[key] ?? ''));
      return found;
    });
  });
  parser.on('text', (text, decode) => visitor.text?.(decode(decodeAstralReferences(text))));
  parser.on('cdata', (text) => visitor.text?.(text));
  parser.on('closeTag', (name) => visitor.close?.(localName(name)));
  let isEmpty = true;
  for await (const chunk of chunks) {
    unfinished += chunk.length;
    if (unfinished > maxXmlTokenLength) rejectDamagedWorkbook();
    parser.write(isEmpty ? chunk.trimStart() : chunk);
    isEmpty = false;
  }
  if (!isEmpty) parser.end();
}

/** The attributes of each element of one name. */
export async function readXmlElements(chunks: AsyncIterable<string>, wanted: string): Promise<XmlAttributes[]> {
  const found: XmlAttributes[] = [];
  await readXml(chunks, { open: (name, attributes) => void (name === wanted && found.push(attributes())) });
  return found;
}

/** The parser would cut a reference to an emoji or a rare Chinese character down to 16 bits. */
function decodeAstralReferences(text: string): string {
  if (!text.includes('&#')) return text;
  return text.replace(/&#(\d{5,6}|x[\da-f]{5});/gi, (_, code: string) => String.fromCodePoint(Number(`0${code}`)));
}

function localName(name: string): string {
  return name.slice(name.indexOf(':') + 1);
}
