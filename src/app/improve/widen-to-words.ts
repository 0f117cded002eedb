import { findChineseWord } from '../../matcher/questions/tokens/dictionary.js';

const segmenter = new Intl.Segmenter('zh', { granularity: 'word' });
/** A character that the corpus has on its own this often is a word beside any other: 是, 有, 月. */
const freeFrequency = 20_000;

interface TextRange {
  readonly from: number;
  readonly to: number;
}

/** A part of a text, with the rest of any word that it cuts: 年龄 for the 龄 of 会员的年龄. */
export function widenToWords(text: string, { from, to }: TextRange): TextRange {
  const words: TextRange[] = [];
  let followsPart = false;
  for (const { segment, index } of segmenter.segment(text)) {
    const isPart = isPartOfWord(segment);
    const start = isPart && followsPart ? words.pop()?.from : undefined;
    words.push({ from: start ?? index, to: index + segment.length });
    followsPart = isPart;
  }
  const wordAt = (at: number): TextRange | undefined => words.find((word) => at < word.to);
  return { from: wordAt(from)?.from ?? from, to: wordAt(to - 1)?.to ?? to };
}

/** A word that the segmenter does not know, such as 营收, comes in single characters: nouns, verbs and adjectives. */
function isPartOfWord(segment: string): boolean {
  if (!/^\p{Script=Han}$/u.test(segment)) return false;
  const entry = findChineseWord(segment);
  return !entry || (/^[nvaz]/.test(entry.tag) && entry.frequency < freeFrequency);
}
