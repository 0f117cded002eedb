import type { Reason, Scope } from '../access/approval-rules.js';
import type { Statement } from '../access/audience.js';
import type { Analysis } from '../analysis/analysis.js';
import type { BuiltIn } from '../analysis/built-in/request.js';
import type { ChartKind } from '../charts/chart-kind.js';
import type { ColumnRef } from '../datasources/schema.js';
import type { Definition } from '../knowledge/define.js';
import type { ProblemCode } from '../problem.js';
import type { Finding } from '../results/checks/finding.js';
import type { Result } from '../results/result.js';
import type { Coverage } from '../results/shape.js';
import type { Recurrence } from '../schedules/recurrence.js';
import type { QueryDescription } from '../semantic/direct/describe-query.js';
import type { MetricQuery } from '../semantic/metric-query.js';
import type { Period } from '../time/period.js';

export type Query =
  | { readonly kind: 'metric'; readonly query: MetricQuery }
  | { readonly kind: 'sql'; readonly sql: string; readonly author: 'example' | 'model' | 'person' };

export type Route = 'direct' | 'metric' | 'sql';

export type StageName = 'queued' | 'reading' | 'thinking' | 'repairing' | 'querying' | 'writing';
/** What a turn is doing, or an analysis as far as it has come. */
export type Stage = StageName | Analysis;

/** How a turn ends. */
export type Outcome =
  | Answer
  | Failure
  | Clarification
  | ApprovalRequest
  | Findings
  | { readonly kind: 'report'; readonly findings: Findings; readonly format: 'html' | 'md' }
  | { readonly kind: 'definition'; readonly definition: Definition }
  | { readonly kind: 'sql'; readonly work: Work; readonly route: Route; readonly findings: readonly Finding[] }
  | { readonly kind: 'explanation'; readonly answer: Answer; readonly text: string }
  | { readonly kind: 'double_check'; readonly agrees: boolean; readonly first: Answer; readonly second: Answer }
  | { readonly kind: 'file'; readonly answer: Answer; readonly format: 'xlsx' | 'csv' }
  | { readonly kind: 'chat'; readonly text: string; readonly cited: readonly string[] }
  | { readonly kind: 'small_talk'; readonly topic: 'greeting' | 'thanks' }
  | { readonly kind: 'needs_model'; readonly suggestions: readonly string[] }
  | Help;

export interface Help {
  readonly kind: 'help';
  readonly about?: string;
  readonly suggestions: readonly string[];
  /** Named when there are no metrics to suggest questions from. */
  readonly tables: readonly string[];
}

/** What is to run, in the words of the semantic model where it has them. */
export interface Work {
  readonly title: string;
  readonly description?: QueryDescription;
  readonly query: Query;
  readonly sql: string;
  readonly periods: readonly Period[];
  readonly tables: readonly string[];
}

export interface Answer extends Work {
  readonly kind: 'answer';
  readonly route: Route;
  readonly result: Result;
  readonly coverage: Coverage;
  /** The one that was asked for, if any. */
  readonly chart?: ChartKind;
  readonly comparedWith?: Period;
  readonly definitions: readonly {
    readonly names: readonly string[];
    readonly description?: string;
    readonly sql: string;
  }[];
  readonly notes: readonly Note[];
  readonly followUps: readonly { readonly label: string; readonly query: MetricQuery }[];
  /** The same without the filter that left it empty. */
  readonly widened?: Query;
  /** What would say why a compared figure changed. */
  readonly why?: BuiltIn;
  /** The knowledge that the model was shown, by source. */
  readonly cited: readonly string[];
}

/** A plan that has run. */
export interface Findings {
  readonly kind: 'analysis';
  readonly analysis: Analysis;
  /** It is one built-in analysis. */
  readonly single: boolean;
  readonly statements: readonly Statement[];
  /** Equal for two people exactly when the statements give them the same rows. */
  readonly key: string;
  readonly notes: readonly Note[];
}

/** A step as an approver sees it. A single query is one step, titled by its work. */
export interface PlannedStep {
  readonly title?: string;
  readonly builtIn?: { readonly request: BuiltIn; readonly names: QueryDescription };
  readonly works: readonly Work[];
  readonly code?: string;
}

export type Note =
  | { readonly kind: 'unfinished'; readonly period: Period }
  | { readonly kind: 'truncated'; readonly rows: number }
  | { readonly kind: 'masked'; readonly columns: readonly ColumnRef[] }
  | { readonly kind: 'assumption' | 'preference'; readonly text: string }
  | { readonly kind: 'from_files'; readonly names: readonly string[] }
  | { readonly kind: 'finding'; readonly finding: Finding }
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

export interface Failure {
  readonly kind: 'failure';
  readonly code: ProblemCode;
  readonly message: string;
  readonly suggestions?: readonly string[];
  /** Whom to ask, when more access might have helped. */
  readonly contacts?: readonly string[];
  readonly uncertain?: boolean;
}

export interface Clarification {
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
  readonly reasons: readonly Reason[];
  readonly steps: readonly PlannedStep[];
  /** Set when it is to run again and again. */
  readonly recurrence?: Recurrence;
  readonly scope: Scope;
  readonly decider: 'asker' | 'approvers';
  /** Whether a model can revise it once more. */
  readonly revisable: boolean;
}
