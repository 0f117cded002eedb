/** Rejects one interpretation of a question. The matcher catches it and returns "no match". */
export class NoMatchError extends Error {}

export function assertMatch(condition: unknown, reason: string): asserts condition {
  if (!condition) throw new NoMatchError(reason);
}
