import type { ChartView } from '../layout/layers.js';
import { type PixelRect, type PixelText, rectLayer, textLayer } from '../layout/pixel-marks.js';
import { maxTextWidth, sanitizeChartText, truncateToWidth } from '../layout/text-fit.js';
import { chartColours } from '../theme.js';

export interface HeatMap {
  readonly title: string;
  readonly remark?: string;
  readonly sizeLabel: string;
  readonly columns: readonly string[];
  /** Shares from 0 to 1. A cell that is null is left blank. */
  readonly rows: readonly {
    readonly label: string;
    readonly size: string;
    readonly shares: readonly (number | null)[];
  }[];
}

const fontSize = 12;
const rowHeight = 25;
/** Wider than other charts, since every cell holds a number. */
const mapWidth = 420;
const maxLabelWidth = 104;
const maxCellWidth = 90;
const [lightest, darkest] = [
  [240, 244, 254],
  [27, 68, 178],
] as const;

/** Every cell shows its percentage, so the colours need no legend. They are scaled to the largest cell. */
export function heatMapView({ title, remark, sizeLabel, columns, rows }: HeatMap): ChartView {
  const fit = (text: string, width: number): string => truncateToWidth(sanitizeChartText(text), width, fontSize);
  const labels = rows.map(({ label }) => fit(label, maxLabelWidth));
  const sizeRight =
    maxTextWidth(labels, fontSize) + 8 + maxTextWidth([sizeLabel, ...rows.map(({ size }) => size)], fontSize);
  const left = sizeRight + 6;
  const cellWidth = Math.min(maxCellWidth, (mapWidth - left) / columns.length);
  const largest = Math.max(...rows.flatMap(({ shares }) => shares.map((share) => share ?? 0))) || 1;
  const { soft, strong, paper } = chartColours;
  const rects: PixelRect[] = [];
  const texts: PixelText[] = [
    { x: sizeRight, y: 8, text: sizeLabel, align: 'right', colour: soft },
    ...columns.map(
      (text, at): PixelText => ({
        x: left + (at + 0.5) * cellWidth,
        y: 8,
        text: fit(text, cellWidth - 2),
        align: 'center',
        colour: soft,
      }),
    ),
  ];
  for (const [index, { label, size, shares }] of rows.entries()) {
    const top = 20 + index * rowHeight;
    const y = top + rowHeight / 2;
    texts.push(
      { x: 0, y, text: labels[index] ?? '', align: 'left', colour: strong },
      { x: sizeRight, y, text: size, align: 'right', colour: soft },
    );
    for (const [at, share] of shares.entries()) {
      if (share === null) continue;
      const [x, depth] = [left + at * cellWidth, share / largest];
      const channels = lightest.map((light, channel) => Math.round(light + ((darkest[channel] ?? 0) - light) * depth));
      const tip = sanitizeChartText(`${label} · ${columns[at]}: ${(share * 100).toFixed(1)}%`);
      rects.push({ tip, x, x2: x + cellWidth - 1, y: top, y2: top + rowHeight - 1, colour: `rgb(${channels.join()})` });
      const text = (share * 100).toFixed(share < 0.995 && (cellWidth >= 32 || (share > 0 && share < 0.0995)) ? 1 : 0);
      texts.push({ x: x + (cellWidth - 1) / 2, y, text, align: 'center', colour: depth > 0.68 ? paper : strong });
    }
  }
  return {
    title: {
      text: fit(title, mapWidth * 0.85),
      ...(remark && { subtitle: remark, subtitleColor: soft, subtitleFontSize: fontSize }),
    },
    width: mapWidth,
    height: 20 + rows.length * rowHeight,
    layer: [rectLayer(rects), textLayer(texts, fontSize)],
  };
}
