import type { Language } from '../../text/language.js';
import { chartColours, chartWidth, smallFontSize } from '../theme.js';
import type { ChartLayout } from './chart-layout.js';
import {
  buildAxis,
  buildPanelTitle,
  type ChartLayer,
  type ChartScale,
  type ChartView,
  legendLayers,
  positionEncoding,
} from './layers.js';
import type { ChartPanel, PlotData } from './plot-data.js';
import { buildSlotScale } from './slot-scale.js';
import { maxTextWidth } from './text-fit.js';

/** The plot area of a line or vertical bar chart: slots on the x axis, values on the y axis. */
export interface ChartFrame {
  readonly x: ChartScale;
  readonly y: ChartScale;
  readonly width: number;
  readonly height: number;
}

interface FrameRenderer {
  /** Padding at each end of the axis, in slots. */
  readonly margin: number;
  scale(panel: ChartPanel): ChartScale;
  marks(panel: ChartPanel, frame: ChartFrame): ChartLayer[];
}

/** One view for each panel, with their horizontal axes in line. */
export function buildFramedViews(
  plot: PlotData,
  layout: ChartLayout,
  language: Language,
  renderer: FrameRenderer,
): ChartView[] {
  const scaled = plot.panels.map((panel) => ({ panel, y: renderer.scale(panel) }));
  const labels = scaled.flatMap(({ y }) => y.ticks.flatMap(({ lines }) => lines));
  const left = Math.ceil(maxTextWidth(labels, smallFontSize)) + 8;
  const width = chartWidth - left;
  const height = [190, 110, 90][scaled.length - 1] ?? 90;
  const x = buildSlotScale(plot.slots, layout, { width, margin: renderer.margin }, language);
  const axisHeight = 8 + 15 * Math.max(...x.ticks.map(({ lines }) => lines.length));

  return scaled.map(({ panel, y }, i) => ({
    title: buildPanelTitle(panel, i === 0 ? plot.remarks : []),
    width,
    height,
    layer: [
      {
        data: { values: [{ x: x.domain[0], x2: x.domain[1], y: Math.max(0, y.domain[0]) }] },
        mark: { type: 'rule', color: chartColours.rule },
        encoding: {
          x: {
            ...positionEncoding('x', x),
            axis: buildAxis(layout.axisKind === 'categories' ? { ...x, ticks: [] } : x),
          },
          x2: { field: 'x2' },
          y: { ...positionEncoding('y', y), axis: buildAxis(y, { grid: true, width: left }) },
        },
      },
      ...renderer.marks(panel, { x, y, width, height }),
      ...(layout.axisKind === 'categories' ? [categoryLabels(x, height)] : []),
      ...legendLayers(panel.series, left, height + axisHeight + 14),
    ],
  }));
}

/** Marks rather than an axis, whose labels would have to pass through an expression. */
function categoryLabels(x: ChartScale, height: number): ChartLayer {
  return {
    data: { values: x.ticks.map(({ at, lines }) => ({ x: at, text: lines.join('\n') })) },
    mark: { type: 'text', baseline: 'top', lineBreak: '\n', y: height + 7 },
    encoding: { x: positionEncoding('x', x), text: { field: 'text' } },
  };
}
