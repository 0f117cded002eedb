import { noStoredValues } from '../../catalog/samples/sample-probes.js';
import type { ValueSource } from '../../catalog/value-lookup.js';
import type { CheckFinding } from '../../checks/check-finding.js';
import type { GuardedSql } from '../../guard/guarded-sql.js';
import type { Agent } from '../agent.js';
import { findApprovalReasons } from '../approval-rules.js';
import type { StepContext } from '../step-context.js';

export const noValues: ValueSource = {
  ofColumn: async () => noStoredValues,
  ofDimension: async () => noStoredValues,
  findSpellings: async () => undefined,
  findContaining: async () => noStoredValues,
};

/** Whether nothing may be read for these statements, or for any if none is given, until someone has approved. */
export function approvalHoldsBack({ config: { approval } }: Agent, statements: readonly GuardedSql[] = []): boolean {
  return findApprovalReasons(approval, { statements, analysis: false }).length > 0;
}

/** Whether a model may be told a column's stored values. A list would give away the groups that `minGroupSize` withholds. */
export function mayShowValuesToModel({ agent: { config } }: Pick<StepContext, 'agent'>): boolean {
  return config.valuesToModel && !config.minGroupSize;
}

/** Whether values may also be read for a prompt, which is before any approval. */
export function mayReadValuesForModel(context: Pick<StepContext, 'agent'>): boolean {
  return mayShowValuesToModel(context) && !approvalHoldsBack(context.agent);
}

/** Removes suggested similar values, because one could name a group that `minGroupSize` hides. */
export function redactFindings(findings: readonly CheckFinding[], { agent: { config } }: StepContext): CheckFinding[] {
  return findings.map((each) => (config.minGroupSize && 'near' in each ? { ...each, near: undefined } : each));
}
