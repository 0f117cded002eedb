import type { Finding } from '../results/checks/finding.js';
import type { Context } from './context.js';

/** Whether a model may be told a column's stored values. A list would give away the groups that `minGroupSize` withholds. */
export function mayListValues({ agent: { config } }: Context): boolean {
  return config.valuesToModel && !config.minGroupSize;
}

/** The findings as the asker may read them: a near value could be that of a group which `minGroupSize` withholds. */
export function forAsker(findings: readonly Finding[], { agent: { config } }: Context): Finding[] {
  return findings.map((each) => (config.minGroupSize && 'near' in each ? { ...each, near: undefined } : each));
}
