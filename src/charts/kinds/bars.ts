import { type ExactDecimal, sumDecimals } from '../../text/exact-decimal.js';
import type { AxisSlot, ChartPanel } from '../layout/plot-data.js';
import { tooltipText } from '../layout/tooltip.js';
import { lossColour, seriesColour } from '../theme.js';

/** One bar, vertical or horizontal, from the value `start` to `end`. `lane` is its position within its slot. */
export interface ChartBar {
  readonly slot: AxisSlot;
  readonly lane: number;
  readonly start: number;
  readonly end: number;
  readonly colour: string;
  readonly opacity: number;
  readonly tip: string;
  /** The number shown at its end. */
  readonly figure?: ExactDecimal;
}

export function layOutBars(slots: readonly AxisSlot[], { series, measure }: ChartPanel, stacked: boolean): ChartBar[] {
  // The earlier period is drawn first.
  const lanes = series
    .map((line, i) => ({ ...line, i }))
    .sort((a, b) => Number(b.muted === 'previous') - Number(a.muted === 'previous'));
  return slots.flatMap((slot, at) => {
    const top = lanes.findLast(({ values }) => values[at]);
    // A stack's total is shown only when the measure is known to be additive.
    const total = measure.additive === true ? sumDecimals(lanes.map(({ values }) => values[at] ?? null)) : null;
    let start = 0;
    return lanes.flatMap((line, lane) => {
      const value = line.values[at];
      if (!value) return [];
      const alone = series.length === 1;
      const bar = {
        slot,
        lane: stacked ? 0 : lane,
        start,
        end: start + value.toNumber(),
        colour: alone && value.lt(0) ? lossColour : seriesColour(line.i, alone && slot.other ? 'other' : line.muted),
        opacity: slot.incomplete ? 0.4 : 1,
        tip: tooltipText(slot, [line.label, value, measure]),
        figure: stacked ? (line === top && total) || undefined : value,
      };
      if (stacked) start = bar.end;
      return [bar];
    });
  });
}
