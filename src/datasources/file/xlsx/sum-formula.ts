import { columnIndexOf } from './merges.js';

const reference = '[A-Z]{1,3}\\d+';
const sumPattern = new RegExp(
  `^\\+?(?:(?:SUM\\(|SUBTOTAL\\((?:9|109),)${reference}(?:[:,]${reference})+\\)|${reference}(?:\\+${reference})+)$`,
);

/**
 * What a formula does with other rows of its own column, if it reads nothing else. In B10, `SUM(B2:B9)` and `B4+B8` are
 * `sums`, and `B4-B8` and `B9*0.2` are `derived`.
 */
export function classifyFormula(formula: string, column: number, line: number): 'sums' | 'derived' | undefined {
  const plain = formula.replace(/[$\s]/g, '').toUpperCase();
  const references = plain.includes('!') ? [] : (plain.match(new RegExp(`\\b${reference}\\b(?!\\()`, 'g')) ?? []);
  const isAboveOrBelow = (cell: string): boolean =>
    columnIndexOf(cell) === column && Number(cell.replace(/\D+/, '')) !== line;
  if (references.length === 0 || !references.every(isAboveOrBelow)) return undefined;
  return sumPattern.test(plain) ? 'sums' : 'derived';
}
