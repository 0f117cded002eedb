import type { CheckFinding } from '../../checks/check-finding.js';
import type { StepContext } from '../step-context.js';

/** Whether a model may be told a column's stored values. A list would give away the groups that `minGroupSize` withholds. */
export function mayShowValuesToModel({ agent: { config } }: StepContext): boolean {
  return config.valuesToModel && !config.minGroupSize;
}

/** Removes suggested similar values, because one could name a group that `minGroupSize` hides. */
export function redactFindings(findings: readonly CheckFinding[], { agent: { config } }: StepContext): CheckFinding[] {
  return findings.map((each) => (config.minGroupSize && 'near' in each ? { ...each, near: undefined } : each));
}
