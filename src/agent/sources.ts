import type { Statement } from '../access/audience.js';

/** A name or value that a prompt held, with a statement that someone must be able to run to know it. */
export interface Source extends Statement {
  readonly word: string;
}

/**
 * What a model took from its prompt into its reply. A query over tables that all may read can still carry a value
 * from a table that they may not, so these count when an answer's audience is judged.
 */
export function sourcesOf(reply: string, shown: readonly Source[], question: string): Source[] {
  const [written, asked] = [reply.toLowerCase(), question.toLowerCase()];
  const found = shown.filter(({ word }) => {
    const plain = word.toLowerCase();
    // Very short words and numbers turn up in any text by chance.
    return plain.length >= (/\p{Script=Han}/u.test(plain) ? 2 : 3) && written.includes(plain) && !asked.includes(plain);
  });
  return [...new Map(found.map((source) => [JSON.stringify(source), source])).values()];
}
