import { Problem, problemDetail } from '../base/problem.js';
import type { ProblemDetail } from '../base/problems/definition.js';

/** The kind of failure, which tells an admin what to check. */
export type ModelFailureKind =
  'connection' | 'address' | 'key' | 'permission' | 'credit' | 'rate' | 'server' | 'context' | 'request';

/** A failed model call. */
export class ModelProblem extends Problem {
  readonly #serverMessage: string | undefined;

  constructor(
    cause: ProblemDetail,
    readonly fault: ModelFailureKind,
    serverMessage?: string,
  ) {
    super(cause);
    this.#serverMessage = serverMessage;
  }

  /**
   * The server's error message, only for `tabletalk check`. It can quote the prompt, so it is a private field that is
   * not copied or logged with the error.
   */
  get serverMessage(): string | undefined {
    return this.#serverMessage;
  }
}

/** An error that a server sent. Inside a stream its status is 200. */
export class ModelServerError extends Error {
  constructor(
    readonly status: number,
    body: unknown,
  ) {
    super(extractErrorMessage(body));
  }

  get isContextLengthError(): boolean {
    return this.status === 413 || contextLengthPattern.test(this.message);
  }

  /** Gemini answers a wrong key with 400. */
  get isApiKeyError(): boolean {
    return this.status === 401 || (this.status === 400 && /\bapi.?key\b/i.test(this.message));
  }
}

const contextLengthPattern = /context.(length|size|window)|too long|input (length|token count)|model token limit/i;

/** Servers nest the message in different ways, and Gemini puts it in a list. */
function extractErrorMessage(body: unknown): string {
  if (typeof body !== 'object' || body === null) return String(body ?? '');
  const { error, message } = (Array.isArray(body) ? (body[0] ?? {}) : body) as Record<string, unknown>;
  return typeof message === 'string' ? message : error ? extractErrorMessage(error) : JSON.stringify(body);
}

export function invalidCompletionProblem(): ModelProblem {
  return new ModelProblem(problemDetail('completion_invalid'), 'address');
}

export function toModelProblem(error: unknown, apiKey: string | undefined): Problem {
  if (error instanceof Problem) return error;
  if (error instanceof SyntaxError) return invalidCompletionProblem();
  const causeMessage = rootCauseMessage(error as Error);
  const serverMessage = (apiKey ? causeMessage.replaceAll(apiKey, '[apiKey]') : causeMessage)
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim()
    .slice(0, 500);
  if (!(error instanceof ModelServerError))
    return new ModelProblem(problemDetail('model_connection_failed'), 'connection', serverMessage);
  const [code, fault] = classifyServerError(error);
  return new ModelProblem(problemDetail(code, { status: error.status }), fault, serverMessage);
}

function classifyServerError({ status, isApiKeyError, isContextLengthError }: ModelServerError) {
  if (status === 429) return ['model_rate_limited', 'rate'] as const;
  if (status === 402) return ['model_out_of_credit', 'credit'] as const;
  if (isApiKeyError) return ['model_key_refused', 'key'] as const;
  if (isContextLengthError) return ['prompt_too_long', 'context'] as const;
  if (status >= 500 || status === 200) return ['model_server_failed', 'server'] as const;
  if (status === 403) return ['model_access_denied', 'permission'] as const;
  if (status === 404) return ['model_not_found', 'address'] as const;
  return ['model_request_refused', 'request'] as const;
}

/** The SDK and `fetch` each wrap a network error in a generic one, so use the innermost message. */
function rootCauseMessage(error: Error): string {
  if (error.cause instanceof Error) return rootCauseMessage(error.cause);
  return error.message || ((error as NodeJS.ErrnoException).code ?? '');
}
