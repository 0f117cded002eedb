import type { DescribedColumn } from '../results/describe.js';
import { type Exact, sumOf } from '../results/exact.js';
import { columnText, rowText, type ValueWords } from '../results/labels.js';
import { bucketsBetween, momentOf } from '../results/moment.js';
import { derivedOf, keyIn, orderOf, type Row, type Shape, valueIn } from '../results/shape.js';
import type { Layout } from './layout.js';
import { drawable } from './text-fit.js';

export interface ChartWords extends ValueWords {
  readonly previous: string;
  readonly soFar: string;
  readonly inPart: string;
  readonly cutOff: string;
  other(count: number): string;
  shown(which: 'first' | 'largest', shown: number, count: number): string;
  running(measure: string): string;
}

/** A result's values arranged for drawing. Names are only ever labels, so no name can be mistaken for a field. */
export interface Plot {
  readonly slots: readonly Slot[];
  readonly panels: readonly Panel[];
  /** What was left out. */
  readonly remarks: readonly string[];
}

export interface Slot {
  /** Neighbours are 1 apart; a wider step is a gap. */
  readonly at: number;
  readonly label: string;
  readonly ms?: number;
  /** The word for an incomplete bucket. */
  readonly incomplete?: string;
  readonly other?: boolean;
}

export interface Panel {
  readonly title: string;
  readonly measure: DescribedColumn;
  readonly series: readonly Series[];
}

export interface Series {
  readonly label: string;
  /** One for each slot. */
  readonly values: readonly (Exact | null)[];
  /** Drawn in grey. */
  readonly muted?: 'previous' | 'other';
}

interface Group {
  readonly rows: readonly Row[];
  readonly label: string;
  readonly other?: boolean;
}

export const maxSeries = 7;
export const maxSlices = 7;

/** Categories past `maxSlots` are folded; with `running`, a running total is drawn in its measure's place. */
export function plotOf(
  shape: Shape,
  layout: Layout,
  options: { readonly maxSlots: number; readonly running?: boolean },
  words: ChartWords,
): Plot {
  const remarks = shape.truncated ? [words.cutOff] : [];
  const fold = (groups: readonly Group[], limit: number): readonly Group[] => {
    if (groups.length <= limit) return groups;
    const measures = layout.panels.flat();
    const summable = shape.whole && measures.every((measure) => measure.additive === true);
    const { kept, which } = leading(groups, measures[0], Math.min(summable ? limit - 1 : limit, 12));
    if (!summable) remarks.push(words.shown(which, kept.size, groups.length));
    const rows = groups.flatMap((group) => (kept.has(group) ? [] : group.rows));
    const other = { rows, label: words.other(groups.length - kept.size), other: true };
    return [...kept, ...(summable ? [other] : [])];
  };

  const groups = groupsOf(shape.rows, layout.axis, words);
  const placed = place(layout.along === 'categories' ? fold(groups, options.maxSlots) : groups, shape, layout, words);
  const slotOf = new Map(placed.flatMap(({ rows }, i) => rows.map((row) => [row, i] as const)));
  const valuesOf = (rows: readonly Row[], column: DescribedColumn): (Exact | null)[] => {
    const values: (Exact | null)[] = placed.map(() => null);
    for (const row of rows) {
      const slot = slotOf.get(row);
      if (slot !== undefined) values[slot] = sumOf([values[slot] ?? null, valueIn(row, column)]);
    }
    return values;
  };

  const splits = layout.split.length > 0 ? fold(groupsOf(shape.rows, layout.split, words), maxSeries) : undefined;
  const panels = layout.panels.flatMap((measures): Panel[] => {
    const [measure] = measures;
    if (!measure) return [];
    // Running totals of several series skip buckets, so they cannot be added into "Other".
    const running =
      options.running && measures.length === 1 && !splits?.at(-1)?.other && derivedOf(shape, measure, 'running');
    const previous = !running && derivedOf(shape, measure, 'previous');
    const name = (column: DescribedColumn): string => drawable(columnText(column, words.language));
    const series: Series[] = splits
      ? splits.map(({ rows, label, other }) => ({
          label,
          values: valuesOf(rows, running || measure),
          muted: other ? 'other' : undefined,
        }))
      : measures.map((column) => ({ label: name(column), values: valuesOf(shape.rows, running || column) }));
    if (previous && !splits)
      series.push({ label: words.previous, values: valuesOf(shape.rows, previous), muted: 'previous' });
    return [{ title: running ? words.running(name(measure)) : measures.map(name).join(' / '), measure, series }];
  });
  return { slots: placed.map(({ slot }) => slot), panels, remarks };
}

/** In the order of their first rows. */
function groupsOf(rows: readonly Row[], columns: readonly DescribedColumn[], words: ChartWords): Group[] {
  const groups = new Map<string, { rows: Row[]; label: string }>();
  for (const row of rows) {
    const key = keyIn(row, columns);
    const group = groups.get(key) ?? { rows: [], label: drawable(rowText(row, columns, words)) };
    group.rows.push(row);
    groups.set(key, group);
  }
  return [...groups.values()];
}

/** The first of a ranking, or else the largest; either way in the query's order. */
function leading(
  groups: readonly Group[],
  measure: DescribedColumn | undefined,
  count: number,
): { kept: Set<Group>; which: 'first' | 'largest' } {
  const sizes = groups.map((group) => {
    const values = group.rows.map((row) => valueIn(row, measure)).filter((value) => value !== null);
    const sum = sumOf(values)?.toNumber();
    return { group, size: sum !== undefined && measure?.additive === false ? sum / values.length : sum };
  });
  if (orderOf(sizes.map(({ size }) => size))) return { kept: new Set(groups.slice(0, count)), which: 'first' };
  const largest = sizes.toSorted((a, b) => Math.abs(b.size ?? 0) - Math.abs(a.size ?? 0)).slice(0, count);
  return {
    kept: new Set(sizes.filter((entry) => largest.includes(entry)).map(({ group }) => group)),
    which: 'largest',
  };
}

function place(
  groups: readonly Group[],
  shape: Shape,
  { along, axis }: Layout,
  words: ChartWords,
): { slot: Slot; rows: readonly Row[] }[] {
  const [column] = axis;
  const dated = axis.some(({ role }) => role === 'time');
  const entries = groups.map(({ rows, label, other }, i) => {
    const [row = []] = rows;
    const cell = column && row[column.index];
    const why = dated && !other && shape.incomplete(row);
    const incomplete = why ? (why === 'unfinished' ? words.soFar : words.inPart) : undefined;
    const ms = along === 'time' ? momentOf(cell)?.ms : undefined;
    return { rows, slot: { at: along === 'scale' ? Number(cell) : i, label, other, incomplete, ms } };
  });
  if (along !== 'time') return entries.sort((a, b) => a.slot.at - b.slot.at);

  const timed = entries.filter(({ slot }) => slot.ms !== undefined).sort((a, b) => (a.slot.ms ?? 0) - (b.slot.ms ?? 0));
  const moments = timed.map(({ slot }) => slot.ms ?? 0);
  const [start = 0] = moments;
  // Whole hours are buckets, with gaps between them; other timestamps are joined up.
  const hourMs = 3_600_000;
  const step = moments.every((ms) => ms % hourMs === 0) ? hourMs : (moments.at(-1) ?? 0) - start || 1;
  return timed.map(({ rows, slot }) => {
    const ms = slot.ms ?? 0;
    return {
      rows,
      slot: { ...slot, at: column?.grain ? bucketsBetween(start, ms, column.grain) : (ms - start) / step },
    };
  });
}
