import { z } from 'zod';
import type { ProblemFailure } from '../base/problem.js';
import type { CheckFinding } from '../checks/check-finding.js';
import type { Preference } from '../matcher/preferences.js';
import type { ScheduleRequest } from '../matcher/schedules/schedule-request.js';
import { chartKinds } from '../semantic/chart-kind.js';
import { languages } from '../text/language.js';
import type { ApprovalReason, ApprovalScope } from './approval-rules.js';
import { emptyHistory, type ThreadHistory } from './history.js';
import type { Answer, TurnOutcome } from './outcome.js';
import type { AnalysisPlan } from './plan/plan.js';
import type { PromptSource } from './prompt/prompt-sources.js';
import type { AgentQuery, AnswerRoute } from './query/agent-query.js';
import type { StoredResult } from './query/stored-result.js';
import type { StepName } from './step-name.js';

const usageSchema = z.object({
  modelCalls: z.int().default(0),
  promptTokens: z.int().default(0),
  completionTokens: z.int().default(0),
});

/** What the person wants done with the query. */
const intentSchema = z.union([
  z.object({ kind: z.enum(['answer', 'explain', 'sql']) }),
  z.object({ kind: z.literal('export'), format: z.enum(['xlsx', 'csv']) }),
  z.object({ kind: z.literal('report'), format: z.enum(['html', 'md']) }),
  z.object({ kind: z.literal('schedule'), wish: z.custom<ScheduleRequest>() }),
  z.object({ kind: z.literal('double_check'), first: z.custom<Answer>().optional() }),
]);

/** All that a turn knows between two steps. It is JSON, and is checkpointed after every model call. */
export const agentStateSchema = z.object({
  step: z.custom<StepName>().default('screen'),
  question: z.string(),
  language: z.enum(languages),
  /** The moment that "today" and "last month" count from. */
  asOf: z.number(),
  history: z.custom<ThreadHistory>().default(emptyHistory),
  preferences: z.array(z.custom<Preference>()).default([]),
  errand: intentSchema.default({ kind: 'answer' }),
  /** The message was probably meant for colleagues, so it is not sent to a model. */
  directOnly: z.boolean().default(false),

  clarifications: z.array(z.object({ asked: z.string(), reply: z.string() })).default([]),
  revisions: z.array(z.object({ sql: z.string(), comment: z.string() })).default([]),
  /** The model's replies that did not work, each with the exact error. */
  attempts: z.array(z.object({ reply: z.string(), error: z.string() })).default([]),
  /** Why the last query failed. */
  problem: z.custom<ProblemFailure>().optional(),
  lastReply: z.string().optional(),
  /** Digests of the queries that failed, and of those that a check sent back. */
  failed: z.array(z.string()).default([]),
  sentBack: z.array(z.string()).default([]),
  /** What the model asked to be shown more tables about. */
  lookedFor: z.string().optional(),
  sources: z.array(z.custom<PromptSource>()).default([]),

  /** The preferences that affected the query, and the knowledge that the model was shown. */
  applied: z.array(z.string()).default([]),
  cited: z.array(z.string()).default([]),

  /** A turn runs a query or a plan. */
  query: z.custom<AgentQuery>().optional(),
  plan: z.custom<AnalysisPlan>().optional(),
  /** How often the plan's failed steps were rewritten, and how often it was extended. */
  mends: z.int().default(0),
  looks: z.int().default(0),
  /** The words that named the query's period. */
  phrase: z.string().optional(),
  route: z.custom<AnswerRoute>().default('direct'),
  /** The query edits the thread's last one. */
  followUp: z.boolean().default(false),
  /** The asker chose to remove one of the question's filters. */
  widened: z.boolean().default(false),
  /** The model wrote the query in this turn, so it is checked and may be repaired. */
  drafted: z.boolean().default(false),
  title: z.string().optional(),
  assumption: z.string().optional(),
  chart: z.enum(chartKinds).optional(),
  findings: z.array(z.custom<CheckFinding>()).default([]),

  /** Reasons for approval that hold whatever the query turns out to be. */
  mustApprove: z.array(z.custom<ApprovalReason>()).default([]),
  approved: z
    .object({
      scope: z.custom<ApprovalScope>(),
      by: z.string(),
      until: z.number(),
      /** The asker approved it, because the rules required no other approver. */
      own: z.boolean().optional(),
      standing: z.boolean().optional(),
    })
    .optional(),

  /** The turn whose rows to show again, if the person would still get the same. */
  reuse: z.string().optional(),
  fresh: z.boolean().default(false),
  fetched: z.custom<StoredResult>().optional(),

  usage: usageSchema.prefault({}),
  outcome: z.custom<TurnOutcome>().optional(),
});

export type AgentState = z.output<typeof agentStateSchema>;
export type AgentStateInput = z.input<typeof agentStateSchema>;
export type ModelUsage = z.output<typeof usageSchema>;

const reusableStateSchema = agentStateSchema.pick({
  question: true,
  asOf: true,
  query: true,
  plan: true,
  route: true,
  title: true,
  assumption: true,
  chart: true,
  findings: true,
  sources: true,
  widened: true,
  followUp: true,
  phrase: true,
  applied: true,
  cited: true,
});

/** What a later turn takes over to show the same query again, or to go on with it. */
export function pickReusableState(state: AgentState): Omit<AgentStateInput, 'language'> {
  return reusableStateSchema.parse(state);
}
