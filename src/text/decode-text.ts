import iconv from 'iconv-lite';
import { chardet } from 'jschardet';

/**
 * The encodings that editors and spreadsheets commonly use. With rarer ones in the list, the detector would wrongly
 * pick them for short files.
 */
const candidateEncodings = `ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 gb18030 big5hkscs cp932 cp949
  cp1251 cp1252`.split(/\s+/);

/** Decodes a user's file and converts every line ending to `\n`. Returns undefined if the file is not text. */
export function decodeText(bytes: Uint8Array): { text: string; encoding: string } | undefined {
  // The detector reads only the first 256 KB, which in a long export may all be ASCII. Start shortly before the first
  // non-ASCII byte.
  const sampleStart = Math.max(0, bytes.findIndex((byte) => byte > 127) - 1024) & ~3;
  const { encoding } = chardet.detect(bytes.subarray(sampleStart), {
    maxBytes: Math.max(1, bytes.length),
    includeEncodings: candidateEncodings,
    compatNames: false,
  });
  if (!encoding) return undefined;
  // iconv-lite does not know the name `utf-8-sig`, and removes a byte order mark itself.
  return { text: iconv.decode(bytes, encoding.replace('-sig', '')).replace(/\r\n?/g, '\n'), encoding };
}
