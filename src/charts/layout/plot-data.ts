import { groupBy } from '../../base/group-by.js';
import type { DescribedColumn } from '../../results/describe-columns.js';
import { formatColumnLabel, formatRowLabel, type SpecialValueLabels } from '../../results/format/labels.js';
import {
  detectSortOrder,
  findDerivedColumn,
  numericCellValue,
  type ResultRow,
  type ResultShape,
  rowGroupKey,
} from '../../results/result-shape.js';
import { type ExactDecimal, sumDecimals } from '../../text/exact-decimal.js';
import type { PeriodBaseline } from '../../text/periods/period.js';
import { bucketsBetween, parseWallClockTime } from '../../text/periods/wall-clock-time.js';
import { type ChartLayout, findBaselines } from './chart-layout.js';
import { sanitizeChartText } from './text-fit.js';

export interface ChartLabels extends SpecialValueLabels {
  readonly previous: string;
  baseline(against: PeriodBaseline): string;
  readonly soFar: string;
  readonly inPart: string;
  readonly cutOff: string;
  other(count: number): string;
  shown(which: 'first' | 'largest', shown: number, count: number): string;
  running(measure: string): string;
}

/** A result's values arranged for drawing. Names are only ever labels, so no name can be mistaken for a field. */
export interface PlotData {
  readonly slots: readonly AxisSlot[];
  readonly panels: readonly ChartPanel[];
  /** What was left out. */
  readonly remarks: readonly string[];
}

export interface AxisSlot {
  /** Neighbours are 1 apart; a wider step is a gap. */
  readonly at: number;
  readonly label: string;
  readonly ms?: number;
  /** The label of an incomplete bucket. */
  readonly incomplete?: string;
  readonly other?: boolean;
}

export interface ChartPanel {
  readonly title: string;
  readonly measure: DescribedColumn;
  readonly series: readonly ChartSeries[];
}

export interface ChartSeries {
  readonly label: string;
  /** One for each slot. */
  readonly values: readonly (ExactDecimal | null)[];
  /** Drawn in grey. */
  readonly muted?: 'previous' | 'other';
}

interface PlotRowGroup {
  readonly rows: readonly ResultRow[];
  readonly label: string;
  readonly other?: boolean;
}

export const maxSeries = 7;
export const maxSlices = 7;

/**
 * Categories beyond `maxSlots` are merged into "Other" or dropped. With `running`, a running total is drawn instead of
 * its measure.
 */
export function buildPlotData(
  shape: ResultShape,
  layout: ChartLayout,
  options: { readonly maxSlots: number; readonly running?: boolean },
  words: ChartLabels,
): PlotData {
  const remarks = shape.truncated ? [words.cutOff] : [];
  const limitGroups = (groups: readonly PlotRowGroup[], limit: number): readonly PlotRowGroup[] => {
    if (groups.length <= limit) return groups;
    const measures = layout.panels.flat();
    const summable = shape.hasAllRows && measures.every((measure) => measure.additive === true);
    const { kept, which } = pickTopGroups(groups, measures[0], Math.min(summable ? limit - 1 : limit, 12));
    if (!summable) remarks.push(words.shown(which, kept.size, groups.length));
    const rows = groups.flatMap((group) => (kept.has(group) ? [] : group.rows));
    const other = { rows, label: words.other(groups.length - kept.size), other: true };
    return [...kept, ...(summable ? [other] : [])];
  };

  const groups = groupRows(shape.rows, layout.axis, words);
  const placed = assignAxisSlots(
    layout.axisKind === 'categories' ? limitGroups(groups, options.maxSlots) : groups,
    shape,
    layout,
    words,
  );
  const slotOf = new Map(placed.flatMap(({ rows }, i) => rows.map((row) => [row, i] as const)));
  const valuesOf = (rows: readonly ResultRow[], column: DescribedColumn): (ExactDecimal | null)[] => {
    const values: (ExactDecimal | null)[] = placed.map(() => null);
    for (const row of rows) {
      const slot = slotOf.get(row);
      if (slot !== undefined) values[slot] = sumDecimals([values[slot] ?? null, numericCellValue(row, column)]);
    }
    return values;
  };

  const splits =
    layout.split.length > 0 ? limitGroups(groupRows(shape.rows, layout.split, words), maxSeries) : undefined;
  const panels = layout.panels.flatMap((measures): ChartPanel[] => {
    const [measure] = measures;
    if (!measure) return [];
    // Running totals of several series skip buckets, so they cannot be added into "Other".
    const running =
      options.running &&
      measures.length === 1 &&
      !splits?.at(-1)?.other &&
      findDerivedColumn(shape, measure, 'running');
    const compared = running || splits ? [] : findBaselines(shape, measure);
    const name = (column: DescribedColumn): string => sanitizeChartText(formatColumnLabel(column, words.language));
    const series: ChartSeries[] = splits
      ? splits.map(({ rows, label, other }) => ({
          label,
          values: valuesOf(rows, running || measure),
          muted: other ? 'other' : undefined,
        }))
      : measures.map((column) => ({ label: name(column), values: valuesOf(shape.rows, running || column) }));
    for (const column of compared) {
      const against = column.derived?.against;
      // Each bucket's previous one is the same line again.
      if (against === 'previous' && shape.time) continue;
      const label = against ? sanitizeChartText(words.baseline(against)) : column.goal ? name(column) : words.previous;
      series.push({ label, values: valuesOf(shape.rows, column), muted: 'previous' });
    }
    return [{ title: running ? words.running(name(measure)) : measures.map(name).join(' / '), measure, series }];
  });
  return { slots: placed.map(({ slot }) => slot), panels, remarks };
}

/** In the order of their first rows. */
function groupRows(
  rows: readonly ResultRow[],
  columns: readonly DescribedColumn[],
  words: ChartLabels,
): PlotRowGroup[] {
  return [...groupBy(rows, (row) => rowGroupKey(row, columns)).values()].map((own) => ({
    rows: own,
    label: sanitizeChartText(formatRowLabel(own[0] as ResultRow, columns, words)),
  }));
}

/** The first of a ranking, or else the largest; either way in the query's order. */
function pickTopGroups(
  groups: readonly PlotRowGroup[],
  measure: DescribedColumn | undefined,
  count: number,
): { kept: Set<PlotRowGroup>; which: 'first' | 'largest' } {
  const sizes = groups.map((group) => {
    const values = group.rows.map((row) => numericCellValue(row, measure)).filter((value) => value !== null);
    const sum = sumDecimals(values)?.toNumber();
    return { group, size: sum !== undefined && measure?.additive === false ? sum / values.length : sum };
  });
  if (detectSortOrder(sizes.map(({ size }) => size))) return { kept: new Set(groups.slice(0, count)), which: 'first' };
  const largest = sizes.toSorted((a, b) => Math.abs(b.size ?? 0) - Math.abs(a.size ?? 0)).slice(0, count);
  return {
    kept: new Set(sizes.filter((entry) => largest.includes(entry)).map(({ group }) => group)),
    which: 'largest',
  };
}

function assignAxisSlots(
  groups: readonly PlotRowGroup[],
  shape: ResultShape,
  { axisKind, axis }: ChartLayout,
  words: ChartLabels,
): { slot: AxisSlot; rows: readonly ResultRow[] }[] {
  const [column] = axis;
  const dated = axis.some(({ role }) => role === 'time');
  const entries = groups.map(({ rows, label, other }, i) => {
    const [row = []] = rows;
    const cell = column && row[column.index];
    const why = dated && !other && shape.incomplete(row);
    const incomplete = why ? (why === 'unfinished' ? words.soFar : words.inPart) : undefined;
    const ms = axisKind === 'time' ? parseWallClockTime(cell)?.ms : undefined;
    return { rows, slot: { at: axisKind === 'scale' ? Number(cell) : i, label, other, incomplete, ms } };
  });
  if (axisKind !== 'time') return entries.sort((a, b) => a.slot.at - b.slot.at);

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
