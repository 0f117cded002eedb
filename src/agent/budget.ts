import { defaultContextTokens, type ModelsConfig } from '../llm/model-config.js';

/** Every loop's limit. Calls, repairs and time are counted afresh after each reply from a person. */
export const budget = {
  modelCalls: 12,
  lookRounds: 4,
  looksPerRound: 6,
  repairs: 2,
  /** A turn has this long, and `modelWaitMs` on top. */
  deadlineMs: 2 * 60_000,
  planDeadlineMs: 10 * 60_000,
  /** How many times the model that writes a report may add steps to the plan. */
  planExtensions: 2,
  /** How long a request waits for a decision, and then how long an approval holds. */
  approvalMs: 24 * 3_600_000,
  clarifications: 2,
  revisions: 3,
} as const;

/** How long one call may wait on a silent model, and then on its fallback. */
export function modelWaitMs({ default: general, sql = general, writer = general, fallback }: ModelsConfig): number {
  return Math.max(sql?.timeout ?? 0, writer?.timeout ?? 0) + (fallback?.timeout ?? 0);
}

/** A question's prompt must fit the fallback too. */
export function questionContextTokens({ default: general, sql = general, fallback = sql }: ModelsConfig): number {
  return Math.min(...[sql, fallback].map((model) => model?.contextTokens ?? defaultContextTokens));
}
