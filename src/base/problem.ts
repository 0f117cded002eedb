import type { z } from 'zod';
import { problemCatalogue } from './problems/catalogue.js';
import type { ProblemCategory } from './problems/category.js';
import type { ProblemDefinition, ProblemDetail } from './problems/definition.js';
import type { problemFailureSchema } from './problems/failure-schema.js';

type ProblemCatalogue = typeof problemCatalogue;
type CauseCode = keyof ProblemCatalogue;
type ParametersOf<Code extends CauseCode> = Parameters<ProblemCatalogue[Code]['text']>[0];

/** The codes that take no parameters. */
export type PlainProblemCode = { [Code in CauseCode]: unknown extends ParametersOf<Code> ? Code : never }[CauseCode];

type CodeWithParameters = {
  [Code in CauseCode]: [code: Code, parameters: ParametersOf<Code>];
}[Exclude<CauseCode, PlainProblemCode>];

/** A code with its parameters, or a detail that was made from them earlier. */
export type ProblemArguments = [code: PlainProblemCode] | CodeWithParameters | [detail: ProblemDetail];

/** A cause as an English sentence, and as a code that can be worded in any language. */
export interface ProblemMessage {
  readonly message: string;
  readonly detail: ProblemDetail;
}

/** A `Problem` as plain data. Failures that an earlier release stored have no `detail`. */
export type ProblemFailure = Readonly<z.infer<typeof problemFailureSchema>>;

/**
 * An expected failure, worded for people in `cards/`. Anything else that is thrown is a bug. Its English message goes
 * to the model for repairs, to the API and to the log, so parameters hold no secret and no value that the person may
 * not see.
 */
export class Problem extends Error {
  override readonly name = 'Problem';
  /** The category, which the API and the store call `code`. The specific code is `detail.code`. */
  readonly code: ProblemCategory;
  readonly detail: ProblemDetail;

  constructor(...cause: ProblemArguments) {
    const { message, detail } = problemMessage(...cause);
    super(message);
    this.code = definitionOf(detail).category;
    this.detail = detail;
  }
}

/** A mistake in how a command was used. Only the terminal prints it, so it is plain English. */
export class UsageError extends Problem {
  constructor(text: string) {
    super('usage', { text });
  }
}

/** For places where a `throw` statement cannot stand, such as after `??`. */
export function throwProblem(...cause: ProblemArguments): never {
  throw new Problem(...cause);
}

export function problemDetail(...[code, parameters = {}]: ProblemArguments): ProblemDetail {
  return typeof code === 'string' ? { code, parameters } : code;
}

export function problemMessage(...cause: ProblemArguments): ProblemMessage {
  const detail = problemDetail(...cause);
  return { message: describeProblem(detail), detail };
}

/** A mistake in a file that only a command reads. Like a `UsageError`, it is plain English. */
export function usageMessage(text: string): ProblemMessage {
  return problemMessage('usage', { text });
}

export function toFailure({ code, message, detail }: Problem): ProblemFailure {
  return { code, message, detail };
}

/** The English sentence. */
function describeProblem(detail: ProblemDetail): string {
  return definitionOf(detail).text(detail.parameters as never, describeProblem);
}

/** Undefined for a stored code that this release does not have. */
export function findProblemDefinition({ code }: ProblemDetail): ProblemDefinition | undefined {
  return Object.hasOwn(problemCatalogue, code) ? problemCatalogue[code as CauseCode] : undefined;
}

function definitionOf(detail: ProblemDetail): ProblemDefinition {
  return findProblemDefinition(detail) ?? problemCatalogue.unexpected_error;
}

/** What the user sees when there is a bug. The real error message goes only to the log. */
export function internalProblem(): Problem {
  return new Problem('unexpected_error');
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
