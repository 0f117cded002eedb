import { columnIndexOf } from './merges.js';

const reference = '[A-Z]{1,3}\\d+';
const sumPattern = new RegExp(
  `^\\+?(?:(?:SUM\\(|SUBTOTAL\\((?:9|109),)${reference}(?:[:,]${reference})+\\)|${reference}(?:\\+${reference})+)$`,
);

/** Whether the formula only adds up other rows of its own column, as `SUM(B2:B9)` and `B4+B8` do in B10. */
export function sumsOwnColumn(formula: string, column: number, line: number): boolean {
  const plain = formula.replace(/[$\s]/g, '').toUpperCase();
  if (!sumPattern.test(plain)) return false;
  const references = plain.match(new RegExp(reference, 'g')) ?? [];
  return references.every((cell) => columnIndexOf(cell) === column && Number(cell.replace(/\D+/, '')) !== line);
}
