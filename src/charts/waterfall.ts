import type { TopLevelSpec } from 'vega-lite';
import { inPixels, type Layer, ownColour } from './layers.js';
import { clipped, drawable, widest } from './text-fit.js';
import { chartWidth, colourOf, ink, lossColour, smallFontSize, theme } from './theme.js';

export interface Fall {
  readonly label: string;
  readonly value: number;
  readonly figure: string;
  /** Drawn paler, since it is not what the chart is about. */
  readonly faint?: boolean;
}

const maxLabel = 150;
const thickness = 18;
const pitch = 27;

/**
 * Steps from zero to their total, one to a row. It draws the change alone: beside bars for the two totals, the steps
 * would be slivers, or the axis would have to be cut.
 */
export function waterfallSpec(title: string, subtitle: string, steps: readonly Fall[], total: Fall): TopLevelSpec {
  let reached = 0;
  const rows = [
    ...steps.map((step) => {
      reached += step.value;
      return { ...step, from: reached - step.value, to: reached, colour: step.value < 0 ? lossColour : colourOf(2) };
    }),
    { ...total, from: 0, to: total.value, colour: colourOf(0) },
  ];
  const labels = rows.map(({ label }) => clipped(drawable(label), maxLabel, smallFontSize));
  const figures = rows.map(({ figure }) => drawable(figure));
  const left = Math.ceil(widest(labels, smallFontSize)) + 12;
  const length = chartWidth - left - widest(figures, smallFontSize) - 12;
  const ends = rows.map(({ to }) => to);
  const [low, high] = [Math.min(0, ...ends), Math.max(0, ...ends)];
  const x = (value: number): number => left + ((value - low) / (high - low || 1)) * length;
  const height = rows.length * pitch - (pitch - thickness);

  const line = (at: number, y: number, y2: number, colour: string): object => ({
    x: at - 0.5,
    x2: at + 0.5,
    y,
    y2,
    colour,
    opacity: 1,
  });
  const rects = [
    line(x(0), -4, height + 4, ink.rule),
    ...rows.slice(0, -1).map(({ to }, i) => line(x(to), i * pitch + thickness, (i + 1) * pitch, ink.rule)),
    ...rows.map(({ from, to, colour, faint }, i) => ({
      x: x(Math.min(from, to)),
      // A step too small for a pixel is still not nothing.
      x2: Math.max(x(Math.max(from, to)), x(Math.min(from, to)) + 1),
      y: i * pitch,
      y2: i * pitch + thickness,
      colour,
      opacity: faint ? 0.45 : 1,
    })),
  ];
  const column = (texts: readonly string[], at: number): Layer => ({
    data: {
      values: texts.map((text, i) => ({
        x: at,
        y: i * pitch + thickness / 2 + 1,
        text,
        colour: rows[i]?.faint ? ink.soft : ink.strong,
      })),
    },
    mark: { type: 'text', align: 'right' },
    encoding: { ...inPixels, text: { field: 'text' }, color: ownColour },
  });
  return {
    title: {
      text: clipped(drawable(title), chartWidth),
      subtitle: clipped(drawable(subtitle), chartWidth, 12),
      subtitleColor: ink.soft,
      subtitleFontSize: 12,
    },
    width: chartWidth,
    height,
    layer: [
      {
        data: { values: rects },
        mark: { type: 'rect', opacity: { expr: 'datum.opacity' } },
        encoding: {
          ...inPixels,
          x2: { value: { expr: 'datum.x2' } },
          y2: { value: { expr: 'datum.y2' } },
          color: ownColour,
        },
      },
      column(labels, left - 12),
      column(figures, chartWidth),
    ],
    config: theme,
  };
}
