import type { Language } from '../language.js';
import { Exact } from '../results/exact.js';
import { type NumberStyle, numberText, shortText, symbolOf } from '../results/number-text.js';
import type { Scale } from './layers.js';

/** Round ticks around the values. A bar's length is its value, so bars always start at zero; a line may zoom in. */
export function valueScale(
  values: readonly number[],
  style: NumberStyle,
  language: Language,
  zoom: boolean = false,
): Scale {
  let low = values.reduce((least, value) => Math.min(least, value), Number.POSITIVE_INFINITY);
  let high = values.reduce((most, value) => Math.max(most, value), Number.NEGATIVE_INFINITY);
  if (!(zoom && low > high * 0.7 && high - low > high * 1e-6)) [low, high] = [Math.min(0, low), Math.max(0, high)];
  if (high - low < 1e-9) [low, high] = [0, 1];

  const rough = new Exact(high).minus(low).div(4.5);
  const power = new Exact(10).pow(rough.e);
  const round = [1, 2, 5].map((factor) => power.times(factor)).find((size) => size.gte(rough)) ?? power.times(10);
  const step = values.every(Number.isInteger) && style.format !== 'percent' ? Exact.max(1, round) : round;
  const first = new Exact(low).div(step).floor();
  const count = new Exact(high).div(step).ceil().minus(first).toNumber() + 1;
  const decimals = step.times(style.format === 'percent' ? 100 : 1).decimalPlaces();

  const ticks = Array.from({ length: count }, (_, i) => {
    const tick = first.plus(i).times(step);
    return { at: tick.toNumber(), lines: [shortText(tick, { ...bare(style), decimals }, language, 12)] };
  });
  return { domain: [ticks[0]?.at ?? 0, ticks.at(-1)?.at ?? 1], ticks };
}

/** A value beside its mark. */
export function valueLabel(value: Exact, style: NumberStyle, language: Language): string {
  const decimals = value.abs().gte(100) || value.isInteger() ? 0 : style.decimals;
  if (style.format === 'percent' || style.unit === '%') return numberText(value, bare(style));
  // Four digits take no more room than their abbreviation.
  return value.abs().lt(10_000)
    ? numberText(value, { ...bare(style), decimals })
    : shortText(value, bare(style), language);
}

/** A unit that is a word is said once, in the title. */
function bare({ format, unit, decimals }: NumberStyle): NumberStyle {
  return { format, decimals, unit: unit === '%' || symbolOf(unit) ? unit : undefined };
}
