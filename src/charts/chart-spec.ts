import type { TopLevelSpec } from 'vega-lite';
import type { ResultShape } from '../results/result-shape.js';
import type { ChartKind } from '../semantic/queries/chart-kind.js';
import { horizontalBarViews } from './kinds/horizontal-bars.js';
import { lineViews } from './kinds/line.js';
import { pieViews } from './kinds/pie.js';
import { scatterViews } from './kinds/scatter.js';
import { verticalBarViews } from './kinds/vertical-bars.js';
import { chooseChartLayout } from './layout/chart-layout.js';
import type { ChartLayer, ChartView } from './layout/layers.js';
import { buildPlotData, type ChartLabels, maxSeries, maxSlices } from './layout/plot-data.js';
import { wrapToWidth } from './layout/text-fit.js';
import { chartTheme, chartWidth } from './theme.js';

/** Large enough to draw a top 20 in full. */
const maxCategories = 20;
const maxGroupedBars = 24;

/** A self-contained spec for one of the kinds from `suitableChartKinds`. Undefined for a number or a table. */
export function buildChartSpec(shape: ResultShape, kind: ChartKind, words: ChartLabels): TopLevelSpec | undefined {
  // Compiling a layer costs the same whether or not it draws anything.
  const views = buildViews(shape, kind, words).map((view) => ({ ...view, layer: view.layer.filter(hasMarks) }));
  return views.length > 0 ? { vconcat: views, config: chartTheme } : undefined;
}

function buildViews(shape: ResultShape, kind: ChartKind, words: ChartLabels): ChartView[] {
  if (kind === 'number' || kind === 'table') return [];
  if (kind === 'scatter') return scatterViews(shape, words);
  const layout = chooseChartLayout(shape);
  if (!layout) return [];
  const { language } = words;

  if (kind === 'line')
    return lineViews(buildPlotData(shape, layout, { maxSlots: maxCategories, running: true }, words), layout, language);
  if (kind === 'pie') {
    const sliced = { ...layout, panels: [layout.panels.flat().slice(0, 1)] };
    return pieViews(buildPlotData(shape, sliced, { maxSlots: maxSlices }, words), language);
  }

  const stacked = kind === 'stacked_bar';
  const maxSlots =
    kind === 'grouped_bar'
      ? Math.max(5, Math.floor(maxGroupedBars / Math.min(layout.seriesCount, maxSeries)))
      : maxCategories;
  const plot = buildPlotData(shape, layout, { maxSlots, running: layout.axisKind === 'time' && !stacked }, words);
  const labelsFit =
    plot.slots.length <= 8 &&
    plot.slots.every(({ label }) => wrapToWidth(label, (chartWidth - 60) / plot.slots.length - 6));
  const vertical = kind === 'bar' || (kind !== 'horizontal_bar' && (layout.axisKind !== 'categories' || labelsFit));
  return vertical ? verticalBarViews(plot, layout, stacked, language) : horizontalBarViews(plot, stacked, language);
}

function hasMarks({ data }: ChartLayer): boolean {
  return !(data && 'values' in data && Array.isArray(data.values) && data.values.length === 0);
}
