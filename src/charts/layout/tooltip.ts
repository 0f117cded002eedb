import { formatNumber, type NumberStyle } from '../../results/format/format-number.js';
import type { ExactDecimal } from '../../text/exact-decimal.js';
import type { AxisSlot } from './plot-data.js';

/** The `tip` of a mark's data: the lines that the web page shows at the pointer. An image has no use for it. */
export function tooltipText(
  { label, incomplete }: Pick<AxisSlot, 'label' | 'incomplete'>,
  ...values: readonly (readonly [name: string, value: ExactDecimal, style: NumberStyle])[]
): string {
  const figures = values.map(([name, value, style]) => `${name}: ${formatNumber(value, style)}`);
  return [incomplete ? `${label} (${incomplete})` : label, ...figures].filter(Boolean).join('\n');
}
