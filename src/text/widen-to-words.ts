const segmenter = new Intl.Segmenter('zh', { granularity: 'word' });

interface TextRange {
  readonly from: number;
  readonly to: number;
}

/** A part of a text, with the rest of any word that it cuts: 年龄 for the 龄 of 会员的年龄. */
export function widenToWords(text: string, { from, to }: TextRange): TextRange {
  const segments = segmenter.segment(text);
  const last = segments.containing(to - 1);
  return { from: segments.containing(from)?.index ?? from, to: last ? last.index + last.segment.length : to };
}
