import { Parser } from 'saxen';
import yauzl from 'yauzl';
import { refuse, type Spend } from '../limits.js';

/** The parts of a workbook, as text in pieces. A part that is not there has none. */
export type Archive = (part: string) => AsyncIterable<string>;

export type Attributes = Readonly<Record<string, string | undefined>>;

/** Names come without their namespace's prefix. */
interface XmlVisitor {
  open(name: string, attributes: () => Attributes): void;
  text?(text: string): void;
  close?(name: string): void;
}

/** No cell may hold more than 32,767 characters, and the parser reads an unfinished one again with each piece. */
const longestToken = 2 ** 21;

export function damaged(): never {
  return refuse('It is damaged, or not a real XLSX workbook. Save it again as XLSX.');
}

/** Refuses on the sizes that the archive declares. yauzl fails a part that then unpacks to more. */
export async function openArchive(bytes: Uint8Array, spend: Spend): Promise<Archive> {
  const entries = new Map<string, yauzl.Entry>();
  const zip = await yauzl.fromBufferPromise(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length)).catch(damaged);
  try {
    for await (const entry of zip.eachEntry()) entries.set(entry.fileName.toLowerCase(), entry);
  } catch {
    damaged();
  }
  for (const { uncompressedSize } of entries.values()) spend('unpackedBytes', uncompressedSize);
  return async function* (part) {
    const entry = entries.get(part.toLowerCase());
    try {
      if (entry) yield* (await zip.openReadStreamPromise(entry)).setEncoding('utf8');
    } catch {
      damaged();
    }
  };
}

export async function readXml(pieces: AsyncIterable<string>, visitor: XmlVisitor): Promise<void> {
  const parser = new Parser();
  let unfinished = 0;
  parser.on('error', damaged);
  parser.on('openTag', (name, attributes, decode) => {
    unfinished = 0;
    visitor.open(local(name), () => {
      const found = attributes();
      for (const key in found) found[local(key)] = decode(withAstral(found[key] ?? ''));
      return found;
    });
  });
  parser.on('text', (text, decode) => visitor.text?.(decode(withAstral(text))));
  parser.on('cdata', (text) => visitor.text?.(text));
  parser.on('closeTag', (name) => visitor.close?.(local(name)));
  let isEmpty = true;
  for await (const piece of pieces) {
    unfinished += piece.length;
    if (unfinished > longestToken) damaged();
    parser.write(isEmpty ? piece.trimStart() : piece);
    isEmpty = false;
  }
  if (!isEmpty) parser.end();
}

/** The attributes of each element of one name. */
export async function elementsIn(pieces: AsyncIterable<string>, wanted: string): Promise<Attributes[]> {
  const found: Attributes[] = [];
  await readXml(pieces, { open: (name, attributes) => void (name === wanted && found.push(attributes())) });
  return found;
}

/** The parser would cut a reference to an emoji or a rare Chinese character down to 16 bits. */
function withAstral(text: string): string {
  if (!text.includes('&#')) return text;
  return text.replace(/&#(\d{5,6}|x[\da-f]{5});/gi, (_, code: string) => String.fromCodePoint(Number(`0${code}`)));
}

function local(name: string): string {
  return name.slice(name.indexOf(':') + 1);
}
