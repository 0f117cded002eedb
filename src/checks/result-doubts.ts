import type { Cell, Result } from '../sql/result.js';
import type { ColumnRef } from '../sql/schema.js';
import { isEmptyResult } from './diagnose-empty-result.js';

/** With fewer rows, equal figures can be chance. */
const minRepeats = 4;
/** What a count of seconds or of digits becomes when it is read in the wrong unit. */
const misreadTimePattern = /^(?:1970-(?:01|08)|(?:00\d\d|[3-8]\d{3}|\d{5,})-\d\d)(?:-\d\d|$)/;

/**
 * Why a result is more likely a mistake in the query than a fact, in words for the model. It quotes no cell. `read` are
 * the stored columns that the query reads.
 */
export function findResultDoubt(result: Result, read: readonly ColumnRef[]): string | undefined {
  if (result.rows.length === 0) return 'It returned no rows.';
  if (isEmptyResult(result)) return 'It returned only NULL or 0.';
  const stored = new Set(read.map(({ column }) => column.toLowerCase()));
  const doubts = result.columns.flatMap(({ name }, at) => {
    // A stored column holds what it holds.
    if (stored.has(name.toLowerCase())) return [];
    const cells = result.rows.map((row) => row[at] ?? null);
    const doubt = findColumnDoubt(name, cells, result.columns.length === 2 && at === 1);
    return doubt ? `Column ${at + 1} ${doubt}.` : [];
  });
  return doubts.join(' ') || undefined;
}

function findColumnDoubt(name: string, cells: readonly Cell[], isOnlyMeasure: boolean): string | undefined {
  const present = cells.filter((cell) => cell !== null);
  if (present.length === 0) return 'is NULL in every row';
  if (present.some((cell) => /^-?(inf(inity)?|nan)$/i.test(cell))) return 'holds a number that is not finite';
  if (present.every((cell) => misreadTimePattern.test(cell)))
    return 'holds unlikely dates, as if a time were read in the wrong unit';
  const figures = present.map(Number);
  const isPart = /share|proportion|占比|比重|份额/i.test(name);
  if (isPart && figures.some((figure) => figure > 100.5)) return 'holds a share of more than 100%';
  const [first = 0] = figures;
  const isRepeated = figures.length >= minRepeats && figures.every((figure) => figure === first);
  if (isOnlyMeasure && isRepeated && (first === 0 || Math.abs(first) >= 1000))
    return 'has the same figure in every row, as after a missing join condition or an integer division';
  return undefined;
}
