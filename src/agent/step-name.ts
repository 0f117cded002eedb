import { z } from 'zod';

/** Checkpoints, audit records, spans and metrics all name steps by these. */
export const stepNameSchema = z.enum([
  'screen',
  'match',
  'generate',
  'look',
  'check',
  'review',
  'apply_intent',
  'approve',
  'check_values',
  'execute',
  'inspect',
  'present',
  'explain',
  'double_check',
  'validate_plan',
  'run_plan',
  'report',
  'check_parts',
  'run_parts',
]);

export type StepName = z.infer<typeof stepNameSchema>;
