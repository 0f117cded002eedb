import type { Formula } from '../metrics/formula.js';
import { plainNumber, type TermStyle } from './written-terms.js';

/**
 * What a formula's value is, from what its operands are. A constant only changes the scale, so `sum(fen)` and
 * `sum(fen) / 100` both come out in yuan.
 */
export function formulaStyle(
  formula: Formula,
  styleOf: (name: string) => TermStyle | undefined,
): TermStyle | undefined {
  if (formula.kind === 'metric') return styleOf(formula.name);
  if (formula.kind === 'number') return { ...plainNumber, scale: 1 / Number(formula.text) };
  const [left, right] = [formulaStyle(formula.left, styleOf), formulaStyle(formula.right, styleOf)];
  if (!left || !right) return undefined;
  const isPlain = ({ format, unit }: TermStyle): boolean => format === 'number' && !unit;
  const isAlike = left.format === right.format && left.unit === right.unit;
  if (formula.kind === '+' || formula.kind === '-') {
    if (formula.left.kind === 'number' || formula.right.kind === 'number')
      return formula.left.kind === 'number' ? right : left;
    return isAlike && left.scale === right.scale ? left : undefined;
  }
  const scale = Number((formula.kind === '*' ? left.scale * right.scale : left.scale / right.scale).toPrecision(12));
  if (formula.kind === '/' && isAlike && !isPlain(left)) return { format: 'percent', scale };
  const isRate = (style: TermStyle): boolean => isPlain(style) || style.format === 'percent';
  if (formula.kind === '*' && isRate(left) && !isPlain(right)) return { ...right, scale };
  return { ...(isRate(right) || left.format === 'currency' ? left : plainNumber), scale };
}
