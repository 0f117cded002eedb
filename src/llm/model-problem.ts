import { Problem, type ProblemCode } from '../problem.js';

/** What an admin has to look at. */
export type ModelFault =
  'connection' | 'address' | 'key' | 'permission' | 'credit' | 'rate' | 'server' | 'context' | 'request';

/** A failed model call. */
export class ModelProblem extends Problem {
  readonly #detail: string | undefined;

  constructor(
    code: ProblemCode,
    message: string,
    readonly fault: ModelFault,
    detail?: string,
  ) {
    super(code, message);
    this.#detail = detail;
  }

  /** The server's own words, for `check` only. They can quote the prompt, so no copy or log of the error holds them. */
  get detail(): string | undefined {
    return this.#detail;
  }
}

/** An error that a server sent. Inside a stream its status is 200. */
export class ServerError extends Error {
  constructor(
    readonly status: number,
    body: unknown,
  ) {
    super(messageIn(body));
  }

  get isAboutContext(): boolean {
    return this.status === 413 || aboutContext.test(this.message);
  }

  /** Gemini answers a wrong key with 400. */
  get isAboutKey(): boolean {
    return this.status === 401 || (this.status === 400 && /\bapi.?key\b/i.test(this.message));
  }
}

const aboutContext = /context.(length|size|window)|too long|input (length|token count)|model token limit/i;

/** Servers nest the message in different ways, and Gemini puts it in a list. */
function messageIn(body: unknown): string {
  if (typeof body !== 'object' || body === null) return String(body ?? '');
  const { error, message } = (Array.isArray(body) ? (body[0] ?? {}) : body) as Record<string, unknown>;
  return typeof message === 'string' ? message : error ? messageIn(error) : JSON.stringify(body);
}

export function notACompletion(): ModelProblem {
  const message = 'The model server sent something that is not a chat completion.';
  return new ModelProblem('model_unreachable', message, 'address');
}

export function modelProblemOf(error: unknown, apiKey: string | undefined): Problem {
  if (error instanceof Problem) return error;
  if (error instanceof SyntaxError) return notACompletion();
  const said = rootCause(error as Error);
  const detail = (apiKey ? said.replaceAll(apiKey, '[apiKey]') : said)
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim()
    .slice(0, 500);
  if (!(error instanceof ServerError))
    return new ModelProblem('model_unreachable', 'The model server could not be reached.', 'connection', detail);

  const { status } = error;
  const problem = (code: ProblemCode, fault: ModelFault, text: string): ModelProblem =>
    new ModelProblem(code, `${text} (HTTP ${status}).`, fault, detail);
  const refused = (fault: ModelFault, what: string): ModelProblem =>
    problem('model_rejected', fault, `The model server did not accept ${what}`);
  if (status === 429) return problem('model_busy', 'rate', 'The model server is over its rate limit or quota');
  if (status === 402) return problem('model_rejected', 'credit', 'The model account is out of credit');
  if (error.isAboutKey) return refused('key', 'the API key');
  if (error.isAboutContext) return problem('model_context', 'context', 'The model server refused a prompt this long');
  if (status >= 500 || status === 200) return problem('model_unreachable', 'server', 'The model server failed');
  if (status === 403) return problem('model_rejected', 'permission', 'The model server denied access');
  return status === 404 ? refused('address', 'the model name or base URL') : refused('request', 'the request');
}

/** The SDK and `fetch` each wrap a network error in one that says nothing. */
function rootCause(error: Error): string {
  if (error.cause instanceof Error) return rootCause(error.cause);
  return error.message || ((error as NodeJS.ErrnoException).code ?? '');
}
