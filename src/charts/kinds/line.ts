import type { Language } from '../../text/language.js';
import type { ChartLayout } from '../layout/chart-layout.js';
import { buildFramedViews, type ChartFrame } from '../layout/frame.js';
import { type ChartLayer, type ChartView, colourFromData, positionEncoding } from '../layout/layers.js';
import type { AxisSlot, ChartPanel, PlotData } from '../layout/plot-data.js';
import { textWidth } from '../layout/text-fit.js';
import { tooltipText } from '../layout/tooltip.js';
import { buildValueScale, formatMarkValue } from '../layout/value-scale.js';
import { chartColours, seriesColour, smallFontSize } from '../theme.js';

/** Past this many points, dots would hide the line. */
const maxPointsWithDots = 32;

export function lineViews(plot: PlotData, layout: ChartLayout, language: Language): ChartView[] {
  return buildFramedViews(plot, layout, language, {
    margin: 0,
    scale: ({ series, measure }) => {
      const values = series.flatMap((line) => line.values.flatMap((value) => (value ? [value.toNumber()] : [])));
      return buildValueScale(values, measure, language, true);
    },
    marks: (panel, frame) => lineMarks(plot.slots, panel, frame, language),
  });
}

function lineMarks(slots: readonly AxisSlot[], panel: ChartPanel, frame: ChartFrame, language: Language): ChartLayer[] {
  const points = panel.series.flatMap(({ label: name, values, muted }, series) => {
    let run = 0;
    // An incomplete bucket is not joined to the line, because it would look like a fall.
    const joined = (i: number): boolean => {
      const [before, slot] = [slots[i - 1], slots[i]];
      if (!before || !slot || !values[i - 1] || !values[i]) return false;
      return slot.at - before.at <= 1 && !before.incomplete && !slot.incomplete;
    };
    return slots.flatMap((slot, i) => {
      const { at, incomplete } = slot;
      const value = values[i];
      if (!value) return [];
      if (!joined(i)) run += 1;
      const colour = seriesColour(series, muted);
      const dotted =
        (slots.length * panel.series.length <= maxPointsWithDots && !muted) || !(joined(i) || joined(i + 1));
      const point = { x: at, y: value.toNumber(), colour, run: `${muted ? 0 : 1}.${series}.${run}` };
      return [
        {
          point,
          tip: tooltipText(slot, [name, value, panel.measure]),
          dotted,
          fill: incomplete ? chartColours.paper : colour,
        },
      ];
    });
  });
  const at = { x: positionEncoding('x', frame.x), y: positionEncoding('y', frame.y) };
  const dense = slots.length > 120;
  const data = {
    values: points.map(({ point, tip }) => ({ ...point, tip })).sort((a, b) => Number(a.run[0]) - Number(b.run[0])),
  };
  const dots = points.filter(({ dotted }) => dotted).map(({ point, fill }) => ({ ...point, fill }));

  const area: ChartLayer = {
    data,
    mark: { type: 'area', color: seriesColour(0), opacity: 0.09 },
    encoding: { ...at, y2: { datum: 0 }, detail: { field: 'run' } },
  };
  return [
    ...(panel.series.length === 1 && frame.y.domain[0] <= 0 ? [area] : []),
    {
      data,
      mark: { type: 'line', strokeWidth: dense ? 1 : 2, strokeJoin: 'round', strokeCap: 'round' },
      encoding: { ...at, color: colourFromData, detail: { field: 'run' } },
    },
    {
      data: { values: dots },
      mark: { type: 'point', size: dots.length > 60 ? 4 : 28, strokeWidth: 1.5, opacity: 1 },
      encoding: { ...at, stroke: colourFromData, fill: { ...colourFromData, field: 'fill' } },
    },
    {
      data: { values: callouts(slots, panel, frame, language) },
      mark: { type: 'text', dx: { expr: 'datum.dx' }, dy: { expr: 'datum.dy' }, color: { expr: 'datum.colour' } },
      encoding: { ...at, text: { field: 'text' } },
    },
  ];
}

/** Labels for the peak of a single line, and for each incomplete bucket. */
function callouts(
  slots: readonly AxisSlot[],
  panel: ChartPanel,
  { x, y, width, height }: ChartFrame,
  language: Language,
): object[] {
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
      callout(
        top.slot.at,
        roomBelow ? lowest : y.domain[1],
        top.slot.incomplete,
        roomBelow ? 14 : -10,
        chartColours.soft,
      ),
    ];
  });
  const peak = tops
    .flatMap(({ slot, values: [value] }) => (value && !slot.incomplete ? [{ at: slot.at, value }] : []))
    .sort((a, b) => b.value.comparedTo(a.value))[0];
  if (!peak || panel.series.length > 1) return labels;
  const text = formatMarkValue(peak.value, panel.measure, language);
  // A label centred on the last complete point would cover the incomplete one beside it.
  const crowded = tops.at(-1)?.slot.incomplete && tops.at(-2)?.slot.at === peak.at;
  const shift = crowded ? (textWidth(text, smallFontSize) / 2 / width) * (x.domain[1] - x.domain[0]) : 0;
  return [...labels, callout(peak.at - shift, peak.value.toNumber(), text, -12, chartColours.strong)];
}
