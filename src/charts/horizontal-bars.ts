import type { Language } from '../language.js';
import { type Bar, barsOf } from './bars.js';
import { inPixels, type Layer, legendLayers, ownColour, titleOf, type View } from './layers.js';
import type { Panel, Plot } from './plot.js';
import { clipped, widest } from './text-fit.js';
import { chartWidth, ink, smallFontSize } from './theme.js';
import { valueLabel, valueScale } from './value-scale.js';

/** Longer names go above their bars, where they have the whole width. */
const maxSideLabel = 140;
/** An "Other" so many times the longest bar would flatten the rest, so it gets its figure but no bar. */
const maxOtherRatio = 2;

/** Every bar ends in its figure, so there is no value axis, unless the figures of a stack are unknown. */
export function horizontalBarViews(plot: Plot, stacked: boolean, language: Language): View[] {
  return plot.panels.map((panel, i) => ({
    title: titleOf(panel, i === 0 ? plot.remarks : []),
    ...panelView(plot, panel, stacked, language),
  }));
}

function panelView({ slots }: Plot, panel: Panel, stacked: boolean, language: Language): View {
  const names = slots.map(({ label, incomplete }) => (incomplete ? `${label} (${incomplete})` : label));
  const above = widest(names, smallFontSize) > maxSideLabel;
  const lanes = stacked ? 1 : panel.series.length;
  const thickness = lanes > 1 || above ? 13 : slots.length > 8 ? 16 : 20;
  const pitch = lanes * (thickness + 1) + (above ? 25 : 8);
  const height = slots.length * pitch - 6;
  const top = (bar: Pick<Bar, 'slot' | 'lane'>): number =>
    slots.indexOf(bar.slot) * pitch + (above ? 18 : 0) + bar.lane * (thickness + 1);

  const bars = withinReach(barsOf(slots, panel, stacked)).map((bar) => ({
    ...bar,
    text: bar.figure ? valueLabel(bar.figure, panel.measure, language) : '',
  }));
  const ends = bars.map(({ end }) => end);
  const axis = bars.some(({ text }) => text) ? undefined : valueScale(ends, panel.measure, language);
  const [low, high] = axis?.domain ?? [Math.min(0, ...ends), Math.max(0, ...ends)];
  const room = (side: readonly { text: string }[]): number =>
    widest(
      side.map(({ text }) => text),
      smallFontSize,
    ) + 6;
  // The figure of a negative bar goes just right of zero, where its row is empty.
  const left = above ? 0 : Math.ceil(widest(names, smallFontSize)) + 10;
  const length = chartWidth - left - Math.max(room(bars), axis ? 20 : 0);
  const x = (value: number): number => left + ((value - low) / (high - low || 1)) * length;

  const text = (values: object[], align: 'left' | 'right' | 'center', color: string): Layer => ({
    data: { values },
    mark: { type: 'text', align, color },
    encoding: { ...inPixels, text: { field: 'text' } },
  });
  const rects = bars.map((bar) => ({
    x: x(bar.start),
    // A value too small for a pixel is still not nothing.
    x2: !stacked && bar.end > 0 ? Math.max(x(bar.end), x(0) + 1) : x(bar.end),
    y: top(bar),
    y2: top(bar) + thickness,
    colour: bar.colour,
    opacity: bar.opacity,
  }));
  const rules = (axis?.ticks ?? []).map(({ at }) => ({
    x: x(at),
    x2: x(at) + 1,
    y: -2,
    y2: height,
    colour: ink.grid,
    opacity: 1,
  }));
  const labels = slots.map((slot, i) => ({
    x: above ? 0 : left - 10,
    y: top({ slot, lane: 0 }) + (above ? -10 : (lanes * (thickness + 1)) / 2),
    text: clipped(names[i] ?? '', chartWidth, smallFontSize),
  }));
  const figures = [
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
        encoding: {
          ...inPixels,
          x2: { value: { expr: 'datum.x2' } },
          y2: { value: { expr: 'datum.y2' } },
          color: ownColour,
        },
      },
      text(labels, above ? 'left' : 'right', ink.strong),
      text(figures, 'left', ink.soft),
      ...(axis ? [text(ticks, 'center', ink.soft)] : []),
      ...legendLayers(panel.series, 0, height + (axis ? 34 : 18)),
    ],
  };
}

function withinReach(bars: readonly Bar[]): readonly Bar[] {
  const longest = (other: boolean): number =>
    Math.max(0, ...bars.filter(({ slot }) => Boolean(slot.other) === other).map(({ end }) => Math.abs(end)));
  if (longest(true) <= longest(false) * maxOtherRatio) return bars;
  return bars.map((bar) => (bar.slot.other ? { ...bar, start: 0, end: 0 } : bar));
}
