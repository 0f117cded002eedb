import type { Language } from '../language.js';
import { axisOf, type Layer, legendLayers, position, type Scale, titleOf, type View } from './layers.js';
import type { Layout } from './layout.js';
import type { Panel, Plot } from './plot.js';
import { slotScale } from './slot-scale.js';
import { widest } from './text-fit.js';
import { chartWidth, ink, smallFontSize } from './theme.js';

/** What a line or upright bars are drawn in: slots along the bottom, values up the side. */
export interface Frame {
  readonly x: Scale;
  readonly y: Scale;
  readonly width: number;
  readonly height: number;
}

interface Drawing {
  /** Room at each end of the axis, in slots. */
  readonly margin: number;
  scale(panel: Panel): Scale;
  marks(panel: Panel, frame: Frame): Layer[];
}

/** One view for each panel, with their horizontal axes in line. */
export function framedViews(plot: Plot, layout: Layout, language: Language, drawing: Drawing): View[] {
  const scaled = plot.panels.map((panel) => ({ panel, y: drawing.scale(panel) }));
  const labels = scaled.flatMap(({ y }) => y.ticks.flatMap(({ lines }) => lines));
  const left = Math.ceil(widest(labels, smallFontSize)) + 8;
  const width = chartWidth - left;
  const height = [190, 110, 90][scaled.length - 1] ?? 90;
  const x = slotScale(plot.slots, layout, { width, margin: drawing.margin }, language);
  const axisHeight = 8 + 15 * Math.max(...x.ticks.map(({ lines }) => lines.length));

  return scaled.map(({ panel, y }, i) => ({
    title: titleOf(panel, i === 0 ? plot.remarks : []),
    width,
    height,
    layer: [
      {
        data: { values: [{ x: x.domain[0], x2: x.domain[1], y: Math.max(0, y.domain[0]) }] },
        mark: { type: 'rule', color: ink.rule },
        encoding: {
          x: { ...position('x', x), axis: axisOf(layout.along === 'categories' ? { ...x, ticks: [] } : x) },
          x2: { field: 'x2' },
          y: { ...position('y', y), axis: axisOf(y, { grid: true, width: left }) },
        },
      },
      ...drawing.marks(panel, { x, y, width, height }),
      ...(layout.along === 'categories' ? [categoryLabels(x, height)] : []),
      ...legendLayers(panel.series, left, height + axisHeight + 14),
    ],
  }));
}

/** Marks rather than an axis, whose labels would have to pass through an expression. */
function categoryLabels(x: Scale, height: number): Layer {
  return {
    data: { values: x.ticks.map(({ at, lines }) => ({ x: at, text: lines.join('\n') })) },
    mark: { type: 'text', baseline: 'top', lineBreak: '\n', y: height + 7 },
    encoding: { x: position('x', x), text: { field: 'text' } },
  };
}
