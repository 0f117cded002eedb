import type { ReadRows } from '../sessions/engine.js';

/** Each row of the plan is a loop inside the rows before it that have the same id. */
export async function estimateRowsRead(sql: string, read: ReadRows): Promise<number> {
  const loops = new Map<string, number>();
  let outer = 1;
  let total = 0;
  for (const step of await read(`EXPLAIN FORMAT=TRADITIONAL ${sql}`)) {
    // MySQL ends a row with rows, filtered and Extra; MariaDB has no `filtered`.
    const [rows, filtered] = step.length > 10 ? [step.at(-3), step.at(-2)] : [step.at(-2), '100'];
    const id = step[0] ?? '';
    const dependent = step[1]?.startsWith('DEPENDENT') ?? false;
    const lookups = loops.get(id) ?? (dependent ? outer : 1);
    const visited = lookups * Number(rows ?? 1);
    // A derived table has no statistics, so the server guesses 10 rows for each key. Guesses must not multiply.
    const isGuess = step[2]?.startsWith('<derived') && step.slice(3, 5).includes('ref');
    const kept = isGuess ? lookups : Math.max(1, (visited * Number(filtered ?? 100)) / 100);
    total += visited;
    loops.set(id, kept);
    if (!dependent) outer = kept;
  }
  return total;
}
