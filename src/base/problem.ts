export type ProblemCode =
  // The guard
  | 'sql_invalid'
  | 'sql_not_allowed'
  | 'sql_too_large'
  | 'unknown_table'
  | 'forbidden'
  | 'masked_column'
  | 'group_too_small'
  // Datasources
  | 'query_failed'
  | 'query_timeout'
  | 'result_too_large'
  | 'database_unreachable'
  | 'database_login'
  | 'database_missing'
  | 'database_denied'
  | 'bad_file'
  | 'parent_unread'
  | 'parent_hidden'
  // Metric queries
  | 'metric_invalid'
  | 'too_little_history'
  // Python
  | 'python_failed'
  | 'python_unavailable'
  // Models
  | 'model_unreachable'
  | 'model_busy'
  | 'model_rejected'
  | 'model_timeout'
  | 'model_context'
  | 'model_cut_off'
  | 'model_unusable'
  // Turns
  | 'cannot_answer'
  | 'budget_spent'
  | 'deadline'
  | 'stopped'
  | 'question_too_long'
  | 'bad_request'
  | 'expired'
  | 'internal'
  // Access
  | 'outsider'
  | 'unidentified'
  | 'unbound'
  | 'no_grant'
  | 'metrics_only'
  | 'blocked_topic'
  | 'rate_limited'
  | 'overloaded'
  | 'token_budget'
  | 'not_admin'
  | 'not_approver'
  | 'rejected';

/**
 * A failure that people see, worded for them in `cards/`. Anything else that is thrown is a bug.
 * The message is one short English sentence that names the cause. It also goes to the model for
 * repairs and to the log, so it holds no secret and no value the person may not see.
 */
export class Problem extends Error {
  override readonly name = 'Problem';

  constructor(
    readonly code: ProblemCode,
    message: string,
  ) {
    super(message);
  }
}

/** What the user sees when there is a bug. The real error message goes only to the log. */
export function internalProblem(): Problem {
  return new Problem('internal', 'Something went wrong on our side.');
}

/** Returns the result, or undefined if the call throws a `Problem`. Any other error is rethrown. */
export function ignoreProblem<T>(attempt: () => T): T | undefined {
  try {
    return attempt();
  } catch (error) {
    if (error instanceof Problem) return undefined;
    throw error;
  }
}
