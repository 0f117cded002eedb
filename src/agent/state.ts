import { z } from 'zod';
import type { Log } from '../base/log.js';
import { problemFailureSchema } from '../base/problems/failure-schema.js';
import { preferenceSchema } from '../matcher/preferences.js';
import { unmatchedSchema } from '../matcher/questions/no-match.js';
import { recurrenceSchema } from '../matcher/schedules/recurrence.js';
import { scheduleRequestSchema } from '../matcher/schedules/schedule-request.js';
import { languages } from '../text/language.js';
import { approvalReasonSchema, grantedApprovalSchema } from './approval-rules.js';
import { threadHistorySchema } from './history.js';
import { interpretationSchema } from './interpretation.js';
import { lookRoundSchema } from './looks/look.js';
import { answerSchema, approvalRequestSchema, clarificationRequestSchema } from './outcome.js';
import { storedResultSchema } from './query/stored-result.js';
import { stepNameSchema } from './step-name.js';

/** What the person wants done with the query. */
const intentSchema = z.discriminatedUnion('kind', [
  /** `unconfirmed` is a schedule that was asked for, and is saved only at a click on the answer. */
  z.object({ kind: z.literal('answer'), unconfirmed: recurrenceSchema.optional() }),
  z.object({ kind: z.enum(['explain', 'sql']) }),
  z.object({ kind: z.literal('export'), format: z.enum(['xlsx', 'csv']) }),
  z.object({ kind: z.literal('report'), format: z.enum(['html', 'md', 'xlsx']) }),
  z.object({ kind: z.literal('schedule'), request: scheduleRequestSchema }),
  z.object({ kind: z.literal('double_check'), first: answerSchema.optional() }),
]);

/** What the person asked, and what people have added to it since. */
const requestSchema = z.object({
  question: z.string(),
  language: z.enum(languages),
  /** The moment that "today" and "last month" count from. */
  asOf: z.number(),
  intent: intentSchema,
  /** The key of the agent that was chosen, so that a resumed turn goes on with the same one. */
  agent: z.string().optional(),
  /** The message was probably meant for colleagues, so it is not sent to a model. */
  directOnly: z.boolean(),
  clarifications: z.array(z.object({ asked: z.string(), reply: z.string() })).readonly(),
  revisions: z.array(z.object({ sql: z.string(), comment: z.string() })).readonly(),
});

/** The model's work on the query or the plan, and its repairs. */
const generationSchema = z.object({
  /** The model wrote the query in this turn, so it is checked and may be repaired. */
  modelWritten: z.boolean(),
  /** Why the question was left to the model. */
  unmatched: unmatchedSchema.optional(),
  lastReply: z.string().optional(),
  /** The model's replies that did not work, each with the exact error, or with a doubt about its result. */
  attempts: z.array(z.object({ reply: z.string(), error: z.string(), isDoubt: z.boolean().optional() })).readonly(),
  /** Why the last query failed. */
  problem: problemFailureSchema.optional(),
  /** Digests of the queries that failed. */
  failed: z.array(z.string()).readonly(),
  /** Digests of the queries and plans that a check asked the model to repair. */
  repairRequested: z.array(z.string()).readonly(),
  /** What the model asked to see before it answers. */
  lookRounds: z.array(lookRoundSchema).readonly().optional(),
  /** It asked again for what it had been shown. */
  stoppedLooking: z.boolean().optional(),
  /** The model's server found the prompt too long, so less of the schema is shown. */
  shortPrompt: z.boolean().optional(),
  /** The model could not answer from what the whole group may see, so it gets the asker's own view. */
  ownView: z.boolean().optional(),
  /** How often the plan's failed steps were rewritten, and how often it was extended. */
  repairCount: z.int(),
  extensionCount: z.int(),
});

/** All that a turn knows between two steps. It is JSON, and is checkpointed after every model call. */
export const agentStateSchema = z.object({
  step: stepNameSchema,
  request: requestSchema,
  thread: z.object({ history: threadHistorySchema, preferences: z.array(preferenceSchema).readonly() }),
  generation: generationSchema,
  interpretation: interpretationSchema,
  approval: z.object({
    /** Reasons for approval that hold whatever the query turns out to be. */
    requiredReasons: z.array(approvalReasonSchema).readonly(),
    granted: grantedApprovalSchema.optional(),
    /** For what a plan reads from other agents, by their names. */
    grantedBySource: z.record(z.string(), grantedApprovalSchema).optional(),
    /** The calls of outside tools that were approved, by their digests. */
    toolCalls: z.record(z.string(), z.object({ approvalId: z.string(), by: z.string() })).optional(),
  }),
  result: z.object({
    /** The turn whose rows to show again, if the person would still get the same. */
    reuseTurnId: z.string().optional(),
    /** Skips the result cache. */
    fresh: z.boolean(),
    /** The person asked to run it with the longer time limit. */
    inBackground: z.boolean().optional(),
    fetched: storedResultSchema.optional(),
    /** The answer that is being explained or double-checked. */
    answer: answerSchema.optional(),
  }),
  usage: z.object({ modelCalls: z.int(), promptTokens: z.int(), completionTokens: z.int() }),
  /** What a finished turn has asked of a person. */
  waitingFor: z.discriminatedUnion('kind', [clarificationRequestSchema, approvalRequestSchema]).optional(),
});

export type AgentState = Readonly<z.infer<typeof agentStateSchema>>;
export type ModelUsage = AgentState['usage'];

/**
 * Checks a stored state, and returns that same object. zod's copy would have its keys in another order, which changes
 * the digests that approvals are compared by. An invalid state counts as expired, so that it cannot block its thread.
 */
export function readStoredState(stored: unknown, traceId: string, log: Log): AgentState | undefined {
  // A turn that failed because its query was over a size limit is stored with that query.
  const issues = agentStateSchema.safeParse(stored).error?.issues.filter((issue) => !isSizeIssue(issue));
  if (!issues?.length) return stored as AgentState;
  // A deeper path could hold a data value as a key.
  log.error({ traceId, fields: issues.map(({ path }) => path.slice(0, 2).join('.')) }, 'A stored state is invalid');
  return undefined;
}

/** A union reports one issue, with those of each of its members inside. */
function isSizeIssue(issue: z.core.$ZodIssue): boolean {
  return issue.code === 'invalid_union'
    ? issue.errors.some((member) => member.every(isSizeIssue))
    : issue.code.startsWith('too_');
}

export function addUsage(first: ModelUsage, second: ModelUsage | undefined): ModelUsage {
  return {
    modelCalls: first.modelCalls + (second?.modelCalls ?? 0),
    promptTokens: first.promptTokens + (second?.promptTokens ?? 0),
    completionTokens: first.completionTokens + (second?.completionTokens ?? 0),
  };
}
