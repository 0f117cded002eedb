import { Problem, type ProblemCode } from '../base/problem.js';

/** The kind of failure, which tells an admin what to check. */
export type ModelFailureKind =
  'connection' | 'address' | 'key' | 'permission' | 'credit' | 'rate' | 'server' | 'context' | 'request';

/** A failed model call. */
export class ModelProblem extends Problem {
  readonly #detail: string | undefined;

  constructor(
    code: ProblemCode,
    message: string,
    readonly fault: ModelFailureKind,
    detail?: string,
  ) {
    super(code, message);
    this.#detail = detail;
  }

  /**
   * The server's error message, only for `tabletalk check`. It can quote the prompt, so it is a private field that is
   * not copied or logged with the error.
   */
  get detail(): string | undefined {
    return this.#detail;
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
  const message = 'The model server sent something that is not a chat completion.';
  return new ModelProblem('model_unreachable', message, 'address');
}

export function toModelProblem(error: unknown, apiKey: string | undefined): Problem {
  if (error instanceof Problem) return error;
  if (error instanceof SyntaxError) return invalidCompletionProblem();
  const causeMessage = rootCauseMessage(error as Error);
  const detail = (apiKey ? causeMessage.replaceAll(apiKey, '[apiKey]') : causeMessage)
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim()
    .slice(0, 500);
  if (!(error instanceof ModelServerError))
    return new ModelProblem('model_unreachable', 'The model server could not be reached.', 'connection', detail);

  const { status } = error;
  const problem = (code: ProblemCode, fault: ModelFailureKind, text: string): ModelProblem =>
    new ModelProblem(code, `${text} (HTTP ${status}).`, fault, detail);
  const refused = (fault: ModelFailureKind, what: string): ModelProblem =>
    problem('model_rejected', fault, `The model server did not accept ${what}`);
  if (status === 429) return problem('model_busy', 'rate', 'The model server is over its rate limit or quota');
  if (status === 402) return problem('model_rejected', 'credit', 'The model account is out of credit');
  if (error.isApiKeyError) return refused('key', 'the API key');
  if (error.isContextLengthError)
    return problem('model_context', 'context', 'The model server refused a prompt this long');
  if (status >= 500 || status === 200) return problem('model_unreachable', 'server', 'The model server failed');
  if (status === 403) return problem('model_rejected', 'permission', 'The model server denied access');
  return status === 404 ? refused('address', 'the model name or base URL') : refused('request', 'the request');
}

/** The SDK and `fetch` each wrap a network error in a generic one, so use the innermost message. */
function rootCauseMessage(error: Error): string {
  if (error.cause instanceof Error) return rootCauseMessage(error.cause);
  return error.message || ((error as NodeJS.ErrnoException).code ?? '');
}
