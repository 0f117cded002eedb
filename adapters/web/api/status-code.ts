import type { ReplyJson } from '../../../cards/render/json.js';
import type { ProblemCategory } from '../../../src/base/problems/category.js';

/** What each HTTP status means, and the problems that get it. Any other problem is a 422. */
export const apiStatusCodes: Readonly<Record<number, { about: string; codes?: readonly ProblemCategory[] }>> = {
  200: { about: 'An answer, a reply in words, or a question back (`clarify`).' },
  202: { about: 'The request waits for approval.' },
  400: { about: 'The request is malformed.', codes: ['bad_request'] },
  401: { about: 'The key is missing, wrong or revoked.' },
  403: {
    about: 'The key’s person may not have this.',
    codes: [
      'sql_not_allowed',
      'forbidden',
      'masked_column',
      'group_too_small',
      'outsider',
      'no_grant',
      'metrics_only',
      'blocked_topic',
      'not_admin',
      'not_approver',
      'rejected',
    ],
  },
  410: { about: 'Nothing with that `resume` id is waiting.', codes: ['expired'] },
  413: { about: 'The body or the question is too long.', codes: ['question_too_long'] },
  415: { about: 'The body is not JSON.' },
  422: { about: 'The question could not be answered.' },
  429: { about: 'A rate limit or the agent’s token budget is reached.', codes: ['rate_limited', 'token_budget'] },
  500: { about: 'A fault in the server; its log has the trace id.', codes: ['internal'] },
  502: {
    about: 'The database or the model failed.',
    codes: [
      'database_unreachable',
      'database_login',
      'database_missing',
      'database_denied',
      'model_unreachable',
      'model_rejected',
      'model_context',
      'model_cut_off',
    ],
  },
  503: { about: 'Try again shortly.', codes: ['overloaded', 'unidentified', 'model_busy', 'stopped'] },
  504: {
    about: 'The query, the model or the turn ran out of time.',
    codes: ['query_timeout', 'model_timeout', 'deadline'],
  },
};

export function httpStatusForAnswer({ status, error }: ReplyJson): number {
  if (!error) return status === 'needs_approval' ? 202 : status === 'needs_model' ? 422 : 200;
  return Number(Object.entries(apiStatusCodes).find(([, { codes }]) => codes?.includes(error.code))?.[0] ?? 422);
}
