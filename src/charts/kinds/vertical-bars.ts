import type { Language } from '../../text/language.js';
import type { ChartLayout } from '../layout/chart-layout.js';
import { buildFramedViews, type ChartFrame } from '../layout/frame.js';
import { type ChartLayer, type ChartView, colourFromData, positionEncoding } from '../layout/layers.js';
import type { ChartPanel, PlotData } from '../layout/plot-data.js';
import { maxTextWidth } from '../layout/text-fit.js';
import { buildValueScale, formatMarkValue } from '../layout/value-scale.js';
import { chartColours } from '../theme.js';
import { layOutBars } from './bars.js';

const maxBarWidth = 52;
const valueFontSize = 12;

export function verticalBarViews(
  plot: PlotData,
  layout: ChartLayout,
  stacked: boolean,
  language: Language,
): ChartView[] {
  return buildFramedViews(plot, layout, language, {
    margin: 0.5,
    scale: (panel) => {
      const ends = layOutBars(plot.slots, panel, stacked).map(({ end }) => end);
      // The label under a negative bar must not overlap the axis labels.
      return buildValueScale(
        [...ends, ...ends.filter((end) => end < 0).map((end) => end * 1.25)],
        panel.measure,
        language,
      );
    },
    marks: (panel, frame) => barMarks(plot, panel, frame, stacked, language),
  });
}

function barMarks(
  plot: PlotData,
  panel: ChartPanel,
  frame: ChartFrame,
  stacked: boolean,
  language: Language,
): ChartLayer[] {
  const perSlot = frame.width / (frame.x.domain[1] - frame.x.domain[0]);
  const lanes = stacked ? 1 : panel.series.length;
  const lane = Math.max(Math.min((lanes > 1 ? 0.8 : 0.7) / lanes, maxBarWidth / perSlot), 1 / perSlot);
  const gap = lanes > 1 && lane * perSlot > 5 ? 0.5 / perSlot : 0;
  const bars = layOutBars(plot.slots, panel, stacked).map((bar) => ({
    ...bar,
    centre: bar.slot.at + (bar.lane - (lanes - 1) / 2) * lane,
    text: bar.figure ? formatMarkValue(bar.figure, panel.measure, language) : '',
  }));

  const maxLabelWidth = (lanes > 1 ? lane : 1) * perSlot - 2;
  const labelledBars =
    maxTextWidth(
      bars.map(({ text }) => text),
      valueFontSize,
    ) <= maxLabelWidth
      ? bars.filter(({ text }) => text)
      : [];
  const labels = labelledBars.map(({ centre, end, text }) => ({
    x: centre,
    y: end,
    text,
    dy: end < 0 ? 10 : -9,
    colour: chartColours.strong,
  }));
  for (const slot of new Set([plot.slots[0], plot.slots.at(-1)])) {
    if (!slot?.incomplete) continue;
    const y = Math.max(0, ...bars.filter((bar) => bar.slot === slot).map(({ end }) => end));
    labels.push({
      x: slot.at,
      y,
      text: slot.incomplete,
      dy: labelledBars.length > 0 ? -24 : -9,
      colour: chartColours.soft,
    });
  }

  const at = { x: positionEncoding('x', frame.x), y: positionEncoding('y', frame.y) };
  const values = bars.map(({ centre, start, end, colour, opacity, tip }) => ({
    x: centre - lane / 2 + gap,
    x2: centre + lane / 2 - gap,
    y: start,
    y2: end,
    colour,
    opacity,
    tip,
  }));
  return [
    {
      data: { values },
      mark: { type: 'rect', cornerRadius: stacked ? 0 : 2, opacity: { expr: 'datum.opacity' } },
      encoding: { ...at, x2: { field: 'x2' }, y2: { field: 'y2' }, color: colourFromData },
    },
    {
      data: { values: labels },
      mark: { type: 'text', fontSize: valueFontSize, dy: { expr: 'datum.dy' } },
      encoding: { ...at, text: { field: 'text' }, color: colourFromData },
    },
  ];
}
