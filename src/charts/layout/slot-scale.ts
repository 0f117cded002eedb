import { formatMonthDay, formatMonthName, formatQuarter, formatYear } from '../../results/format/format-bucket.js';
import type { Language } from '../../text/language.js';
import type { Grain } from '../../text/periods/period.js';
import { dayMs, monthIndexToMs, toMonthIndex } from '../../text/periods/wall-clock-time.js';
import { smallFontSize } from '../theme.js';
import type { ChartLayout } from './chart-layout.js';
import type { ChartScale } from './layers.js';
import type { AxisSlot } from './plot-data.js';
import { maxTextWidth, truncateToWidth, wrapToWidth } from './text-fit.js';

type AxisTick = ChartScale['ticks'][number];
type TickUnit = Grain | 'clock';

/** The horizontal axis: as many labels as fit in `width`, and `margin` slots of room at each end. */
export function buildSlotScale(
  slots: readonly AxisSlot[],
  { axisKind, axis }: ChartLayout,
  room: { readonly width: number; readonly margin: number },
  language: Language,
): ChartScale {
  const [first, last] = [slots[0]?.at ?? 0, slots.at(-1)?.at ?? 0];
  const margin = Math.max(room.margin, (last - first) * 0.02) || 0.5;
  const domain = [first - margin, last + margin] as const;
  const perSlot = room.width / (domain[1] - domain[0]);
  if (axisKind === 'categories') {
    const fit = (label: string): string[] =>
      wrapToWidth(label, perSlot + 2) ?? [truncateToWidth(label, perSlot - 4, smallFontSize)];
    return { domain, ticks: slots.map(({ at, label }) => ({ at, lines: fit(label) })) };
  }

  const fits = (ticks: readonly AxisTick[]): boolean => {
    const needed =
      maxTextWidth(
        ticks.map(({ lines }) => lines[0] ?? ''),
        smallFontSize,
      ) + 9;
    return ticks.every((tick, i) => i === 0 || (tick.at - (ticks[i - 1]?.at ?? 0)) * perSlot >= needed);
  };
  const candidates = axisKind === 'scale' ? numberTicks(first, last) : timeTicks(slots, axis[0]?.grain, language);
  for (const ticks of candidates) if (ticks.length > 0 && fits(ticks)) return { domain, ticks };
  return { domain, ticks: slots.slice(0, 1).map(({ at, label }) => ({ at, lines: [label] })) };
}

/** No axis has room for more. */
const maxTicks = 24;

function* numberTicks(first: number, last: number): Generator<AxisTick[]> {
  for (const step of [1, 2, 5, 10, 20, 50, 100, 200])
    yield multiples(first, last, step).map((at) => ({ at, lines: [String(at)] }));
}

/** Yields sets of ticks at round times, from dense to sparse. */
function* timeTicks(slots: readonly AxisSlot[], grain: Grain | undefined, language: Language): Generator<AxisTick[]> {
  const [start, end] = [slots[0]?.ms ?? 0, slots.at(-1)?.ms ?? 0];
  const span = slots.at(-1)?.at ?? 0;
  const byMonth = grain === 'month' || grain === 'quarter' || grain === 'year';
  const measure = byMonth ? toMonthIndex : (ms: number): number => ms;
  const ticksAt = (moments: readonly number[], unit: TickUnit): AxisTick[] =>
    moments.map((ms, i) => {
      const [label, context] = tickText(ms, unit, language);
      const repeated = i > 0 && context === tickText(moments[i - 1] ?? 0, unit, language)[1];
      const at = ((measure(ms) - measure(start)) / (measure(end) - measure(start) || 1)) * span;
      return { at, lines: context && !repeated ? [label, context] : [label] };
    });

  if (!grain)
    for (const minutes of [1, 5, 15, 30, 60, 120, 180, 360, 720])
      yield ticksAt(multiples(start, end, minutes * 60_000), 'clock');
  if (!byMonth)
    for (const days of grain === 'week' ? [7, 14] : [1, 2, 3, 7, 14]) {
      const origin = Math.ceil(start / dayMs) * dayMs;
      yield ticksAt(
        multiples(0, end - origin, days * dayMs).map((ms) => origin + ms),
        'day',
      );
    }

  // Fiscal quarters and years start in months of their own, and are labelled by those.
  const minMonthStep = grain === 'year' ? 12 : grain === 'quarter' ? 3 : 1;
  const offset = toMonthIndex(start) % minMonthStep;
  const from = toMonthIndex(start) + (monthIndexToMs(toMonthIndex(start)) < start ? 1 : 0);
  for (const months of [1, 2, 3, 6, 12, 24, 60, 120, 240, 600, 1200, 6000, 24_000]) {
    if (months % minMonthStep !== 0) continue;
    const unit = offset ? 'month' : months >= 12 ? 'year' : grain === 'quarter' ? 'quarter' : 'month';
    const numbers = multiples(from - offset, toMonthIndex(end) - offset, months);
    yield ticksAt(
      numbers.map((number) => monthIndexToMs(number + offset)),
      unit,
    );
  }
}

/** A tick's label, and what goes under it whenever that changes. */
function tickText(ms: number, unit: TickUnit, language: Language): [label: string, context?: string] {
  if (unit === 'clock') return [new Date(ms).toISOString().slice(11, 16), formatMonthDay(ms, language)];
  if (unit === 'year') return [formatYear(ms, 'en')];
  const label =
    unit === 'quarter' ? formatQuarter(ms) : (unit === 'month' ? formatMonthName : formatMonthDay)(ms, language);
  return [label, formatYear(ms, 'en')];
}

function multiples(from: number, to: number, step: number): number[] {
  const first = Math.ceil(from / step);
  const length = Math.floor(to / step) - first + 1;
  return length > maxTicks ? [] : Array.from({ length }, (_, i) => (first + i) * step);
}
