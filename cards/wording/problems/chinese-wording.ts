import type { ProblemDefinition } from '../../../src/base/problems/definition.js';

/** One sentence for each cause that people see, with the parameters of the English one. */
export type ChineseWording<Catalogue extends Record<string, ProblemDefinition>> = {
  readonly [Code in keyof Catalogue as Catalogue[Code]['audience'] extends 'people'
    ? Code
    : never]: Catalogue[Code]['text'];
};

export function suggest(suggestion: string | undefined): string {
  return suggestion === undefined ? '' : `是不是要写“${suggestion}”？`;
}
