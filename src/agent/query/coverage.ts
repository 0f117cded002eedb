import { inferResultShape, type ResultCoverage } from '../../results/result-shape.js';
import { parseSqlQuery } from '../../sql/parser/parse.js';
import type { Result } from '../../sql/result.js';
import { findNodes } from '../../sql/tree.js';
import { periodContaining, truncateToToday } from '../../text/periods/arithmetic.js';
import { addDays } from '../../text/periods/days.js';
import type { Period } from '../../text/periods/period.js';
import type { StepContext } from '../step-context.js';
import type { PreparedQuery } from './prepare-query.js';

/** What the rows do not show: that some were left out, or that a first or last bucket holds fewer days than the others. */
export function computeCoverage(
  { compiled, guarded, sql }: PreparedQuery,
  period: Period | undefined,
  result: Result,
  { calendar, reader }: StepContext,
): ResultCoverage {
  const limited = (): boolean => {
    const { query } = parseSqlQuery(sql, reader.dialect.grammar);
    return ['limit_clause', 'fetch', 'having', 'qualify'].some((key) => findNodes(query, key).length > 0);
  };
  const partial = (compiled?.limited ?? limited()) || guarded.minGroupSize !== undefined;
  const grain = inferResultShape(result).time?.grain;
  if (!grain) return { partial };
  const { start, end } = truncateToToday(period ?? { start: null, end: null }, calendar);
  const lastDay = addDays(end ?? calendar.today, -1);
  const last = periodContaining(lastDay, grain, calendar);
  return {
    partial,
    unfinishedFrom: last.end !== end || lastDay >= calendar.today ? last.start : undefined,
    startsMidBucket: start !== null && periodContaining(start, grain, calendar).start !== start,
  };
}
