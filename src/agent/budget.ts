/** Every loop's limit. Calls, repairs and time are counted afresh after each reply from a person. */
export const budget = {
  modelCalls: 8,
  repairs: 2,
  deadlineMs: 2 * 60_000,
  planDeadlineMs: 10 * 60_000,
  /** How often a report's writer may add steps. */
  looks: 2,
  /** How long a request waits for a decision, and then how long an approval holds. */
  approvalMs: 24 * 3_600_000,
  clarifications: 2,
  revisions: 3,
} as const;
