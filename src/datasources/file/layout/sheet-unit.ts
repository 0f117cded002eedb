import { Decimal } from 'decimal.js';
import { columnNameSuggests } from '../../../text/column-name-hints.js';
import { parseNumberCell } from '../cells/numbers.js';
import type { RawCell } from '../table/row.js';
import { isCountName } from './measure-names.js';
import type { TableBody } from './table-body.js';

/** A unit that is stated once for a whole table, such as 单位：万元 or "USD in thousands". */
export interface SheetUnit {
  readonly text: string;
  /** The power of ten that it stands for. */
  readonly exponent: number;
  readonly currency?: string;
}

const exponents: Readonly<Record<string, number>> = {
  十: 1,
  百: 2,
  千: 3,
  万: 4,
  亿: 8,
  t: 3,
  k: 3,
  '0': 3,
  m: 6,
  b: 9,
};
const chinesePattern =
  /(?:(?:单位\s*[:：为]?|以(?=.{2,6}[计列为表]))\s*(?:人民币)?|[(（](?:人民币)?)\s*([十百千]?[万亿]?)(元|美元|欧元|港元|(?<=[万亿])(?=[)）]|$))/;
const currency = '[$€£¥]|\\b(?:USD|EUR|GBP|CNY|RMB|JPY)';
const englishPattern = new RegExp(
  `(?:\\bin |\\bunits? ?: ?|\\(|(?=${currency}))(?:${currency})? ?(?:in )?['’]?(thousands?|millions?|billions?|000s?|(?<=${currency} ?)(?:k|m|mn|bn))\\b(?! ?\\d)`,
  'i',
);

export function findSheetUnit(texts: readonly string[]): SheetUnit | undefined {
  for (const text of texts) {
    const [, scale = '', money] = chinesePattern.exec(text) ?? [];
    if (money !== undefined) {
      const exponent = [...scale].reduce((sum, character) => sum + (exponents[character] ?? 0), 0);
      return { text: scale + money, exponent, currency: money === '元' ? '¥' : money || undefined };
    }
    const [, word] = englishPattern.exec(text) ?? [];
    if (word)
      return {
        text: word,
        exponent: exponents[word.charAt(0).toLowerCase()] ?? 0,
        currency: new RegExp(currency).exec(text)?.[0],
      };
  }
  return undefined;
}

/** The measures that state no unit of their own, and are no counts, prices or rates. */
export function findColumnsInUnit({ names, measures }: TableBody): number[] {
  return measures
    .filter(({ index, isSummable }) => {
      const name = names[index] ?? '';
      const isBalance = columnNameSuggests(name, 'quantity') && /累计|cumulative/i.test(name);
      return (isSummable || isBalance) && !/[(（]/.test(name) && !isCountName(name);
    })
    .map(({ index }) => index);
}

/** Writes the amount in full, so that "over 1.5 million" compares with it. A cell such as 1.2万 is already in full. */
export function applySheetUnit(cell: RawCell, unit: SheetUnit, mark: 'point' | 'comma'): RawCell {
  const number = parseNumberCell(cell);
  const digits = number?.[mark];
  if (digits === undefined || (typeof cell === 'string' && /[万亿元]/.test(cell))) return cell;
  return { digits: new Decimal(`${digits}e${unit.exponent}`).toFixed(), unit: number?.unit ?? unit.currency };
}

/** Whether it is a currency's code or name, alone or after a caption: `EUR`, `Currency: Euro`, `币种：美元`. */
export function isCurrencyName(text: string): boolean {
  const name = text.replace(/^.*[:：]\s*/, '');
  const languages = ['en', 'zh'].map((language) => new Intl.DisplayNames(language, { type: 'currency' }));
  return (
    name === 'RMB' ||
    Intl.supportedValuesOf('currency').some(
      (code) => code === name || languages.some((names) => names.of(code) === name),
    )
  );
}
