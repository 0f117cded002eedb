import type { ExposedStatement } from '../access/data-exposure.js';
import type { Analysis } from '../analysis/analysis.js';
import type { ProblemCategory } from '../base/problems/category.js';
import type { ProblemDetail } from '../base/problems/definition.js';
import type { CheckFinding } from '../checks/check-finding.js';
import type { DefinitionAnswer } from '../matcher/definitions/find-definition.js';
import type { Recurrence } from '../matcher/schedules/recurrence.js';
import type { ResultCoverage } from '../results/result-shape.js';
import type { BuiltInRequest } from '../semantic/built-in-request.js';
import type { ChartKind } from '../semantic/chart-kind.js';
import type { QueryDescription } from '../semantic/describe-query.js';
import type { MetricQuery } from '../semantic/metric-query.js';
import type { Result } from '../sql/result.js';
import type { ColumnRef } from '../sql/schema.js';
import type { Period } from '../text/periods/period.js';
import type { ApprovalReason, ApprovalScope } from './approval-rules.js';
import type { AgentQuery, AnswerRoute } from './query/agent-query.js';

export type ProgressStageName = 'queued' | 'reading' | 'thinking' | 'repairing' | 'querying' | 'writing';
/** What a turn is doing now, or the partial results of an analysis. */
export type ProgressStage = ProgressStageName | Analysis;

/** How a turn ends. */
export type TurnOutcome =
  | Answer
  | FailureOutcome
  | ClarificationRequest
  | ApprovalRequest
  | AnalysisOutcome
  | { readonly kind: 'report'; readonly findings: AnalysisOutcome; readonly format: 'html' | 'md' }
  | { readonly kind: 'definition'; readonly definition: DefinitionAnswer }
  | {
      readonly kind: 'sql';
      readonly work: QueryRun;
      readonly route: AnswerRoute;
      readonly findings: readonly CheckFinding[];
    }
  | { readonly kind: 'explanation'; readonly answer: Answer; readonly text: string }
  | { readonly kind: 'double_check'; readonly agrees: boolean; readonly first: Answer; readonly second: Answer }
  | { readonly kind: 'file'; readonly answer: Answer; readonly format: 'xlsx' | 'csv' }
  | { readonly kind: 'chat'; readonly text: string; readonly cited: readonly string[] }
  | { readonly kind: 'small_talk'; readonly topic: 'greeting' | 'thanks' }
  | { readonly kind: 'needs_model'; readonly suggestions: readonly string[] }
  | HelpOutcome;

export interface HelpOutcome {
  readonly kind: 'help';
  readonly about?: string;
  readonly suggestions: readonly string[];
  /** Table names, listed when there are no metrics to suggest questions from. */
  readonly tables: readonly string[];
}

/** A query to run, described in the terms of the semantic model where possible. */
export interface QueryRun {
  readonly title: string;
  readonly description?: QueryDescription;
  readonly query: AgentQuery;
  readonly sql: string;
  readonly periods: readonly Period[];
  readonly tables: readonly string[];
}

export interface Answer extends QueryRun {
  readonly kind: 'answer';
  readonly route: AnswerRoute;
  readonly result: Result;
  readonly coverage: ResultCoverage;
  /** The chart that the person asked for, if any. */
  readonly chart?: ChartKind;
  readonly comparedWith?: Period;
  readonly definitions: readonly {
    readonly names: readonly string[];
    readonly description?: string;
    readonly sql: string;
  }[];
  readonly notes: readonly AnswerNote[];
  readonly followUps: readonly { readonly label: string; readonly query: MetricQuery }[];
  /** The same query without the filter that made the result empty. */
  readonly widened?: AgentQuery;
  /** The built-in analysis that would explain why a compared value changed. */
  readonly why?: BuiltInRequest;
  /** The knowledge that the model was shown, by source. */
  readonly cited: readonly string[];
}

/** A plan that has run. */
export interface AnalysisOutcome {
  readonly kind: 'analysis';
  readonly analysis: Analysis;
  /** The plan is a single built-in analysis. */
  readonly single: boolean;
  readonly statements: readonly ExposedStatement[];
  /** Equal for two people exactly when the statements give them the same rows. */
  readonly key: string;
  readonly notes: readonly AnswerNote[];
}

/** A step as an approver sees it. A single query is one step, with the title of its `QueryRun`. */
export interface ApprovalStep {
  readonly title?: string;
  readonly builtIn?: { readonly request: BuiltInRequest; readonly names: QueryDescription };
  readonly works: readonly QueryRun[];
  readonly code?: string;
}

export type AnswerNote =
  | { readonly kind: 'unfinished'; readonly period: Period }
  | { readonly kind: 'truncated'; readonly rows: number }
  | { readonly kind: 'masked'; readonly columns: readonly ColumnRef[] }
  | { readonly kind: 'assumption' | 'preference'; readonly text: string }
  | { readonly kind: 'from_files'; readonly names: readonly string[] }
  | { readonly kind: 'finding'; readonly finding: CheckFinding }
  | { readonly kind: 'cached'; readonly ageMs: number }
  | { readonly kind: 'late'; readonly byMs: number }
  | { readonly kind: 'small_groups'; readonly least: number }
  | {
      readonly kind:
        | 'cells_cut'
        | 'limited_rows'
        | 'like_for_like'
        | 'uncertain_identity'
        | 'not_written'
        | 'private_preference';
    };

export interface FailureOutcome {
  readonly kind: 'failure';
  readonly code: ProblemCategory;
  readonly message: string;
  readonly detail?: ProblemDetail;
  readonly suggestions?: readonly string[];
  /** Whom to ask, when more access might have helped. */
  readonly contacts?: readonly string[];
  readonly uncertain?: boolean;
}

export interface ClarificationRequest {
  readonly kind: 'clarify';
  /** A question that the model wrote, or else the words that could mean several things. */
  readonly text: string;
  readonly by: 'model' | 'matcher';
  /** The question is understood but for its period, which the reply supplies. */
  readonly lacks?: 'period';
  readonly options: readonly { readonly label: string; readonly query?: MetricQuery }[];
}

export interface ApprovalRequest {
  readonly kind: 'approval';
  readonly question: string;
  readonly reasons: readonly ApprovalReason[];
  readonly steps: readonly ApprovalStep[];
  /** Set when the request is for a schedule. */
  readonly recurrence?: Recurrence;
  readonly scope: ApprovalScope;
  readonly decider: 'asker' | 'approvers';
  /** Whether a model can revise it once more. */
  readonly revisable: boolean;
}
