import type { Language } from '../language.js';
import { barsOf } from './bars.js';
import { type Frame, framedViews } from './frame.js';
import { type Layer, ownColour, position, type View } from './layers.js';
import type { Layout } from './layout.js';
import type { Panel, Plot } from './plot.js';
import { widest } from './text-fit.js';
import { ink } from './theme.js';
import { valueLabel, valueScale } from './value-scale.js';

const maxBarWidth = 52;
const figureSize = 12;

export function uprightBarViews(plot: Plot, layout: Layout, stacked: boolean, language: Language): View[] {
  return framedViews(plot, layout, language, {
    margin: 0.5,
    scale: (panel) => {
      const ends = barsOf(plot.slots, panel, stacked).map(({ end }) => end);
      // A figure under a negative bar must clear the axis labels.
      return valueScale([...ends, ...ends.filter((end) => end < 0).map((end) => end * 1.25)], panel.measure, language);
    },
    marks: (panel, frame) => barMarks(plot, panel, frame, stacked, language),
  });
}

function barMarks(plot: Plot, panel: Panel, frame: Frame, stacked: boolean, language: Language): Layer[] {
  const perSlot = frame.width / (frame.x.domain[1] - frame.x.domain[0]);
  const lanes = stacked ? 1 : panel.series.length;
  const lane = Math.max(Math.min((lanes > 1 ? 0.8 : 0.7) / lanes, maxBarWidth / perSlot), 1 / perSlot);
  const gap = lanes > 1 && lane * perSlot > 5 ? 0.5 / perSlot : 0;
  const bars = barsOf(plot.slots, panel, stacked).map((bar) => ({
    ...bar,
    centre: bar.slot.at + (bar.lane - (lanes - 1) / 2) * lane,
    text: bar.figure ? valueLabel(bar.figure, panel.measure, language) : '',
  }));

  const room = (lanes > 1 ? lane : 1) * perSlot - 2;
  const figures =
    widest(
      bars.map(({ text }) => text),
      figureSize,
    ) <= room
      ? bars.filter(({ text }) => text)
      : [];
  const labels = figures.map(({ centre, end, text }) => ({
    x: centre,
    y: end,
    text,
    dy: end < 0 ? 10 : -9,
    colour: ink.strong,
  }));
  for (const slot of new Set([plot.slots[0], plot.slots.at(-1)])) {
    if (!slot?.incomplete) continue;
    const y = Math.max(0, ...bars.filter((bar) => bar.slot === slot).map(({ end }) => end));
    labels.push({ x: slot.at, y, text: slot.incomplete, dy: figures.length > 0 ? -24 : -9, colour: ink.soft });
  }

  const at = { x: position('x', frame.x), y: position('y', frame.y) };
  const values = bars.map(({ centre, start, end, colour, opacity }) => ({
    x: centre - lane / 2 + gap,
    x2: centre + lane / 2 - gap,
    y: start,
    y2: end,
    colour,
    opacity,
  }));
  return [
    {
      data: { values },
      mark: { type: 'rect', cornerRadius: stacked ? 0 : 2, opacity: { expr: 'datum.opacity' } },
      encoding: { ...at, x2: { field: 'x2' }, y2: { field: 'y2' }, color: ownColour },
    },
    {
      data: { values: labels },
      mark: { type: 'text', fontSize: figureSize, dy: { expr: 'datum.dy' } },
      encoding: { ...at, text: { field: 'text' }, color: ownColour },
    },
  ];
}
