import type { GraphStep } from './step-context.js';
import type { StepName } from './step-name.js';
import { applyIntent } from './steps/apply-intent.js';
import { checkGeneratedQuery } from './steps/check-generated-query.js';
import { checkParts } from './steps/check-parts.js';
import { checkStoredValues } from './steps/check-stored-values.js';
import { doubleCheck } from './steps/double-check.js';
import { executeQuery } from './steps/execute-query.js';
import { explainAnswer } from './steps/explain-answer.js';
import { generateQuery } from './steps/generate-query.js';
import { inspectResult } from './steps/inspect-result.js';
import { lookAtData } from './steps/look-at-data.js';
import { matchWithoutModel } from './steps/match-without-model.js';
import { presentAnswer } from './steps/present-answer.js';
import { requireApproval } from './steps/require-approval.js';
import { reviewQuery } from './steps/review-query.js';
import { runAnalysisPlan } from './steps/run-analysis-plan.js';
import { runParts } from './steps/run-parts.js';
import { screenQuestion } from './steps/screen-question.js';
import { validatePlan } from './steps/validate-plan.js';
import { writeAnalysisReport } from './steps/write-analysis-report.js';

export interface GraphNode {
  readonly run: GraphStep<string>;
  readonly edges: Readonly<Record<string, StepName | 'end'>>;
}

/**
 * The steps that a question goes through. A step that ends the turn returns its outcome. If a step throws a
 * `Problem` about something that the model wrote, the graph returns to `generate` with the exact error,
 * until the repair limit is reached.
 */
export const graph: Readonly<Record<StepName, GraphNode>> = {
  screen: node(screenQuestion, {
    question: 'match',
    reply: 'generate',
    query: 'check',
    plan: 'validate_plan',
    parts: 'check_parts',
    done: 'end',
  }),
  match: node(matchWithoutModel, {
    query: 'check',
    plan: 'validate_plan',
    parts: 'check_parts',
    unknown: 'generate',
    done: 'end',
  }),
  generate: node(generateQuery, {
    query: 'check',
    plan: 'validate_plan',
    parts: 'check_parts',
    look: 'look',
    again: 'generate',
    done: 'end',
  }),
  look: node(lookAtData, { seen: 'generate', wait: 'end' }),
  approve: node(requireApproval, {
    query: 'execute',
    plan: 'run_plan',
    parts: 'run_parts',
    unchecked: 'check_values',
    wait: 'end',
  }),
  check_values: node(checkStoredValues, {
    query: 'execute',
    plan: 'run_plan',
    changed: 'approve',
    invalid: 'generate',
  }),

  // One query
  check: node(checkGeneratedQuery, { valid: 'apply_intent', uncertain: 'review', invalid: 'generate' }),
  review: node(reviewQuery, { valid: 'apply_intent', invalid: 'generate' }),
  apply_intent: node(applyIntent, { run: 'approve', done: 'end' }),
  execute: node(executeQuery, { rows: 'inspect' }),
  inspect: node(inspectResult, { keep: 'present', query: 'check', look: 'look' }),
  present: node(presentAnswer, { explain: 'explain', double_check: 'double_check', done: 'end' }),
  explain: node(explainAnswer, { done: 'end' }),
  double_check: node(doubleCheck, { rewrite: 'generate', done: 'end' }),

  // A plan
  validate_plan: node(validatePlan, { valid: 'approve', invalid: 'generate' }),
  run_plan: node(runAnalysisPlan, { ran: 'report', repaired: 'approve', again: 'run_plan', done: 'end' }),
  report: node(writeAnalysisReport, { extended: 'approve', again: 'report', done: 'end' }),

  // A card of several parts
  check_parts: node(checkParts, { valid: 'approve', invalid: 'generate' }),
  run_parts: node(runParts, { done: 'end' }),
};

function node<Edge extends string>(run: GraphStep<Edge>, edges: Record<NoInfer<Edge>, StepName | 'end'>): GraphNode {
  return { run, edges };
}
