import type { Language } from '../language.js';
import { type Frame, framedViews } from './frame.js';
import { type Layer, ownColour, position, type View } from './layers.js';
import type { Layout } from './layout.js';
import type { Panel, Plot, Slot } from './plot.js';
import { textWidth } from './text-fit.js';
import { colourOf, ink, smallFontSize } from './theme.js';
import { valueLabel, valueScale } from './value-scale.js';

/** Past this many points, dots would hide the line. */
const maxDotted = 32;

export function lineViews(plot: Plot, layout: Layout, language: Language): View[] {
  return framedViews(plot, layout, language, {
    margin: 0,
    scale: ({ series, measure }) => {
      const values = series.flatMap((line) => line.values.flatMap((value) => (value ? [value.toNumber()] : [])));
      return valueScale(values, measure, language, true);
    },
    marks: (panel, frame) => lineMarks(plot.slots, panel, frame, language),
  });
}

function lineMarks(slots: readonly Slot[], panel: Panel, frame: Frame, language: Language): Layer[] {
  const points = panel.series.flatMap(({ values, muted }, series) => {
    let run = 0;
    // An incomplete bucket stands apart: joined to the rest, it would read as a fall.
    const joined = (i: number): boolean => {
      const [before, slot] = [slots[i - 1], slots[i]];
      if (!before || !slot || !values[i - 1] || !values[i]) return false;
      return slot.at - before.at <= 1 && !before.incomplete && !slot.incomplete;
    };
    return slots.flatMap(({ at, incomplete }, i) => {
      const value = values[i];
      if (!value) return [];
      if (!joined(i)) run += 1;
      const colour = colourOf(series, muted);
      const dotted = (slots.length * panel.series.length <= maxDotted && !muted) || !(joined(i) || joined(i + 1));
      const point = { x: at, y: value.toNumber(), colour, run: `${muted ? 0 : 1}.${series}.${run}` };
      return [{ point, dotted, fill: incomplete ? ink.paper : colour }];
    });
  });
  const at = { x: position('x', frame.x), y: position('y', frame.y) };
  const dense = slots.length > 120;
  const data = { values: points.map(({ point }) => point).sort((a, b) => Number(a.run[0]) - Number(b.run[0])) };
  const dots = points.filter(({ dotted }) => dotted).map(({ point, fill }) => ({ ...point, fill }));

  const area: Layer = {
    data,
    mark: { type: 'area', color: colourOf(0), opacity: 0.09 },
    encoding: { ...at, y2: { datum: 0 }, detail: { field: 'run' } },
  };
  return [
    ...(panel.series.length === 1 && frame.y.domain[0] <= 0 ? [area] : []),
    {
      data,
      mark: { type: 'line', strokeWidth: dense ? 1 : 2, strokeJoin: 'round', strokeCap: 'round' },
      encoding: { ...at, color: ownColour, detail: { field: 'run' } },
    },
    {
      data: { values: dots },
      mark: { type: 'point', size: dots.length > 60 ? 4 : 28, strokeWidth: 1.5, opacity: 1 },
      encoding: { ...at, stroke: ownColour, fill: { ...ownColour, field: 'fill' } },
    },
    {
      data: { values: callouts(slots, panel, frame, language) },
      mark: { type: 'text', dx: { expr: 'datum.dx' }, dy: { expr: 'datum.dy' }, color: { expr: 'datum.colour' } },
      encoding: { ...at, text: { field: 'text' } },
    },
  ];
}

/** The peak of a lone line, and the word for each incomplete bucket. */
function callouts(slots: readonly Slot[], panel: Panel, { x, y, width, height }: Frame, language: Language): object[] {
  const tops = slots.flatMap((slot, i) => {
    const values = panel.series.flatMap((series) => series.values[i] ?? []);
    return values.length > 0 ? [{ slot, values: values.sort((a, b) => b.comparedTo(a)) }] : [];
  });
  const callout = (at: number, value: number, text: string, dy: number, colour: string): object => {
    const centre = ((at - x.domain[0]) / (x.domain[1] - x.domain[0])) * width;
    const half = textWidth(text, smallFontSize) / 2;
    return { x: at, y: value, text, colour, dy, dx: Math.min(Math.max(centre, half), width - half + 4) - centre };
  };

  const labels = [tops[0], tops.at(-1)].flatMap((top) => {
    if (!top?.slot.incomplete) return [];
    const lowest = top.values.at(-1)?.toNumber() ?? 0;
    const roomBelow = ((lowest - y.domain[0]) / (y.domain[1] - y.domain[0])) * height > 24;
    // With no room under its points, the word goes above the plot, clear of every line.
    return [
      callout(top.slot.at, roomBelow ? lowest : y.domain[1], top.slot.incomplete, roomBelow ? 14 : -10, ink.soft),
    ];
  });
  const peak = tops
    .flatMap(({ slot, values: [value] }) => (value && !slot.incomplete ? [{ at: slot.at, value }] : []))
    .sort((a, b) => b.value.comparedTo(a.value))[0];
  if (!peak || panel.series.length > 1) return labels;
  const text = valueLabel(peak.value, panel.measure, language);
  // A label centred on the last complete point would cover the incomplete one beside it.
  const crowded = tops.at(-1)?.slot.incomplete && tops.at(-2)?.slot.at === peak.at;
  const shift = crowded ? (textWidth(text, smallFontSize) / 2 / width) * (x.domain[1] - x.domain[0]) : 0;
  return [...labels, callout(peak.at - shift, peak.value.toNumber(), text, -12, ink.strong)];
}
