import type { GraphStep } from './step-context.js';
import type { StepName } from './step-name.js';
import { applyIntent } from './steps/apply-intent.js';
import { checkGeneratedQuery } from './steps/check-generated-query.js';
import { doubleCheck } from './steps/double-check.js';
import { executeQuery } from './steps/execute-query.js';
import { explainAnswer } from './steps/explain-answer.js';
import { generateQuery } from './steps/generate-query.js';
import { matchWithoutModel } from './steps/match-without-model.js';
import { presentAnswer } from './steps/present-answer.js';
import { requireApproval } from './steps/require-approval.js';
import { reviewQuery } from './steps/review-query.js';
import { runAnalysisPlan } from './steps/run-analysis-plan.js';
import { screenQuestion } from './steps/screen-question.js';
import { validatePlan } from './steps/validate-plan.js';
import { writeAnalysisReport } from './steps/write-analysis-report.js';

export interface GraphNode {
  readonly run: GraphStep<string>;
  readonly edges: Readonly<Record<string, StepName | 'end'>>;
}

/**
 * The steps that a question goes through. A step that ends the turn leaves an outcome in the state. If a step throws a
 * `Problem` about something that the model wrote, the graph returns to `think` (`generateQuery`) with the exact error,
 * until the repair limit is reached.
 */
export const graph: Readonly<Record<StepName, GraphNode>> = {
  screen: node(screenQuestion, { question: 'match', reply: 'think', query: 'check', plan: 'vet', done: 'end' }),
  match: node(matchWithoutModel, { query: 'check', plan: 'vet', unknown: 'think', done: 'end' }),
  think: node(generateQuery, { query: 'check', plan: 'vet', again: 'think', done: 'end' }),
  approve: node(requireApproval, { query: 'execute', plan: 'analyse', wait: 'end' }),

  // One query
  check: node(checkGeneratedQuery, { sound: 'errand', doubt: 'review', fault: 'think' }),
  review: node(reviewQuery, { sound: 'errand', fault: 'think' }),
  errand: node(applyIntent, { run: 'approve', done: 'end' }),
  execute: node(executeQuery, { rows: 'present' }),
  present: node(presentAnswer, { explain: 'explain', compare: 'compare', done: 'end' }),
  explain: node(explainAnswer, { done: 'end' }),
  compare: node(doubleCheck, { rewrite: 'think', done: 'end' }),

  // A plan
  vet: node(validatePlan, { sound: 'approve', fault: 'think' }),
  analyse: node(runAnalysisPlan, { ran: 'report', mended: 'approve', again: 'analyse', done: 'end' }),
  report: node(writeAnalysisReport, { further: 'approve', again: 'report', done: 'end' }),
};

function node<Edge extends string>(run: GraphStep<Edge>, edges: Record<NoInfer<Edge>, StepName | 'end'>): GraphNode {
  return { run, edges };
}
