import { numericCellValue, type ResultShape } from '../results/result-shape.js';
import type { ChartKind } from '../semantic/queries/chart-kind.js';
import { chooseChartKind } from './choose-chart.js';
import { chooseChartLayout } from './layout/chart-layout.js';

export type ChartMisfit =
  | 'records'
  | 'one_row'
  | 'several_rows'
  | 'no_measure'
  | 'needs_two_measures'
  | 'no_axis'
  | 'no_order'
  | 'over_time'
  | 'two_groupings'
  | 'rows_missing'
  | 'not_additive'
  | 'negative'
  | 'too_many';

/** Why the chart that was asked for is not drawn. Undefined if it is, or if other bars stand in for its bars. */
export function findChartMisfit(shape: ResultShape, wanted: ChartKind): ChartMisfit | undefined {
  const drawn = chooseChartKind(shape, wanted);
  const [measure] = shape.measures;
  const layout = chooseChartLayout(shape);
  const needsWhole = wanted === 'pie' || (wanted === 'stacked_bar' && Boolean(layout?.split.length));
  if (drawn === wanted || (!needsWhole && wanted.endsWith('bar') && drawn.endsWith('bar'))) return undefined;
  if (shape.layout === 'records') return 'records';
  if (!measure) return 'no_measure';
  if (shape.rows.length === 1) return 'one_row';
  if (wanted === 'number') return 'several_rows';
  if (wanted === 'scatter') return shape.time ? 'over_time' : 'needs_two_measures';
  if (!layout) return 'no_axis';
  if (wanted === 'line') return 'no_order';
  if (wanted === 'pie' && layout.axisKind !== 'categories') return 'over_time';
  if (wanted === 'pie' && layout.split.length > 0) return 'two_groupings';
  if (!needsWhole) return 'too_many';
  if (!shape.hasAllRows) return 'rows_missing';
  if (shape.layout === 'periods' || measure.additive === false || measure.format === 'percent') return 'not_additive';
  return shape.rows.some((row) => numericCellValue(row, measure)?.lt(0)) ? 'negative' : 'too_many';
}
