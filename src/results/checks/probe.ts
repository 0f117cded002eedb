import type { Authorship, Reader } from '../../access/access.js';
import { Problem } from '../../problem.js';
import type { Result } from '../result.js';

export interface Prober {
  readonly reader: Reader;
  readonly signal?: AbortSignal;
}

// A probe only improves an answer, so it may not hold one up for long.
const timeoutMs = 2000;

/** A quick look at the data as that person. Nothing comes back if it fails or is refused. */
export async function probe(
  sql: string,
  authorship: Authorship,
  { reader, signal }: Prober,
): Promise<Result | undefined> {
  try {
    // A reader runs statements under every grant, including those that allow no model-written SQL.
    if (authorship === 'free' && reader.guard(sql, 'free').text !== reader.guard(sql, 'defined').text) return undefined;
    return await reader.read(sql, { maxRows: 2, timeoutMs, signal });
  } catch (error) {
    if (error instanceof Problem) return undefined;
    throw error;
  }
}
