import { z } from 'zod';
import { findClosestMatch } from '../../base/closest-match.js';
import { type ProblemMessage, problemMessage } from '../../base/problem.js';
import { type Identity, isListedIn, isPersonReference } from '../people/person.js';

/** `everyone`, a group's name, or anything a group's `members` may hold. */
export const whoSchema = z.union([z.string(), z.array(z.string())]);

export type Who = z.infer<typeof whoSchema>;

export function isIncludedIn(identity: Identity, who: Who): boolean {
  const names = [who].flat();
  return !identity.outsider && (names.includes('everyone') || isListedIn(identity, names));
}

/** One mistake for each name that is neither a group nor a person. */
export function checkWho(who: string | readonly string[], groups: readonly string[]): ProblemMessage[] {
  const known = ['everyone', ...groups];
  return [who]
    .flat()
    .filter((name) => !known.includes(name) && !isPersonReference(name))
    .map((name) => problemMessage('group_unknown', { name, suggestion: findClosestMatch(name, known) }));
}
