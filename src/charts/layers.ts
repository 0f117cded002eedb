import type { TopLevelSpec } from 'vega-lite';
import { symbolOf } from '../results/number-text.js';
import type { Panel, Series } from './plot.js';
import { clipped, drawable, textWidth, widest } from './text-fit.js';
import { chartWidth, colourOf, ink, smallFontSize } from './theme.js';

type Layered = Extract<TopLevelSpec, { layer: unknown }>;
export type Layer = Layered['layer'][number];
/** One panel of a chart. */
export type View = Pick<Layered, 'layer' | 'width' | 'height' | 'title'>;

export interface Scale {
  readonly domain: readonly [number, number];
  readonly ticks: readonly { readonly at: number; readonly lines: readonly string[] }[];
}

interface Position {
  readonly field: string;
  readonly type: 'quantitative';
  readonly stack: null;
  readonly scale: { readonly domain: number[]; readonly nice: false; readonly zero: false };
}

interface Axis {
  readonly title: null;
  readonly values: number[];
  readonly tickCount: number;
  readonly labelExpr: string;
  readonly grid: boolean;
}

/** A position on a scale that code has worked out, so Vega has nothing to choose and no date to interpret. */
export function position(field: string, { domain }: Scale): Position {
  return { field, type: 'quantitative', stack: null, scale: { domain: [...domain], nice: false, zero: false } };
}

/** Tick labels are only numbers and dates that code wrote, never a name from the data. */
export function axisOf({ ticks }: Scale, options: { readonly grid?: boolean; readonly width?: number } = {}): Axis {
  const values = ticks.map(({ at }) => at);
  return {
    title: null,
    values,
    // Vega thins the values down to this count.
    tickCount: values.length + 1,
    labelExpr: labelExprOf(JSON.stringify(ticks.map(({ lines }) => lines)), JSON.stringify(values)),
    grid: options.grid ?? false,
    ...(options.width && { minExtent: options.width, maxExtent: options.width }),
  };
}

/** Picks a tick's label. Each argument is an expression for a list. */
export function labelExprOf(labels: string, values: string): string {
  return `${labels}[indexof(${values}, datum.value)]`;
}

export function labelsIn(labelExpr: string): string[][] {
  return JSON.parse(labelExpr.slice(0, labelExpr.lastIndexOf('[indexof(')));
}

/** Each mark's colour is in its data. */
export const ownColour = { field: 'colour', type: 'nominal', scale: null } as const;

/** A legend from `top` down, flowing onto more lines as it needs to, which Vega's own cannot. */
export function legendLayers(series: readonly Pick<Series, 'label' | 'muted'>[], left: number, top: number): Layer[] {
  if (series.length < 2) return [];
  const labels = series.map(({ label }) => label);
  const limit =
    widest(labels, smallFontSize) > chartWidth / 2 - 30 && series.length > 3 ? chartWidth / 2 - 30 : chartWidth - 30;
  let [x, y] = [0, top];
  const values = series.map(({ label, muted }, i) => {
    const text = clipped(label, limit, smallFontSize);
    const width = textWidth(text, smallFontSize) + 30;
    if (x > 0 && x + width > chartWidth + 12) [x, y] = [0, y + 20];
    x += width;
    return { x: x - width - left + 5, y, text, colour: colourOf(i, muted) };
  });
  return [
    { data: { values }, mark: { type: 'circle', size: 90, opacity: 1 }, encoding: { ...inPixels, color: ownColour } },
    {
      data: { values },
      mark: { type: 'text', align: 'left', dx: 10 },
      encoding: { ...inPixels, text: { field: 'text' } },
    },
  ];
}

/** Positions as they are in the data, from the panel's top left corner. */
export const inPixels = {
  x: { value: { expr: 'datum.x' } },
  y: { value: { expr: 'datum.y' } },
} as const;

/** The measure's name, its unit unless the figures carry a symbol, and what was left out. */
export function titleOf(
  { title, measure }: Pick<Panel, 'title' | 'measure'>,
  remarks: readonly string[],
): View['title'] {
  const unit = measure.unit && measure.unit !== '%' && !symbolOf(measure.unit) ? ` (${drawable(measure.unit)})` : '';
  return {
    text: clipped(title + unit, chartWidth),
    ...(remarks.length > 0 && { subtitle: remarks.join(' · '), subtitleColor: ink.soft, subtitleFontSize: 12 }),
  };
}
