import {
  currencySymbol,
  formatCompactNumber,
  formatNumber,
  type NumberStyle,
} from '../../results/format/format-number.js';
import { ExactDecimal } from '../../text/exact-decimal.js';
import type { Language } from '../../text/language.js';
import type { ChartScale } from './layers.js';

/** Round ticks around the values. A bar's length is its value, so bars always start at zero; a line may zoom in. */
export function buildValueScale(
  values: readonly number[],
  style: NumberStyle,
  language: Language,
  zoom: boolean = false,
): ChartScale {
  let low = values.reduce((least, value) => Math.min(least, value), Number.POSITIVE_INFINITY);
  let high = values.reduce((most, value) => Math.max(most, value), Number.NEGATIVE_INFINITY);
  if (!(zoom && low > high * 0.7 && high - low > high * 1e-6)) [low, high] = [Math.min(0, low), Math.max(0, high)];
  if (high - low < 1e-9) [low, high] = [0, 1];

  const rough = new ExactDecimal(high).minus(low).div(4.5);
  const power = new ExactDecimal(10).pow(rough.e);
  const round = [1, 2, 5].map((factor) => power.times(factor)).find((size) => size.gte(rough)) ?? power.times(10);
  const step = values.every(Number.isInteger) && style.format !== 'percent' ? ExactDecimal.max(1, round) : round;
  const first = new ExactDecimal(low).div(step).floor();
  const count = new ExactDecimal(high).div(step).ceil().minus(first).toNumber() + 1;
  const decimals = step.times(style.format === 'percent' ? 100 : 1).decimalPlaces();

  const ticks = Array.from({ length: count }, (_, i) => {
    const tick = first.plus(i).times(step);
    return {
      at: tick.toNumber(),
      lines: [formatCompactNumber(tick, { ...withoutWordUnit(style), decimals }, language, 12)],
    };
  });
  return { domain: [ticks[0]?.at ?? 0, ticks.at(-1)?.at ?? 1], ticks };
}

/** A value beside its mark. */
export function formatMarkValue(value: ExactDecimal, style: NumberStyle, language: Language): string {
  const decimals = value.abs().gte(100) || value.isInteger() ? 0 : style.decimals;
  if (style.format === 'percent' || style.unit === '%') return formatNumber(value, withoutWordUnit(style));
  // Four digits take no more room than their abbreviation.
  return value.abs().lt(10_000)
    ? formatNumber(value, { ...withoutWordUnit(style), decimals })
    : formatCompactNumber(value, withoutWordUnit(style), language);
}

/** A unit that is a word is shown only once, in the title. */
function withoutWordUnit({ format, unit, decimals }: NumberStyle): NumberStyle {
  return { format, decimals, unit: unit === '%' || currencySymbol(unit) ? unit : undefined };
}
