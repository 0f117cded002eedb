import { inferResultShape, type ResultCoverage } from '../../results/result-shape.js';
import { parseSqlQuery } from '../../sql/parser/parse.js';
import type { Result } from '../../sql/result.js';
import { findNodes } from '../../sql/tree.js';
import { periodContaining } from '../../text/periods/arithmetic.js';
import type { Period } from '../../text/periods/period.js';
import type { StepContext } from '../step-context.js';
import type { PreparedQuery } from './prepare-query.js';
import { calendarForEnds, type TimeSourceEnd } from './query-ends.js';

/** What the rows do not show: that some were left out, or that a first or last bucket holds fewer days than the others. */
export function computeCoverage(
  { compiled, guarded, sql }: PreparedQuery,
  period: Period | undefined,
  result: Result,
  sources: readonly TimeSourceEnd[],
  { calendar, reader }: StepContext,
): ResultCoverage {
  const limited = (): boolean => {
    const { query } = parseSqlQuery(sql, reader.dialect.grammar);
    return ['limit_clause', 'fetch', 'having', 'qualify'].some((key) => findNodes(query, key).length > 0);
  };
  const partial = (compiled?.limited ?? limited()) || guarded.minGroupSize !== undefined;
  const grain = inferResultShape(result).time?.grain;
  if (!grain) return { partial };
  const { start = null, end = null } = period ?? {};
  const { today, completeUntil = today } = calendarForEnds(sources, calendar);
  const bucketStart = (day: string): string => periodContaining(day, grain, calendar).start;
  const until = end !== null && end < completeUntil ? end : completeUntil;
  const incompleteFrom = bucketStart(until) === end ? undefined : bucketStart(until);
  // A bucket that is over is never "so far", even if only a part of it is counted.
  const isRunning = (end === null || end >= today) && bucketStart(today) !== end;
  return {
    partial,
    unfinishedFrom: isRunning ? bucketStart(today) : undefined,
    clippedFrom: isRunning && incompleteFrom === bucketStart(today) ? undefined : incompleteFrom,
    startsMidBucket: start !== null && bucketStart(start) !== start,
  };
}
