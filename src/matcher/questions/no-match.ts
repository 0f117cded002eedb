import { z } from 'zod';

/** Why a question was not answered without a model. */
const noMatchReasons = [
  'too_long',
  'no_metrics',
  'unknown_words',
  'unknown_sentence',
  'unmarked_value',
  'business_term',
  'unclear',
  'several_meanings',
  'not_computable',
  'after_miss',
  'preference',
  'verified_dates',
] as const;

export type NoMatchReason = (typeof noMatchReasons)[number];

/** `words` are those of the question that were not understood. */
export const unmatchedSchema = z.object({ reason: z.enum(noMatchReasons), words: z.array(z.string()).readonly() });

export type Unmatched = Readonly<z.infer<typeof unmatchedSchema>>;

/** Rejects one interpretation of a question. The matcher catches it and returns "no match". */
export class NoMatchError extends Error {}

export function assertMatch(condition: unknown, reason: string): asserts condition {
  declineIf(!condition, reason);
}

export function declineIf(condition: unknown, reason: string): void {
  if (condition) throw new NoMatchError(reason);
}
