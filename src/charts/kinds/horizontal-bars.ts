import type { Language } from '../../text/language.js';
import {
  buildPanelTitle,
  type ChartLayer,
  type ChartView,
  legendLayers,
  pixelPosition,
  pixelRectEncoding,
} from '../layout/layers.js';
import type { ChartPanel, PlotData } from '../layout/plot-data.js';
import { maxTextWidth, truncateToWidth } from '../layout/text-fit.js';
import { buildValueScale, formatMarkValue } from '../layout/value-scale.js';
import { chartColours, chartWidth, smallFontSize } from '../theme.js';
import { type ChartBar, layOutBars } from './bars.js';

/** Longer names go above their bars, where they have the whole width. */
const maxSideLabelWidth = 140;
/** An "Other" bar more than this many times the longest bar would make the rest tiny, so only its number is shown. */
const maxOtherRatio = 2;

/** Every bar has its value as a label, so there is no value axis, unless the totals of a stack are unknown. */
export function horizontalBarViews(plot: PlotData, stacked: boolean, language: Language): ChartView[] {
  return plot.panels.map((panel, i) => ({
    title: buildPanelTitle(panel, i === 0 ? plot.remarks : []),
    ...panelView(plot, panel, stacked, language),
  }));
}

function panelView({ slots }: PlotData, panel: ChartPanel, stacked: boolean, language: Language): ChartView {
  const names = slots.map(({ label, incomplete }) => (incomplete ? `${label} (${incomplete})` : label));
  const above = maxTextWidth(names, smallFontSize) > maxSideLabelWidth;
  const lanes = stacked ? 1 : panel.series.length;
  const thickness = lanes > 1 || above ? 13 : slots.length > 8 ? 16 : 20;
  const rowHeight = lanes * (thickness + 1) + (above ? 25 : 8);
  const height = slots.length * rowHeight - 6;
  const top = (bar: Pick<ChartBar, 'slot' | 'lane'>): number =>
    slots.indexOf(bar.slot) * rowHeight + (above ? 18 : 0) + bar.lane * (thickness + 1);

  const bars = hideOversizedOtherBar(layOutBars(slots, panel, stacked)).map((bar) => ({
    ...bar,
    text: bar.figure ? formatMarkValue(bar.figure, panel.measure, language) : '',
  }));
  const ends = bars.map(({ end }) => end);
  const axis = bars.some(({ text }) => text) ? undefined : buildValueScale(ends, panel.measure, language);
  const [low, high] = axis?.domain ?? [Math.min(0, ...ends), Math.max(0, ...ends)];
  const labelSpace = (side: readonly { text: string }[]): number =>
    maxTextWidth(
      side.map(({ text }) => text),
      smallFontSize,
    ) + 6;
  // The label of a negative bar goes just right of zero, where its row is empty.
  const left = above ? 0 : Math.ceil(maxTextWidth(names, smallFontSize)) + 10;
  const length = chartWidth - left - Math.max(labelSpace(bars), axis ? 20 : 0);
  const x = (value: number): number => left + ((value - low) / (high - low || 1)) * length;

  const text = (values: object[], align: 'left' | 'right' | 'center', color: string): ChartLayer => ({
    data: { values },
    mark: { type: 'text', align, color },
    encoding: { ...pixelPosition, text: { field: 'text' } },
  });
  const rects = bars.map((bar) => ({
    x: x(bar.start),
    // A positive value is drawn at least one pixel wide.
    x2: !stacked && bar.end > 0 ? Math.max(x(bar.end), x(0) + 1) : x(bar.end),
    y: top(bar),
    y2: top(bar) + thickness,
    colour: bar.colour,
    opacity: bar.opacity,
    tip: bar.tip,
  }));
  const rules = (axis?.ticks ?? []).map(({ at }) => ({
    x: x(at),
    x2: x(at) + 1,
    y: -2,
    y2: height,
    colour: chartColours.grid,
    opacity: 1,
  }));
  const labels = slots.map((slot, i) => ({
    x: above ? 0 : left - 10,
    y: top({ slot, lane: 0 }) + (above ? -10 : (lanes * (thickness + 1)) / 2),
    text: truncateToWidth(names[i] ?? '', chartWidth, smallFontSize),
  }));
  const valueLabels = [
    ...bars.map((bar) => ({ x: x(Math.max(0, bar.end)) + 6, y: top(bar) + thickness / 2 + 1, text: bar.text })),
    ...slots
      .filter((slot) => !bars.some((bar) => bar.slot === slot))
      .map((slot) => ({ x: x(0) + 6, y: top({ slot, lane: 0 }) + thickness / 2, text: '—' })),
  ];
  const ticks = axis?.ticks.map(({ at, lines }) => ({ x: x(at), y: height + 10, text: lines[0] })) ?? [];

  return {
    width: chartWidth,
    height,
    layer: [
      {
        data: { values: [...rules, ...rects] },
        mark: { type: 'rect', cornerRadius: stacked ? 0 : 2, opacity: { expr: 'datum.opacity' } },
        encoding: pixelRectEncoding,
      },
      text(labels, above ? 'left' : 'right', chartColours.strong),
      text(valueLabels, 'left', chartColours.soft),
      ...(axis ? [text(ticks, 'center', chartColours.soft)] : []),
      ...legendLayers(panel.series, 0, height + (axis ? 34 : 18)),
    ],
  };
}

function hideOversizedOtherBar(bars: readonly ChartBar[]): readonly ChartBar[] {
  const longest = (other: boolean): number =>
    Math.max(0, ...bars.filter(({ slot }) => Boolean(slot.other) === other).map(({ end }) => Math.abs(end)));
  if (longest(true) <= longest(false) * maxOtherRatio) return bars;
  return bars.map((bar) => (bar.slot.other ? { ...bar, start: 0, end: 0 } : bar));
}
