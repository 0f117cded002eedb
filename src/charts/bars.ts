import { type Exact, sumOf } from '../results/exact.js';
import type { Panel, Slot } from './plot.js';
import { colourOf, lossColour } from './theme.js';

/** One bar, whichever way it points: from `start` to `end` in value, as `lane` of `lanes` within its slot. */
export interface Bar {
  readonly slot: Slot;
  readonly lane: number;
  readonly start: number;
  readonly end: number;
  readonly colour: string;
  readonly opacity: number;
  /** The figure to write at its end. */
  readonly figure?: Exact;
}

export function barsOf(slots: readonly Slot[], { series, measure }: Panel, stacked: boolean): Bar[] {
  // The earlier period stands first.
  const lanes = series
    .map((line, i) => ({ ...line, i }))
    .sort((a, b) => Number(b.muted === 'previous') - Number(a.muted === 'previous'));
  return slots.flatMap((slot, at) => {
    const top = lanes.findLast(({ values }) => values[at]);
    // A stack's total is written only when it is known to be one.
    const total = measure.additive === true ? sumOf(lanes.map(({ values }) => values[at] ?? null)) : null;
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
        colour: alone && value.lt(0) ? lossColour : colourOf(line.i, alone && slot.other ? 'other' : line.muted),
        opacity: slot.incomplete ? 0.4 : 1,
        figure: stacked ? (line === top && total) || undefined : value,
      };
      if (stacked) start = bar.end;
      return [bar];
    });
  });
}
