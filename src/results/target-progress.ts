import { asksForPace } from '../semantic/queries/target-query.js';
import type { ResultColumn } from '../sql/result.js';
import { ExactDecimal, sumDecimals } from '../text/exact-decimal.js';
import type { DescribedColumn } from './describe-columns.js';
import { findDerivedColumn, numericCellValue, type ResultRow, type ResultShape } from './result-shape.js';

/** A measure of a result that is set against its target. */
export interface TargetColumns extends NonNullable<ResultColumn['goal']> {
  readonly measure: DescribedColumn;
  readonly target: DescribedColumn;
}

export interface TargetProgress {
  readonly actual: ExactDecimal;
  readonly target: ExactDecimal;
  /** Undefined for a target that is not above zero, of which a share would mislead. */
  readonly attainment?: ExactDecimal;
  /** The target less the actual value. */
  readonly gap: ExactDecimal;
  readonly isMet: boolean;
  /** Only while the period runs, for a measure that adds up over its days. */
  readonly pace?: {
    readonly needed: ExactDecimal;
    /** These two are set only if the pace was asked for, since otherwise the actual value holds a part of today. */
    readonly isOnTrack?: boolean;
    readonly soFar?: ExactDecimal;
  };
}

export function findTargetColumns(shape: Pick<ResultShape, 'columns' | 'measures'>): TargetColumns[] {
  return shape.measures.flatMap((measure) => {
    const target = findDerivedColumn(shape, measure, 'target');
    return target?.goal ? [{ ...target.goal, measure, target }] : [];
  });
}

/** Of one row, or of several together if they add up. Undefined if they have no target. */
export function computeTargetProgress(rows: readonly ResultRow[], columns: TargetColumns): TargetProgress | undefined {
  if (rows.length > 1 && !columns.target.additive) return undefined;
  const total = (column: DescribedColumn): ExactDecimal | null =>
    sumDecimals(rows.map((row) => numericCellValue(row, column)));
  const [actual, target] = [total(columns.measure), total(columns.target)];
  if (!actual || !target || !rows.some((row) => numericCellValue(row, columns.target))) return undefined;
  const { days, isPaced, lowerIsBetter } = columns;
  const reaches = (value: ExactDecimal): boolean => (lowerIsBetter ? actual.lte(value) : actual.gte(value));
  const gap = target.minus(actual);
  return {
    actual,
    target,
    attainment: target.gt(0) ? actual.div(target) : undefined,
    gap,
    isMet: reaches(target),
    pace:
      days && isPaced
        ? {
            needed: ExactDecimal.max(gap, 0).div(days.total - days.gone),
            ...(asksForPace(columns) &&
              days.gone > 0 && {
                isOnTrack: reaches(target.times(days.gone).div(days.total)),
                soFar: actual.div(days.gone),
              }),
          }
        : undefined,
  };
}
