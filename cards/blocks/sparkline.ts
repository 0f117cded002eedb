import { mean } from '../../src/base/distribution.js';

const levels = [...'▁▂▃▄▅▆▇'];
/** More would wrap on a phone. */
const maxBars = 16;

/** A trend as text, which needs no image upload. A long series is averaged into fewer bars. Null is a gap. */
export function sparkline(values: readonly (number | null)[]): string | undefined {
  const size = Math.ceil(values.length / maxBars);
  const bars: (number | undefined)[] = [];
  for (let end = values.length; end > 0; end -= size) {
    const known = values.slice(Math.max(0, end - size), end).filter((value) => value !== null);
    bars.unshift(known.length > 0 ? mean(known) : undefined);
  }
  const known = bars.filter((bar) => bar !== undefined);
  if (known.length < 3) return undefined;
  const [low, high] = [Math.min(...known), Math.max(...known)];
  const height = (bar: number): number => (high > low ? (bar - low) / (high - low) : bar === 0 ? 0 : 0.5);
  return bars.map((bar) => (bar === undefined ? '·' : levels[Math.round(height(bar) * (levels.length - 1))])).join('');
}
