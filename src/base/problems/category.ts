/** The kinds of failure. They are public and stored: the API's `error.code`, audit outcomes, metrics and logs. */
export const problemCategories = [
  // The guard
  'sql_invalid',
  'sql_not_allowed',
  'sql_too_large',
  'unknown_table',
  'forbidden',
  'masked_column',
  'group_too_small',
  // Datasources
  'query_failed',
  'query_timeout',
  'result_too_large',
  'database_unreachable',
  'database_login',
  'database_missing',
  'database_denied',
  'bad_file',
  'parent_unread',
  'parent_hidden',
  // Metric queries
  'metric_invalid',
  'too_little_history',
  // Python
  'python_failed',
  'python_unavailable',
  // Models
  'model_unreachable',
  'model_busy',
  'model_rejected',
  'model_timeout',
  'model_context',
  'model_cut_off',
  'model_unusable',
  // Turns
  'cannot_answer',
  'budget_spent',
  'deadline',
  'stopped',
  'question_too_long',
  'bad_request',
  'expired',
  'internal',
  // Access
  'outsider',
  'unidentified',
  'unbound',
  'no_grant',
  'metrics_only',
  'blocked_topic',
  'rate_limited',
  'overloaded',
  'token_budget',
  'not_admin',
  'not_approver',
  'rejected',
] as const;

export type ProblemCategory = (typeof problemCategories)[number];
