import type { TopLevelSpec } from 'vega-lite';
import type { Shape } from '../results/shape.js';
import type { ChartKind } from './chart-kind.js';
import { horizontalBarViews } from './horizontal-bars.js';
import type { Layer, View } from './layers.js';
import { layoutOf } from './layout.js';
import { lineViews } from './line.js';
import { pieViews } from './pie.js';
import { type ChartWords, maxSeries, maxSlices, plotOf } from './plot.js';
import { scatterViews } from './scatter.js';
import { wrapped } from './text-fit.js';
import { theme } from './theme.js';
import { uprightBarViews } from './upright-bars.js';

/** A top 20 is drawn whole. */
const maxRows = 20;
const maxGroupedBars = 24;

/** A self-contained spec for one of the result's `chartOptions`; nothing for a number or a table. */
export function chartSpec(shape: Shape, kind: ChartKind, words: ChartWords): TopLevelSpec | undefined {
  // Compiling a layer costs the same whether or not it draws anything.
  const views = viewsOf(shape, kind, words).map((view) => ({ ...view, layer: view.layer.filter(hasMarks) }));
  return views.length > 0 ? { vconcat: views, config: theme } : undefined;
}

function viewsOf(shape: Shape, kind: ChartKind, words: ChartWords): View[] {
  if (kind === 'number' || kind === 'table') return [];
  if (kind === 'scatter') return scatterViews(shape, words);
  const layout = layoutOf(shape);
  if (!layout) return [];
  const { language } = words;

  if (kind === 'line')
    return lineViews(plotOf(shape, layout, { maxSlots: maxRows, running: true }, words), layout, language);
  if (kind === 'pie') {
    const sliced = { ...layout, panels: [layout.panels.flat().slice(0, 1)] };
    return pieViews(plotOf(shape, sliced, { maxSlots: maxSlices }, words), language);
  }

  const stacked = kind === 'stacked_bar';
  const maxSlots =
    kind === 'grouped_bar' ? Math.max(5, Math.floor(maxGroupedBars / Math.min(layout.series, maxSeries))) : maxRows;
  const plot = plotOf(shape, layout, { maxSlots, running: layout.along === 'time' && !stacked }, words);
  const labelsFit =
    plot.slots.length <= 8 && plot.slots.every(({ label }) => wrapped(label, 360 / plot.slots.length - 6));
  const upright = kind === 'bar' || (kind !== 'horizontal_bar' && (layout.along !== 'categories' || labelsFit));
  return upright ? uprightBarViews(plot, layout, stacked, language) : horizontalBarViews(plot, stacked, language);
}

function hasMarks({ data }: Layer): boolean {
  return !(data && 'values' in data && Array.isArray(data.values) && data.values.length === 0);
}
