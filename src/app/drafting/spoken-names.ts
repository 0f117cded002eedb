import { toChineseNames } from './chinese-words.js';
import { hasChineseCharacters, type SampledField, type SampledTable } from './profiling/sampled-table.js';

/** The Chinese words for a table's rows: its comment's, and then the usual ones for its name. */
export function chineseNouns({ noun, chineseName }: SampledTable): string[] {
  return [...new Set([chineseName ?? [], hasChineseCharacters(noun) ? noun : toChineseNames(noun)].flat())];
}

/** The same for a column. `words` may leave out a part of its name, such as a unit. */
export function chineseWords({ chineseName }: SampledField, words: string): string[] {
  return chineseName ? [chineseName] : [...toChineseNames(words)];
}
