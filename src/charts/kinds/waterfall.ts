import type { TopLevelSpec } from 'vega-lite';
import { type ChartLayer, colourFromData, pixelPosition, pixelRectEncoding } from '../layout/layers.js';
import { maxTextWidth, sanitizeChartText, truncateToWidth } from '../layout/text-fit.js';
import { chartColours, chartTheme, chartWidth, lossColour, seriesColour, smallFontSize } from '../theme.js';

export interface WaterfallBar {
  readonly label: string;
  readonly value: number;
  readonly figure: string;
  /** Drawn paler, since it is not what the chart is about. */
  readonly faint?: boolean;
}

const maxLabelWidth = 150;
const thickness = 18;
const rowHeight = 27;

/**
 * Draws one step per row, from zero to the total change. The two period totals are not drawn: beside them the steps
 * would be too thin, or the axis would need a break.
 */
export function buildWaterfallSpec(
  title: string,
  subtitle: string,
  steps: readonly WaterfallBar[],
  total: WaterfallBar,
): TopLevelSpec {
  let reached = 0;
  const rows = [
    ...steps.map((step) => {
      reached += step.value;
      return {
        ...step,
        from: reached - step.value,
        to: reached,
        colour: step.value < 0 ? lossColour : seriesColour(2),
      };
    }),
    { ...total, from: 0, to: total.value, colour: seriesColour(0) },
  ];
  const labels = rows.map(({ label }) => truncateToWidth(sanitizeChartText(label), maxLabelWidth, smallFontSize));
  const figures = rows.map(({ figure }) => sanitizeChartText(figure));
  const left = Math.ceil(maxTextWidth(labels, smallFontSize)) + 12;
  const length = chartWidth - left - maxTextWidth(figures, smallFontSize) - 12;
  const ends = rows.map(({ to }) => to);
  const [low, high] = [Math.min(0, ...ends), Math.max(0, ...ends)];
  const x = (value: number): number => left + ((value - low) / (high - low || 1)) * length;
  const height = rows.length * rowHeight - (rowHeight - thickness);

  const line = (at: number, y: number, y2: number, colour: string): object => ({
    x: at - 0.5,
    x2: at + 0.5,
    y,
    y2,
    colour,
    opacity: 1,
  });
  const rects = [
    line(x(0), -4, height + 4, chartColours.rule),
    ...rows
      .slice(0, -1)
      .map(({ to }, i) => line(x(to), i * rowHeight + thickness, (i + 1) * rowHeight, chartColours.rule)),
    ...rows.map(({ from, to, colour, faint, label }, i) => ({
      tip: `${sanitizeChartText(label)}: ${figures[i]}`,
      x: x(Math.min(from, to)),
      // Every step is drawn at least one pixel wide.
      x2: Math.max(x(Math.max(from, to)), x(Math.min(from, to)) + 1),
      y: i * rowHeight,
      y2: i * rowHeight + thickness,
      colour,
      opacity: faint ? 0.45 : 1,
    })),
  ];
  const column = (texts: readonly string[], at: number): ChartLayer => ({
    data: {
      values: texts.map((text, i) => ({
        x: at,
        y: i * rowHeight + thickness / 2 + 1,
        text,
        colour: rows[i]?.faint ? chartColours.soft : chartColours.strong,
      })),
    },
    mark: { type: 'text', align: 'right' },
    encoding: { ...pixelPosition, text: { field: 'text' }, color: colourFromData },
  });
  return {
    title: {
      text: truncateToWidth(sanitizeChartText(title), chartWidth),
      subtitle: truncateToWidth(sanitizeChartText(subtitle), chartWidth, 12),
      subtitleColor: chartColours.soft,
      subtitleFontSize: 12,
    },
    width: chartWidth,
    height,
    layer: [
      {
        data: { values: rects },
        mark: { type: 'rect', opacity: { expr: 'datum.opacity' } },
        encoding: pixelRectEncoding,
      },
      column(labels, left - 12),
      column(figures, chartWidth),
    ],
    config: chartTheme,
  };
}
