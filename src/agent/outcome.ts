import { z } from 'zod';
import type { ExposedStatement } from '../access/data-exposure.js';
import type { Analysis } from '../analysis/analysis.js';
import type { ProblemCategory } from '../base/problems/category.js';
import type { ProblemDetail } from '../base/problems/definition.js';
import type { CheckFinding } from '../checks/check-finding.js';
import { checkFindingSchema } from '../checks/check-finding.js';
import { spellingNoteSchema } from '../checks/values/cover-spellings.js';
import type { DefinitionAnswer } from '../matcher/definitions/find-definition.js';
import { recurrenceSchema } from '../matcher/schedules/recurrence.js';
import { resultCoverageSchema } from '../results/result-shape.js';
import { metricMethodSchema } from '../semantic/compiler/metric-methods.js';
import { spannedMetricSchema } from '../semantic/compiler/spanned-metrics.js';
import type { BuiltInRequest } from '../semantic/queries/built-in-request.js';
import { builtInRequestSchema } from '../semantic/queries/built-in-request.js';
import { chartKinds } from '../semantic/queries/chart-kind.js';
import { queryDescriptionSchema } from '../semantic/queries/describe-query.js';
import { metricQuerySchema } from '../semantic/queries/metric-query.js';
import { sequenceNoteSchema } from '../semantic/sequences/sequence-query.js';
import { resultSchema } from '../sql/result.js';
import { columnRefSchema } from '../sql/schema.js';
import { periodSchema } from '../text/periods/period.js';
import { approvalReasonSchema, approvalScopeSchema } from './approval-rules.js';
import type { LookSubject } from './looks/look.js';
import type { PartsRequest } from './parts/parts-request.js';
import type { AnswerRoute } from './query/agent-query.js';
import { agentQuerySchema, answerRouteSchema } from './query/agent-query.js';

export type ProgressStageName = 'queued' | 'reading' | 'thinking' | 'looking' | 'repairing' | 'querying' | 'writing';
/** What a turn is doing now, or the partial results of an analysis. */
export type ProgressStage = ProgressStageName | { readonly looking: readonly LookSubject[] } | Analysis;

/** How a turn ends. */
export type TurnOutcome =
  | Answer
  | FailureOutcome
  | ClarificationRequest
  | ApprovalRequest
  | AnalysisOutcome
  | { readonly kind: 'report'; readonly findings: AnalysisOutcome; readonly format: 'html' | 'md' | 'xlsx' }
  | { readonly kind: 'definition'; readonly definition: DefinitionAnswer }
  | {
      readonly kind: 'sql';
      readonly queryRun: QueryRun;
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
const queryRunSchema = z.object({
  title: z.string(),
  description: queryDescriptionSchema.optional(),
  query: agentQuerySchema,
  sql: z.string(),
  periods: z.array(periodSchema).readonly(),
  tables: z.array(z.string()).readonly(),
});

export type QueryRun = Readonly<z.infer<typeof queryRunSchema>>;

/** The names of each metric or table that a note is about, when it is not about all. */
const noteSubjectsSchema = z.array(z.array(z.string()).readonly()).readonly().optional();

const answerNoteSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('unfinished'), period: periodSchema }),
  z.object({ kind: z.literal('complete_days'), through: z.string(), of: noteSubjectsSchema }),
  z.object({
    kind: z.literal('data_end'),
    /** Of `lastDay`: all is loaded, or a part, or it was the last complete day when the database last answered. */
    state: z.enum(['whole', 'in_part', 'outdated', 'unknown']),
    lastDay: z.string().optional(),
    of: noteSubjectsSchema,
  }),
  metricMethodSchema,
  spannedMetricSchema.extend({ kind: z.literal('row_span') }),
  z.object({ kind: z.literal('truncated'), rows: z.int() }),
  z.object({ kind: z.literal('masked'), columns: z.array(columnRefSchema).readonly() }),
  z.object({ kind: z.enum(['assumption', 'preference']), text: z.string() }),
  z.object({ kind: z.literal('from_files'), names: z.array(z.string()).readonly() }),
  z.object({ kind: z.literal('finding'), finding: checkFindingSchema }),
  spellingNoteSchema,
  sequenceNoteSchema,
  z.object({ kind: z.literal('cached'), ageMs: z.number() }),
  z.object({ kind: z.literal('late'), byMs: z.number() }),
  z.object({ kind: z.literal('small_groups'), minGroupSize: z.int() }),
  z.object({
    kind: z.enum([
      'cells_cut',
      'limited_rows',
      // Only in answers that an earlier release stored.
      'like_for_like',
      'uncertain_identity',
      'not_written',
      'reused',
      'private_preference',
    ]),
  }),
]);

export type AnswerNote = Readonly<z.infer<typeof answerNoteSchema>>;

export const answerSchema = queryRunSchema.extend({
  kind: z.literal('answer'),
  route: answerRouteSchema,
  result: resultSchema,
  coverage: resultCoverageSchema,
  /** The chart that the person asked for, if any. */
  chart: z.enum(chartKinds).optional(),
  comparedWith: periodSchema.optional(),
  definitions: z
    .array(z.object({ names: z.array(z.string()).readonly(), description: z.string().optional(), sql: z.string() }))
    .readonly(),
  notes: z.array(answerNoteSchema).readonly(),
  followUps: z.array(z.object({ label: z.string(), query: metricQuerySchema })).readonly(),
  /** Some day of its period is not known to be loaded, so no alert may judge it. */
  awaitsData: z.boolean().optional(),
  /** The same query without the filter that made the result empty. */
  widened: agentQuerySchema.optional(),
  /** The built-in analysis that would explain why a compared value changed. */
  why: builtInRequestSchema.optional(),
  /** The knowledge that the model was shown, by source. */
  cited: z.array(z.string()).readonly(),
});

export type Answer = Readonly<z.infer<typeof answerSchema>>;

/** In an overview, `summary` compares the metrics with an earlier period. For a watched day, it is that day's value. */
export type CardPartRole = 'question' | 'summary' | 'trend' | 'target' | 'split';

/** What a card of several parts needs besides its steps. */
export interface CardParts {
  readonly kind: PartsRequest['kind'];
  readonly route: AnswerRoute;
  /** One for each step that is a query, in their order. The step has the rows. A part that failed has no answer. */
  readonly items: readonly { readonly role: CardPartRole; readonly answer?: Omit<Answer, 'result'> }[];
  /** Of an overview: its names, its metrics in their order, and those that could not be given. */
  readonly names?: readonly string[];
  readonly metrics?: readonly string[];
  readonly leftOut?: readonly (Pick<FailureOutcome, 'message' | 'detail'> & { readonly names: readonly string[] })[];
  /** The full analysis of the metric that moved most. */
  readonly why?: BuiltInRequest;
  /** They name only what the card shows, so all its readers may see them. */
  readonly followUps?: Answer['followUps'];
  /** The watched day, if it was unusual. */
  readonly unusualDay?: string;
}

/** A plan that has run, or a card of several parts. */
export interface AnalysisOutcome {
  readonly kind: 'analysis';
  readonly analysis: Analysis;
  /** The plan is a single built-in analysis. */
  readonly single: boolean;
  readonly parts?: CardParts;
  /** `agent` is set on those that ran on another agent of the chat. */
  readonly statements: readonly (ExposedStatement & { readonly agent?: string })[];
  /** Equal for two people exactly when the statements give them the same rows. */
  readonly key: string;
  readonly notes: readonly AnswerNote[];
}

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

export const clarificationRequestSchema = z.object({
  kind: z.literal('clarify'),
  /** A question that the model wrote, or else the words that could mean several things. */
  text: z.string(),
  by: z.enum(['model', 'matcher']),
  /** The question is understood but for its period, which the reply supplies. */
  missing: z.literal('period').optional(),
  options: z
    .array(
      z.object({
        label: z.string(),
        query: metricQuerySchema.optional(),
        /** Set if `text` asks how to read a file. */
        readings: z.record(z.string(), z.string()).optional(),
      }),
    )
    .readonly(),
});

export type ClarificationRequest = Readonly<z.infer<typeof clarificationRequestSchema>>;

/** A step as an approver sees it. A single query is one step, with the title of its `QueryRun`. */
const approvalStepSchema = z.object({
  title: z.string().optional(),
  builtIn: z.object({ request: builtInRequestSchema, names: queryDescriptionSchema }).optional(),
  queryRuns: z.array(queryRunSchema).readonly(),
  code: z.string().optional(),
  /** Of a step with `code`: DuckDB for a join, or the name of an outside tool, whose arguments `code` is. Else Python. */
  runsIn: z.string().optional(),
  /** Set if it reads another agent of the chat. */
  source: z.string().optional(),
});

export type ApprovalStep = Readonly<z.infer<typeof approvalStepSchema>>;

export const approvalRequestSchema = z.object({
  kind: z.literal('approval'),
  question: z.string(),
  reasons: z.array(approvalReasonSchema).readonly(),
  steps: z.array(approvalStepSchema).readonly(),
  /** Set when the request is for a schedule. */
  recurrence: recurrenceSchema.optional(),
  scope: approvalScopeSchema,
  /** Set if it is for what a plan reads from another agent, whose approvers then decide. */
  agent: z.string().optional(),
  /** Set if it is for calls of outside tools: their digests. */
  toolCalls: z.array(z.string()).readonly().optional(),
  decider: z.enum(['asker', 'approvers']),
  /** Whether a model can revise it once more. */
  revisable: z.boolean(),
});

export type ApprovalRequest = Readonly<z.infer<typeof approvalRequestSchema>>;
