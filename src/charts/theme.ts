import type { Config } from 'vega-lite';
import type { ChartSeries } from './layout/plot-data.js';
import { fontSize } from './layout/text-fit.js';

/** Narrow, so that the text is still readable once a phone has shrunk the image. */
export const chartWidth = 350;
export const smallFontSize = 13;

export const chartColours = { strong: '#1f2329', soft: '#5f6670', rule: '#b9bec6', grid: '#eceef1', paper: '#ffffff' };
const grey = '#b3bac5';
const otherGreys = ['#6b7380', '#d9dde3', '#3d434c'];
/** Neighbours differ in lightness as well as hue, for people who cannot tell red from green. */
const palette = ['#3366e8', '#f5a524', '#12a594', '#d6409f', '#7cc4fa', '#6e4bc4', '#8fbf3f'] as const;
export const lossColour = '#e5533d';

export function seriesColour(index: number, muted?: ChartSeries['muted']): string {
  // A measure comes first, and each of its comparisons after it has another grey.
  if (muted === 'previous') return [grey, ...otherGreys][index - 1] ?? grey;
  return muted ? grey : (palette[index % palette.length] ?? grey);
}

/**
 * Chat clients show the same image in light and dark mode, and no text colour suits both, so the chart has its own
 * white background.
 */
export const chartTheme: Config = {
  background: chartColours.paper,
  padding: { left: 12, right: 12, top: 12, bottom: 10 },
  font: 'Noto Sans SC',
  aria: false,
  view: { stroke: null },
  concat: { spacing: 18 },
  title: { anchor: 'start', frame: 'bounds', fontSize, fontWeight: 400, color: chartColours.strong, offset: 10 },
  axis: {
    domain: false,
    ticks: false,
    grid: false,
    gridColor: chartColours.grid,
    labelColor: chartColours.soft,
    labelFontSize: smallFontSize,
    labelPadding: 6,
    labelLimit: 0,
    labelOverlap: false,
    labelFlush: false,
    titleColor: chartColours.soft,
    titleFontSize: smallFontSize,
    titleFontWeight: 400,
  },
  text: { fontSize: smallFontSize, color: chartColours.strong },
};
