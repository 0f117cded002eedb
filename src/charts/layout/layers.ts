import type { TopLevelSpec } from 'vega-lite';
import { currencySymbol } from '../../results/format/format-number.js';
import { chartColours, chartWidth, seriesColour, smallFontSize } from '../theme.js';
import type { ChartPanel, ChartSeries } from './plot-data.js';
import { maxTextWidth, sanitizeChartText, textWidth, truncateToWidth } from './text-fit.js';

type LayeredSpec = Extract<TopLevelSpec, { layer: unknown }>;
export type ChartLayer = LayeredSpec['layer'][number];
/** One panel of a chart. */
export type ChartView = Pick<LayeredSpec, 'layer' | 'width' | 'height' | 'title'>;

export interface ChartScale {
  readonly domain: readonly [number, number];
  readonly ticks: readonly { readonly at: number; readonly lines: readonly string[] }[];
}

interface PositionEncoding {
  readonly field: string;
  readonly type: 'quantitative';
  readonly stack: null;
  readonly scale: { readonly domain: number[]; readonly nice: false; readonly zero: false };
}

interface AxisSpec {
  readonly title: null;
  readonly values: number[];
  readonly tickCount: number;
  readonly labelExpr: string;
  readonly grid: boolean;
}

/** A position on a scale that code has worked out, so Vega has nothing to choose and no date to interpret. */
export function positionEncoding(field: string, { domain }: ChartScale): PositionEncoding {
  return { field, type: 'quantitative', stack: null, scale: { domain: [...domain], nice: false, zero: false } };
}

/** Tick labels are only numbers and dates that code wrote, never a name from the data. */
export function buildAxis(
  { ticks }: ChartScale,
  options: { readonly grid?: boolean; readonly width?: number } = {},
): AxisSpec {
  const values = ticks.map(({ at }) => at);
  return {
    title: null,
    values,
    // Vega thins the values down to this count.
    tickCount: values.length + 1,
    labelExpr: buildLabelExpr(JSON.stringify(ticks.map(({ lines }) => lines)), JSON.stringify(values)),
    grid: options.grid ?? false,
    ...(options.width && { minExtent: options.width, maxExtent: options.width }),
  };
}

/** Picks a tick's label. Each argument is an expression for a list. */
export function buildLabelExpr(labels: string, values: string): string {
  return `${labels}[indexof(${values}, datum.value)]`;
}

export function parseLabelExpr(labelExpr: string): string[][] {
  return JSON.parse(labelExpr.slice(0, labelExpr.lastIndexOf('[indexof(')));
}

/** Each mark's colour is in its data. */
export const colourFromData = { field: 'colour', type: 'nominal', scale: null } as const;

/** A legend from `top` down, flowing onto more lines as it needs to, which Vega's own cannot. */
export function legendLayers(
  series: readonly Pick<ChartSeries, 'label' | 'muted'>[],
  left: number,
  top: number,
): ChartLayer[] {
  if (series.length < 2) return [];
  const labels = series.map(({ label }) => label);
  const limit =
    maxTextWidth(labels, smallFontSize) > chartWidth / 2 - 30 && series.length > 3
      ? chartWidth / 2 - 30
      : chartWidth - 30;
  let [x, y] = [0, top];
  const values = series.map(({ label, muted }, i) => {
    const text = truncateToWidth(label, limit, smallFontSize);
    const width = textWidth(text, smallFontSize) + 30;
    if (x > 0 && x + width > chartWidth + 12) [x, y] = [0, y + 20];
    x += width;
    return { x: x - width - left + 5, y, text, colour: seriesColour(i, muted) };
  });
  return [
    {
      data: { values },
      mark: { type: 'circle', size: 90, opacity: 1 },
      encoding: { ...pixelPosition, color: colourFromData },
    },
    {
      data: { values },
      mark: { type: 'text', align: 'left', dx: 10 },
      encoding: { ...pixelPosition, text: { field: 'text' } },
    },
  ];
}

/** Positions as they are in the data, from the panel's top left corner. */
export const pixelPosition = {
  x: { value: { expr: 'datum.x' } },
  y: { value: { expr: 'datum.y' } },
} as const;

/** The same for a rectangle, which has its far corner and its colour in the data too. */
export const pixelRectEncoding = {
  ...pixelPosition,
  x2: { value: { expr: 'datum.x2' } },
  y2: { value: { expr: 'datum.y2' } },
  color: colourFromData,
} as const;

/** The measure's name, its unit (unless the values show a symbol), and a subtitle that says what was left out. */
export function buildPanelTitle(
  { title, measure }: Pick<ChartPanel, 'title' | 'measure'>,
  remarks: readonly string[],
): ChartView['title'] {
  const unit =
    measure.unit && measure.unit !== '%' && !currencySymbol(measure.unit)
      ? ` (${sanitizeChartText(measure.unit)})`
      : '';
  return {
    text: truncateToWidth(title + unit, chartWidth),
    ...(remarks.length > 0 && {
      subtitle: remarks.join(' · '),
      subtitleColor: chartColours.soft,
      subtitleFontSize: 12,
    }),
  };
}
