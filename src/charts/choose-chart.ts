import { dimensionValueLabel } from '../results/format/labels.js';
import {
  detectSortOrder,
  findDerivedColumn,
  inferResultShape,
  numericCellValue,
  type ResultCoverage,
  type ResultShape,
} from '../results/result-shape.js';
import { withoutCounts } from '../results/without-counts.js';
import type { ChartKind } from '../semantic/queries/chart-kind.js';
import type { Result } from '../sql/result.js';
import { languages } from '../text/language.js';
import { type ChartLayout, chooseChartLayout, isPlottableMeasure } from './layout/chart-layout.js';
import { maxSeries, maxSlices } from './layout/plot-data.js';
import { maxTextWidth } from './layout/text-fit.js';
import { chartWidth } from './theme.js';

/** Above these counts, vertical bars are too thin to see or to label. */
const maxTimeBars = 120;
const maxVerticalBars = 12;
const maxFunnels = 3;

/** The chart kinds that show this result without misleading, best first. Never empty. */
export function suitableChartKinds(result: Result, coverage: ResultCoverage = {}): ChartKind[] {
  if (result.sequence?.kind === 'rates') return suitableChartKinds(withoutCounts(result), coverage);
  if (result.sequence) return [layoutChartKind(result), 'table'];
  return kindsForShape(inferResultShape(result, coverage));
}

/** The chart of a funnel or a cohort table. More than a few funnels would not fit on a phone's screen. */
export function layoutChartKind({ sequence: layout, rows }: Result): 'funnel' | 'heat_map' {
  return layout?.kind === 'funnel' || (layout?.kind === 'funnels' && rows.length <= maxFunnels) ? 'funnel' : 'heat_map';
}

/** The requested kind if it is suitable; otherwise another bar kind if bars were requested; otherwise the best kind. */
export function chooseChartKind(shape: ResultShape, wanted: ChartKind | undefined): ChartKind {
  const options = kindsForShape(shape);
  const bars = wanted?.endsWith('bar') ? options.find((kind) => kind.endsWith('bar')) : undefined;
  return options.find((kind) => kind === wanted) ?? bars ?? options[0] ?? 'table';
}

function kindsForShape(shape: ResultShape): ChartKind[] {
  if (shape.layout === 'records') return ['table'];
  if (shape.rows.length === 1 && shape.measures.length > 0) return ['number', 'table'];
  const layout = chooseChartLayout(shape);
  const kinds = layout ? (layout.axisKind === 'categories' ? categoryKinds : seriesKinds)(shape, layout) : [];
  if (!canScatter(shape)) return [...kinds, 'table'];
  const ranked = shape.measures.some((measure) =>
    detectSortOrder(shape.rows.map((row) => numericCellValue(row, measure)?.toNumber())),
  );
  if (!layout) return shape.columns.length === 2 ? ['scatter', 'table'] : ['table', 'scatter'];
  const prefersScatter = shape.rows.length > 20 && shape.measures.length === 2 && !ranked;
  return prefersScatter ? ['scatter', ...kinds, 'table'] : [...kinds, 'scatter', 'table'];
}

function seriesKinds(shape: ResultShape, layout: ChartLayout): ChartKind[] {
  const { slotCount, seriesCount, axisKind } = layout;
  const bars: ChartKind[] = [];
  // Timestamps have no bucket width, so they cannot be drawn as bars.
  if (axisKind === 'scale' || shape.time?.grain) {
    if (seriesCount === 1 && slotCount <= maxTimeBars) bars.push('bar');
    if (seriesCount > 1 && slotCount * Math.min(seriesCount, maxSeries) <= 60) bars.push('grouped_bar');
    if (layout.split.length > 0 && slotCount <= maxTimeBars && partsFormWhole(shape, layout)) bars.push('stacked_bar');
  }
  const barsFirst = slotCount <= 4 || (axisKind === 'scale' && seriesCount === 1);
  const kinds: ChartKind[] = barsFirst ? [...bars, 'line'] : ['line', ...bars];
  return seriesCount === 1 && slotCount <= maxVerticalBars ? [...kinds, 'horizontal_bar'] : kinds;
}

function categoryKinds(shape: ResultShape, layout: ChartLayout): ChartKind[] {
  const measure = layout.panels[0]?.[0];
  const known = measure?.additive === true;
  if (layout.split.length > 0 && partsFormWhole(shape, layout))
    return known && layout.slotCount * layout.seriesCount > 12
      ? ['stacked_bar', 'grouped_bar']
      : ['grouped_bar', 'stacked_bar'];

  const kinds = layout.seriesCount > 1 ? (['grouped_bar'] as const) : singleSeriesBarKinds(shape, layout);
  const few = known || layout.slotCount <= maxSlices;
  if (!measure || layout.split.length > 0 || !few || !partsFormWhole(shape, layout)) return [...kinds];
  const asked = findDerivedColumn(shape, measure, 'share') && layout.seriesCount === 1 && layout.slotCount <= maxSlices;
  return asked ? ['pie', ...kinds] : [...kinds, 'pie'];
}

function singleSeriesBarKinds(shape: ResultShape, { slotCount, axis }: ChartLayout): ChartKind[] {
  if (slotCount > maxVerticalBars) return ['horizontal_bar'];
  const labels = languages.flatMap((language) =>
    shape.rows.map((row) =>
      axis.map((column) => dimensionValueLabel(row[column.index] ?? 'none', column, language)).join(' · '),
    ),
  );
  const labelWidth = (chartWidth - 40) / slotCount - 6;
  if (maxTextWidth(labels) <= labelWidth) return ['bar', 'horizontal_bar'];
  return maxTextWidth(labels.flatMap((label) => label.split(' '))) <= labelWidth &&
    maxTextWidth(labels) <= labelWidth * 1.6
    ? ['horizontal_bar', 'bar']
    : ['horizontal_bar'];
}

/** A pie or a stack says that its parts make a whole. */
function partsFormWhole(shape: ResultShape, { panels }: ChartLayout): boolean {
  const measure = panels[0]?.[0];
  if (
    !measure ||
    !shape.hasAllRows ||
    shape.layout === 'periods' ||
    measure.additive === false ||
    measure.format === 'percent'
  )
    return false;
  const values = shape.rows.map((row) => numericCellValue(row, measure));
  return !values.some((value) => value?.lt(0)) && values.some((value) => value?.gt(0));
}

function canScatter(shape: ResultShape): boolean {
  const [x, y] = shape.measures;
  if (!x || !y || shape.time || !isPlottableMeasure(shape, x) || !isPlottableMeasure(shape, y)) return false;
  return shape.rows.filter((row) => numericCellValue(row, x) && numericCellValue(row, y)).length >= 5;
}
