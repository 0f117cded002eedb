import type { Language } from '../language.js';
import { sumOf } from '../results/exact.js';
import { numberText } from '../results/number-text.js';
import { inPixels, ownColour, titleOf, type View } from './layers.js';
import type { Plot } from './plot.js';
import { clipped, widest } from './text-fit.js';
import { chartWidth, colourOf, ink, smallFontSize } from './theme.js';
import { valueLabel } from './value-scale.js';

const radius = 80;
const lineHeight = 24;

/** A ring, with its slices listed beside it. Percentages are written only of a measure known to add up. */
export function pieViews({ slots, panels, remarks }: Plot, language: Language): View[] {
  return panels.slice(0, 1).map(({ measure, series: [series] }) => {
    const values = series?.values ?? [];
    const total = measure.additive === true ? sumOf(values) : null;
    const height = Math.max(radius * 2, slots.length * lineHeight) + 4;
    const left = radius * 2 + 22;
    const slices = slots.map((slot, i) => {
      const value = values[i];
      const share = value && total && numberText(value.div(total), { format: 'percent', decimals: 1 });
      return {
        order: i,
        size: value?.toNumber() ?? 0,
        colour: colourOf(i, slot.other ? 'other' : undefined),
        x: left,
        y: height / 2 + (i - (slots.length - 1) / 2) * lineHeight,
        name: slot.label,
        figure: value ? (share ?? valueLabel(value, measure, language)) : '—',
      };
    });
    const room =
      chartWidth -
      left -
      20 -
      widest(
        slices.map(({ figure }) => figure),
        smallFontSize,
      );
    const data = { values: slices.map((slice) => ({ ...slice, name: clipped(slice.name, room, smallFontSize) })) };
    const centre = { x: radius, y: height / 2 };

    return {
      title: titleOf({ title: series?.label ?? '', measure }, remarks),
      width: chartWidth,
      height,
      layer: [
        {
          data,
          mark: { type: 'arc', ...centre, radius, radius2: radius * 0.6, stroke: ink.paper, strokeWidth: 1.5 },
          encoding: {
            theta: { field: 'size', type: 'quantitative' },
            order: { field: 'order', type: 'quantitative' },
            color: ownColour,
          },
        },
        {
          data: { values: [{ text: total ? valueLabel(total, measure, language) : '' }] },
          mark: { type: 'text', ...centre, fontSize: 16 },
          encoding: { text: { field: 'text' } },
        },
        { data, mark: { type: 'circle', size: 90, opacity: 1 }, encoding: { ...inPixels, color: ownColour } },
        { data, mark: { type: 'text', align: 'left', dx: 11 }, encoding: { ...inPixels, text: { field: 'name' } } },
        {
          data,
          mark: { type: 'text', align: 'right', x: chartWidth, color: ink.soft },
          encoding: { y: inPixels.y, text: { field: 'figure' } },
        },
      ],
    };
  });
}
