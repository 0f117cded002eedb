import { toChineseNames } from './chinese-words.js';
import { targetPattern } from './profiling/measure-kind.js';
import { hasChineseCharacters, type SampledField, type SampledTable } from './profiling/sampled-table.js';

/** The Chinese words for a table's rows: its comment's, and then the usual ones for its name. */
export function chineseNouns({ noun, chineseName }: SampledTable): string[] {
  return [...new Set([chineseName ?? [], hasChineseCharacters(noun) ? noun : toChineseNames(noun)].flat())];
}

/** The same for a column. `words` may leave out a part of its name, such as a unit. */
export function chineseWords({ chineseName }: SampledField, words: string): string[] {
  return chineseName ? [chineseName] : [...toChineseNames(words)];
}

/** What a table's amounts are about, without how they are kept: people ask for 投放, and not for 投放日报. */
export function subjectOf(table: SampledTable): SampledTable {
  const noun = targetPattern.test(table.noun) ? table.noun.replace(/^plan /, '') : table.noun;
  return {
    ...table,
    noun: noun.replace(/ (day|daily|month|monthly|snap(shot)?)$|^(daily|monthly) /, ''),
    // 收款流水 are the payments, but 库存流水 are only changes to the stock.
    chineseName: table.chineseName?.replace(/(?<=..)[日周月]报$|(?<=.[款费])(流水|记录)$/, ''),
  };
}
