import type { ChartView } from '../layout/layers.js';
import { type PixelText, rectLayer, textLayer } from '../layout/pixel-marks.js';
import { maxTextWidth, sanitizeChartText, textWidth, truncateToWidth } from '../layout/text-fit.js';
import { chartColours, chartWidth, lossColour, seriesColour, smallFontSize } from '../theme.js';

export interface FunnelBar {
  readonly label: string;
  /** Of the first step, from 0 to 1. */
  readonly share: number;
  /** The count and the share, as text. */
  readonly figure: string;
  /** The share of the step before that got here, as text. */
  readonly kept?: string;
  readonly isBiggestDrop?: boolean;
}

const barHeight = 26;
const gapHeight = 22;
const maxLabelWidth = 110;

/** Centred bars whose widths are in proportion, with each step's conversion in the gap above it. */
export function funnelView(bars: readonly FunnelBar[], colourIndex: number, title?: string): ChartView {
  const labels = bars.map(({ label }) => truncateToWidth(sanitizeChartText(label), maxLabelWidth, smallFontSize));
  const left = maxTextWidth(labels, smallFontSize) + 12;
  const width = chartWidth - left;
  const centre = left + width / 2;
  const top = (index: number): number => index * (barHeight + gapHeight);
  const half = ({ share }: FunnelBar): number => (share > 0 ? Math.max(1, (share * width) / 2) : 0);
  const colour = seriesColour(colourIndex);
  const rects = bars.flatMap((bar, index) => [
    { x: left, x2: chartWidth, y: top(index), y2: top(index) + barHeight, colour: chartColours.grid },
    {
      x: centre - half(bar),
      x2: centre + half(bar),
      y: top(index),
      y2: top(index) + barHeight,
      colour,
      tip: sanitizeChartText(`${bar.label}: ${bar.figure}`),
    },
  ]);
  const texts = bars.flatMap((bar, index): PixelText[] => {
    const y = top(index) + barHeight / 2 + 1;
    const figureWidth = textWidth(bar.figure, smallFontSize);
    const fits = figureWidth + 10 < half(bar) * 2;
    // The second colour of the palette is too light for white text.
    const inside = colourIndex === 1 ? chartColours.strong : chartColours.paper;
    return [
      { x: left - 10, y, text: labels[index] ?? '', align: 'right', colour: chartColours.strong },
      fits
        ? { x: centre, y, text: bar.figure, align: 'center', colour: inside }
        : {
            x: Math.min(centre + half(bar) + 6, chartWidth - figureWidth),
            y,
            text: bar.figure,
            align: 'left',
            colour: chartColours.strong,
          },
      ...(bar.kept
        ? [
            {
              x: centre,
              y: top(index) - gapHeight / 2 + 1,
              text: `↓ ${bar.kept}`,
              align: 'center',
              colour: bar.isBiggestDrop ? lossColour : chartColours.soft,
            } as const,
          ]
        : []),
    ];
  });
  return {
    ...(title && { title: { text: truncateToWidth(sanitizeChartText(title), chartWidth) } }),
    width: chartWidth,
    height: top(bars.length) - gapHeight,
    layer: [rectLayer(rects), textLayer(texts, smallFontSize)],
  };
}
