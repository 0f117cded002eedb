import type { z } from 'zod';
import type { ProblemCategory } from './category.js';
import type { problemDetailSchema } from './failure-schema.js';

/** A specific cause as JSON, which can be stored or sent to another process. `problemDetail` checks its types. */
export type ProblemDetail = Readonly<z.infer<typeof problemDetailSchema>>;

/** Words a cause. `describe` words another cause that is one of its parameters, in the same language. */
export type ProblemSentence<Values> = (parameters: Values, describe: (cause: ProblemDetail) => string) => string;

type ProblemAudience = 'people' | 'implied' | 'model' | 'terminal';

export interface ProblemDefinition<Values = never, Audience extends ProblemAudience = ProblemAudience> {
  readonly category: ProblemCategory;
  readonly audience: Audience;
  readonly text: ProblemSentence<Values>;
}

function definerFor<Audience extends ProblemAudience>(audience: Audience) {
  return <Values>(category: ProblemCategory, text: ProblemSentence<Values>): ProblemDefinition<Values, Audience> => ({
    category,
    audience,
    text,
  });
}

/** A cause that cards show. Only these have a translation, and each must have one. */
export const forPeople = definerFor('people');
/** A cause that adds nothing to its category's wording, so cards leave it out. */
export const impliedByCategory = definerFor('implied');
/** An instruction to the model. Cards never show it. */
export const forModel = definerFor('model');
/** A cause that only the command line prints. */
export const forTerminal = definerFor('terminal');

/** Ends a sentence about a name that may be a typo. */
export function suggest(suggestion: string | undefined): string {
  return suggestion === undefined ? '' : ` Did you mean "${suggestion}"?`;
}
