/** Ends one reading of a question. It never leaves the matcher, where it becomes "no match". */
export class Unsure extends Error {}

export function insist(condition: unknown, otherwise: string): asserts condition {
  if (!condition) throw new Unsure(otherwise);
}
