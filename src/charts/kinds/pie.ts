import { formatNumber } from '../../results/format/format-number.js';
import { sumDecimals } from '../../text/exact-decimal.js';
import type { Language } from '../../text/language.js';
import { buildPanelTitle, type ChartView, colourFromData, pixelPosition } from '../layout/layers.js';
import type { PlotData } from '../layout/plot-data.js';
import { maxTextWidth, truncateToWidth } from '../layout/text-fit.js';
import { tooltipText } from '../layout/tooltip.js';
import { formatMarkValue } from '../layout/value-scale.js';
import { chartColours, chartWidth, seriesColour, smallFontSize } from '../theme.js';

const radius = 80;
const lineHeight = 24;

/** A donut chart with its slices listed beside it. Percentages are shown only for a measure known to be additive. */
export function pieViews({ slots, panels, remarks }: PlotData, language: Language): ChartView[] {
  return panels.slice(0, 1).map(({ measure, series: [series] }) => {
    const values = series?.values ?? [];
    const total = measure.additive === true ? sumDecimals(values) : null;
    const height = Math.max(radius * 2, slots.length * lineHeight) + 4;
    const left = radius * 2 + 22;
    const slices = slots.map((slot, i) => {
      const value = values[i];
      const share = value && total && formatNumber(value.div(total), { format: 'percent', decimals: 1 });
      return {
        order: i,
        size: value?.toNumber() ?? 0,
        colour: seriesColour(i, slot.other ? 'other' : undefined),
        x: left,
        y: height / 2 + (i - (slots.length - 1) / 2) * lineHeight,
        name: slot.label,
        tip: value ? tooltipText(slot, [series?.label ?? '', value, measure]) : slot.label,
        figure: value ? (share ?? formatMarkValue(value, measure, language)) : '—',
      };
    });
    const maxNameWidth =
      chartWidth -
      left -
      20 -
      maxTextWidth(
        slices.map(({ figure }) => figure),
        smallFontSize,
      );
    const data = {
      values: slices.map((slice) => ({ ...slice, name: truncateToWidth(slice.name, maxNameWidth, smallFontSize) })),
    };
    const centre = { x: radius, y: height / 2 };

    return {
      title: buildPanelTitle({ title: series?.label ?? '', measure }, remarks),
      width: chartWidth,
      height,
      layer: [
        {
          data,
          mark: { type: 'arc', ...centre, radius, radius2: radius * 0.6, stroke: chartColours.paper, strokeWidth: 1.5 },
          encoding: {
            theta: { field: 'size', type: 'quantitative' },
            order: { field: 'order', type: 'quantitative' },
            color: colourFromData,
          },
        },
        {
          data: { values: [{ text: total ? formatMarkValue(total, measure, language) : '' }] },
          mark: { type: 'text', ...centre, fontSize: 16 },
          encoding: { text: { field: 'text' } },
        },
        { data, mark: { type: 'circle', size: 90, opacity: 1 }, encoding: { ...pixelPosition, color: colourFromData } },
        {
          data,
          mark: { type: 'text', align: 'left', dx: 11 },
          encoding: { ...pixelPosition, text: { field: 'name' } },
        },
        {
          data,
          mark: { type: 'text', align: 'right', x: chartWidth, color: chartColours.soft },
          encoding: { y: pixelPosition.y, text: { field: 'figure' } },
        },
      ],
    };
  });
}
