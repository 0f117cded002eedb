export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

/** Of nothing, 0. */
export function mean(values: readonly number[]): number {
  return sum(values) / (values.length || 1);
}

/** Of nothing, 0. */
export function quantile(values: readonly number[], share: number): number {
  const sorted = Float64Array.from(values).sort();
  const at = (sorted.length - 1) * share;
  const [below = 0, above = 0] = [sorted[Math.floor(at)], sorted[Math.ceil(at)]];
  return below + (above - below) * (at % 1);
}

export function median(values: readonly number[]): number {
  return quantile(values, 0.5);
}

/**
 * The two-sided critical value of Student's t at significance level `alpha`. Accurate to a few percent from 3 degrees
 * of freedom.
 */
export function criticalT(alpha: number, degreesOfFreedom: number): number {
  // Hastings's approximation of the normal quantile, then Wallace's link between t and the normal.
  const root = Math.sqrt(-2 * Math.log(alpha / 2));
  const z =
    root -
    (2.515517 + 0.802853 * root + 0.010328 * root ** 2) /
      (1 + 1.432788 * root + 0.189269 * root ** 2 + 0.001308 * root ** 3);
  return Math.sqrt(degreesOfFreedom * Math.expm1(z ** 2 / (degreesOfFreedom - 0.5)));
}
