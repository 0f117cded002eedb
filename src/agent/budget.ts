/** Every loop's limit. Calls, repairs and time are counted afresh after each reply from a person. */
export const budget = {
  modelCalls: 8,
  repairs: 2,
  deadlineMs: 2 * 60_000,
  clarifications: 2,
  revisions: 3,
} as const;
