import type { TopLevelSpec } from 'vega-lite';
import type { ProblemDetail } from '../base/problems/definition.js';
import type { ResultCoverage } from '../results/result-shape.js';
import type { Result } from '../sql/result.js';
import type { Insight } from './built-in/insight.js';

/** A plan that has run, or is running: each step with what it gave, and the checked sentences written about them. */
export interface Analysis {
  readonly question: string;
  readonly steps: readonly AnalysisStepRun[];
  readonly findings: readonly CitedSentence[];
  readonly recommendations: readonly CitedSentence[];
  /** The id of the step whose table answers the question, if the writer named one. */
  readonly tableStep?: string;
}

export interface AnalysisStepRun {
  readonly id: string;
  /** Empty if the planner gave none. */
  readonly title: string;
  /** A later step is made from its result. */
  readonly isIntermediate?: boolean;
  readonly state: 'waiting' | 'running' | 'done' | 'failed';
  /** Every statement that it ran. */
  readonly sql: readonly string[];
  /** Set only for a Python step. */
  readonly code?: string;
  /** A query has one, and a Python step any number. */
  readonly tables: readonly { readonly name?: string; readonly result: Result; readonly coverage?: ResultCoverage }[];
  /** Set only for a built-in analysis, which has no `tables`. */
  readonly insight?: Insight;
  readonly charts?: readonly TopLevelSpec[];
  /** Why it failed, in English. */
  readonly error?: string;
  readonly detail?: ProblemDetail;
}

export interface CitedSentence {
  readonly text: string;
  /** The ids of the steps whose results support its numbers. */
  readonly steps: readonly string[];
  /** It also has a figure that the writer proposes, such as a goal. */
  readonly proposes?: boolean;
}
