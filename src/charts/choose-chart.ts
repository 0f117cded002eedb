import { languages } from '../language.js';
import { valueLabel } from '../results/labels.js';
import type { Result } from '../results/result.js';
import { type Coverage, derivedOf, orderOf, type Shape, shapeOf, valueIn } from '../results/shape.js';
import type { ChartKind } from './chart-kind.js';
import { isDrawable, type Layout, layoutOf } from './layout.js';
import { maxSeries, maxSlices } from './plot.js';
import { widest } from './text-fit.js';

/** Past these, upright bars are too thin to see, or to label. */
const maxTimeBars = 120;
const maxUprightBars = 12;

/** The kinds that show this result honestly, best first. There is always one. */
export function chartOptions(result: Result, coverage: Coverage = {}): ChartKind[] {
  return optionsFor(shapeOf(result, coverage));
}

/** The kind asked for if it is honest; else other bars for bars; else the best. */
export function nearestChart(shape: Shape, wanted: ChartKind | undefined): ChartKind {
  const options = optionsFor(shape);
  const bars = wanted?.endsWith('bar') ? options.find((kind) => kind.endsWith('bar')) : undefined;
  return options.find((kind) => kind === wanted) ?? bars ?? options[0] ?? 'table';
}

function optionsFor(shape: Shape): ChartKind[] {
  if (shape.rows.length === 1 && shape.measures.length > 0) return ['number', 'table'];
  const layout = layoutOf(shape);
  const kinds = layout ? (layout.along === 'categories' ? categoryKinds : seriesKinds)(shape, layout) : [];
  if (!scatters(shape)) return [...kinds, 'table'];
  const ranked = shape.measures.some((measure) => orderOf(shape.rows.map((row) => valueIn(row, measure)?.toNumber())));
  if (!layout) return shape.columns.length === 2 ? ['scatter', 'table'] : ['table', 'scatter'];
  const cloud = shape.rows.length > 20 && shape.measures.length === 2 && !ranked;
  return cloud ? ['scatter', ...kinds, 'table'] : [...kinds, 'scatter', 'table'];
}

function seriesKinds(shape: Shape, layout: Layout): ChartKind[] {
  const { slots, series, along } = layout;
  const bars: ChartKind[] = [];
  // Timestamps have no width to give a bar.
  if (along === 'scale' || shape.time?.grain) {
    if (series === 1 && slots <= maxTimeBars) bars.push('bar');
    if (series > 1 && slots * Math.min(series, maxSeries) <= 60) bars.push('grouped_bar');
    if (layout.split.length > 0 && slots <= maxTimeBars && addsUp(shape, layout)) bars.push('stacked_bar');
  }
  const barsFirst = slots <= 4 || (along === 'scale' && series === 1);
  const kinds: ChartKind[] = barsFirst ? [...bars, 'line'] : ['line', ...bars];
  return series === 1 && slots <= maxUprightBars ? [...kinds, 'horizontal_bar'] : kinds;
}

function categoryKinds(shape: Shape, layout: Layout): ChartKind[] {
  const measure = layout.panels[0]?.[0];
  const known = measure?.additive === true;
  if (layout.split.length > 0 && addsUp(shape, layout))
    return known && layout.slots * layout.series > 12 ? ['stacked_bar', 'grouped_bar'] : ['grouped_bar', 'stacked_bar'];

  const kinds = layout.series > 1 ? (['grouped_bar'] as const) : singleBars(shape, layout);
  const few = known || layout.slots <= maxSlices;
  if (!measure || layout.split.length > 0 || !few || !addsUp(shape, layout)) return [...kinds];
  const asked = derivedOf(shape, measure, 'share') && layout.series === 1 && layout.slots <= maxSlices;
  return asked ? ['pie', ...kinds] : [...kinds, 'pie'];
}

function singleBars(shape: Shape, { slots, axis }: Layout): ChartKind[] {
  if (slots > maxUprightBars) return ['horizontal_bar'];
  const labels = languages.flatMap((language) =>
    shape.rows.map((row) =>
      axis.map((column) => valueLabel(row[column.index] ?? 'none', column, language)).join(' · '),
    ),
  );
  const room = 380 / slots - 6;
  if (widest(labels) <= room) return ['bar', 'horizontal_bar'];
  return widest(labels.flatMap((label) => label.split(' '))) <= room && widest(labels) <= room * 1.6
    ? ['horizontal_bar', 'bar']
    : ['horizontal_bar'];
}

/** A pie or a stack says that its parts make a whole. */
function addsUp(shape: Shape, { panels }: Layout): boolean {
  const measure = panels[0]?.[0];
  if (!measure || !shape.whole || measure.additive === false || measure.format === 'percent') return false;
  const values = shape.rows.map((row) => valueIn(row, measure));
  return !values.some((value) => value?.lt(0)) && values.some((value) => value?.gt(0));
}

function scatters(shape: Shape): boolean {
  const [x, y] = shape.measures;
  if (!x || !y || shape.time || !isDrawable(shape, x) || !isDrawable(shape, y)) return false;
  return shape.rows.filter((row) => valueIn(row, x) && valueIn(row, y)).length >= 5;
}
