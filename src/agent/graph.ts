import type { Step } from './context.js';
import { analyse } from './steps/analyse.js';
import { approve } from './steps/approve.js';
import { check } from './steps/check.js';
import { compare } from './steps/compare.js';
import { errand } from './steps/errand.js';
import { execute } from './steps/execute.js';
import { explain } from './steps/explain.js';
import { match } from './steps/match.js';
import { present } from './steps/present.js';
import { report } from './steps/report.js';
import { review } from './steps/review.js';
import { screen } from './steps/screen.js';
import { think } from './steps/think.js';
import { vet } from './steps/vet.js';

export type StepName =
  | 'screen'
  | 'match'
  | 'think'
  | 'check'
  | 'review'
  | 'approve'
  | 'execute'
  | 'present'
  | 'explain'
  | 'compare'
  | 'errand'
  | 'vet'
  | 'analyse'
  | 'report';

export interface Node {
  readonly run: Step<string>;
  readonly edges: Readonly<Record<string, StepName | 'end'>>;
}

/**
 * The way of a question. A step that ends the turn leaves an outcome in the state. A step that throws a `Problem`
 * about something the model wrote goes back to `think` with the exact error, while repairs remain.
 */
export const graph: Readonly<Record<StepName, Node>> = {
  screen: node(screen, { question: 'match', reply: 'think', query: 'check', plan: 'vet', done: 'end' }),
  match: node(match, { query: 'check', plan: 'vet', unknown: 'think', done: 'end' }),
  think: node(think, { query: 'check', plan: 'vet', again: 'think', done: 'end' }),
  approve: node(approve, { query: 'execute', plan: 'analyse', wait: 'end' }),

  // One query
  check: node(check, { sound: 'errand', doubt: 'review', fault: 'think' }),
  review: node(review, { sound: 'errand', fault: 'think' }),
  errand: node(errand, { run: 'approve', done: 'end' }),
  execute: node(execute, { rows: 'present' }),
  present: node(present, { explain: 'explain', compare: 'compare', done: 'end' }),
  explain: node(explain, { done: 'end' }),
  compare: node(compare, { rewrite: 'think', done: 'end' }),

  // A plan
  vet: node(vet, { sound: 'approve', fault: 'think' }),
  analyse: node(analyse, { ran: 'report', mended: 'approve', again: 'analyse', done: 'end' }),
  report: node(report, { further: 'approve', again: 'report', done: 'end' }),
};

function node<Edge extends string>(run: Step<Edge>, edges: Record<NoInfer<Edge>, StepName | 'end'>): Node {
  return { run, edges };
}
