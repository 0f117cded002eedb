import iconv from 'iconv-lite';
import { chardet } from 'jschardet';

/** What editors and spreadsheets save text in. Rarer encodings would win on short files that are in none of them. */
const encodings = `ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 gb18030 big5hkscs cp932 cp949
  cp1251 cp1252`.split(/\s+/);

/** A person's file as text, with `\n` for every line end. Undefined if it holds no text. */
export function decodeText(bytes: Uint8Array): { text: string; encoding: string } | undefined {
  // The detector weighs only the first 256 KB that it is given, which in a long export may all be ASCII.
  const from = Math.max(0, bytes.findIndex((byte) => byte > 127) - 1024) & ~3;
  const { encoding } = chardet.detect(bytes.subarray(from), {
    maxBytes: Math.max(1, bytes.length),
    includeEncodings: encodings,
    compatNames: false,
  });
  if (!encoding) return undefined;
  // iconv-lite has one name for UTF-8, and drops a byte order mark by itself.
  return { text: iconv.decode(bytes, encoding.replace('-sig', '')).replace(/\r\n?/g, '\n'), encoding };
}
