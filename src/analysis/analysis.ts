import type { TopLevelSpec } from 'vega-lite';
import type { Result } from '../results/result.js';
import type { Coverage } from '../results/shape.js';
import type { Insight } from './built-in/insight.js';

/** A plan that has run, or is running: each step with what it gave, and the checked sentences written about them. */
export interface Analysis {
  readonly question: string;
  readonly steps: readonly StepRun[];
  readonly findings: readonly Sentence[];
  readonly recommendations: readonly Sentence[];
}

export interface StepRun {
  readonly id: string;
  readonly title: string;
  readonly state: 'waiting' | 'running' | 'done' | 'failed';
  /** Every statement that it ran. */
  readonly sql: readonly string[];
  /** Of a Python step. */
  readonly code?: string;
  /** A query has one, and a Python step any number. */
  readonly tables: readonly { readonly name?: string; readonly result: Result; readonly coverage?: Coverage }[];
  /** Of a built-in analysis, which has no `tables`. */
  readonly insight?: Insight;
  readonly charts?: readonly TopLevelSpec[];
  /** Why it failed, in English. */
  readonly error?: string;
}

export interface Sentence {
  readonly text: string;
  /** The ids of the steps whose results bear its figures out. */
  readonly steps: readonly string[];
}
