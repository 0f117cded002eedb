import { distance } from 'fastest-levenshtein';
import { suggest } from './problems/definition.js';

/** The candidate that `word` is most likely a typo of, if any is close enough. */
export function findClosestMatch(word: string, candidates: Iterable<string>): string | undefined {
  let best: string | undefined;
  let minEdits = Math.max(1, Math.floor(word.length * 0.4)) + 1;
  for (const candidate of candidates) {
    const edits = typoDistance(word.toLowerCase(), candidate.toLowerCase());
    if (edits < minEdits) [best, minEdits] = [candidate, edits];
  }
  return best;
}

/** Edit distance, in which swapping two adjacent letters counts as one edit. */
export function typoDistance(a: string, b: string): number {
  const edits = distance(a, b);
  if (edits !== 2) return edits;
  const at = a.split('').findIndex((letter, index) => letter !== b[index]);
  return a.slice(0, at) + a.charAt(at + 1) + a.charAt(at) + a.slice(at + 2) === b ? 1 : edits;
}

/** ` Did you mean "x"?`, or nothing, to end a message of the command line with. */
export function didYouMean(word: string, candidates: Iterable<string>): string {
  return suggest(findClosestMatch(word, candidates));
}
