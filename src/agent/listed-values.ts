import type { Context } from './context.js';

/** Whether a model may be told a column's stored values. A list would give away the groups that `minGroupSize` withholds. */
export function mayListValues({ agent: { config } }: Context): boolean {
  return config.valuesToModel && !config.minGroupSize;
}
