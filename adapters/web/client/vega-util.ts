/** The interpreter imports these from `vega-util`, which Vega's bundle already holds. The page's import map points here. */
export const { ascending, isString, DisallowedObjectProperties } = (
  window as unknown as { vega: Record<string, unknown> }
).vega;
