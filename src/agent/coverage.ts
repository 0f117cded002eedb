import { parseQuery } from '../guard/parse.js';
import { findAll } from '../guard/tree.js';
import type { Result } from '../results/result.js';
import { type Coverage, shapeOf } from '../results/shape.js';
import { bucketOf, elapsed } from '../time/arithmetic.js';
import { addDays } from '../time/days.js';
import type { Period } from '../time/period.js';
import type { Context } from './context.js';
import type { Prepared } from './statement.js';

/** What the rows do not show: that some were left out, or that a first or last bucket holds fewer days than the others. */
export function coverageOf(
  { compiled, guarded, sql }: Prepared,
  period: Period | undefined,
  result: Result,
  { calendar, reader }: Context,
): Coverage {
  const limited = (): boolean => {
    const { query } = parseQuery(sql, reader.dialect.grammar);
    return ['limit_clause', 'fetch', 'having', 'qualify'].some((key) => findAll(query, key).length > 0);
  };
  const partial = (compiled?.limited ?? limited()) || guarded.minGroupSize !== undefined;
  const grain = shapeOf(result).time?.grain;
  if (!grain) return { partial };
  const { start, end } = elapsed(period ?? { start: null, end: null }, calendar);
  const lastDay = addDays(end ?? calendar.today, -1);
  const last = bucketOf(lastDay, grain, calendar);
  return {
    partial,
    unfinishedFrom: last.end !== end || lastDay >= calendar.today ? last.start : undefined,
    startsMidBucket: start !== null && bucketOf(start, grain, calendar).start !== start,
  };
}
