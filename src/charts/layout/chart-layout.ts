import type { DescribedColumn } from '../../results/describe-columns.js';
import { findDerivedColumns, numericCellValue, type ResultShape, rowGroupKey } from '../../results/result-shape.js';
import { isNumericText } from '../../text/exact-decimal.js';
import { parseWallClockTime } from '../../text/periods/wall-clock-time.js';

/** Which columns of a result go where in a chart. */
export interface ChartLayout {
  /** A scale is an ordered run of whole numbers, such as hours. */
  readonly axisKind: 'time' | 'scale' | 'categories';
  readonly axis: readonly DescribedColumn[];
  /** The columns whose values get a colour each. */
  readonly split: readonly DescribedColumn[];
  /** The measures drawn, in groups that can share a value axis. */
  readonly panels: readonly (readonly DescribedColumn[])[];
  /** The number of positions on the axis, and the number of colours, that the rows need. */
  readonly slotCount: number;
  readonly seriesCount: number;
}

const maxPanels = 3;
const maxMeasuresPerPanel = 4;
/** Past this ratio the smaller measure would lie flat along the axis. */
const maxScaleRatio = 8;

export function chooseChartLayout(shape: ResultShape): ChartLayout | undefined {
  const measures = shape.measures.filter((measure) => isPlottableMeasure(shape, measure));
  if (shape.rows.length < 2 || shape.keys.length === 0 || measures.length === 0) return undefined;
  const count = (columns: readonly DescribedColumn[]): number =>
    new Set(shape.rows.map((row) => rowGroupKey(row, columns))).size;

  const axis = chooseAxisColumns(shape, count);
  const split = shape.keys.filter((key) => !axis.includes(key));
  const [first] = axis;
  const scale = axis.length === 1 && first?.nature === 'scale' && isAscendingScale(shape, first, split);
  const axisKind = first === shape.time ? 'time' : scale ? 'scale' : 'categories';
  if (axisKind === 'time' && first && !shape.rows.some((row) => parseWallClockTime(row[first.index]))) return undefined;

  const slots = count(axis);
  // Colours are taken by the split, and a long list of bars leaves no room for a second panel.
  const panelLimit = axisKind !== 'categories' || slots <= 6 ? maxPanels : slots <= 10 ? 2 : 1;
  const panels = split.length > 0 ? [measures.slice(0, 1)] : groupIntoPanels(shape, measures).slice(0, panelLimit);
  const compared = measures.map((measure) => 1 + findBaselines(shape, measure).length);
  const series = split.length > 0 ? count(split) : Math.max(...compared, ...panels.map((panel) => panel.length));
  return { axisKind, axis, split, panels, slotCount: slots, seriesCount: series };
}

/** What a measure is drawn against, on one scale with it. */
export function findBaselines(shape: ResultShape, measure: DescribedColumn): DescribedColumn[] {
  return [...findDerivedColumns(shape, measure, 'target'), ...findDerivedColumns(shape, measure, 'previous')];
}

/** A measure needs a value, and a size that an axis can label. */
export function isPlottableMeasure(shape: ResultShape, measure: DescribedColumn): boolean {
  const columns = shape.columns.filter((column) => column === measure || column.derived?.of === measure.name);
  const drawn = columns.filter(({ derived }) => !derived || ['previous', 'target', 'running'].includes(derived.kind));
  const limit = measure.format === 'percent' ? 1e4 : 1e15;
  const sizes = drawn.map((column) => maxAbsoluteValue(shape, column));
  return (
    shape.rows.some((row) => numericCellValue(row, measure)) &&
    sizes.every((size) => size === 0 || (size > 1e-9 && size < limit))
  );
}

function maxAbsoluteValue({ rows }: ResultShape, { index }: DescribedColumn): number {
  return rows.reduce(
    (most, row) => (isNumericText(row[index]) ? Math.max(most, Math.abs(Number(row[index]))) : most),
    0,
  );
}

function chooseAxisColumns(
  shape: ResultShape,
  count: (columns: readonly DescribedColumn[]) => number,
): readonly DescribedColumn[] {
  const [first, second] = shape.keys;
  if (!first || !second || shape.keys.length > 2) return shape.time ? [shape.time] : shape.keys;
  // A year and a month number: the months run along, with a line for each year.
  const scale = shape.keys.findLast((key) => key.nature === 'scale');
  if (scale && (!shape.time || shape.time.grain === 'year')) return [scale];
  if (shape.time) return [shape.time];
  // Nested keys, such as cities within countries, do not form a grid, so each pair gets its own bar.
  const [across, within] = [count([first]), count([second])];
  const grid = shape.rows.length > Math.max(across, within) && shape.rows.length >= 0.4 * across * within;
  if (!grid) return shape.keys;
  return within > 6 && across < within ? [second] : [first];
}

/** Hours sorted by their sales are a ranking. */
function isAscendingScale(shape: ResultShape, scale: DescribedColumn, split: readonly DescribedColumn[]): boolean {
  const steps = shape.rows.map((row) => Number(row[scale.index] ?? Number.NaN));
  return steps.every((step, i) => !Number.isNaN(step) && (split.length > 0 || step > (steps[i - 1] ?? -1)));
}

function groupIntoPanels(shape: ResultShape, measures: readonly DescribedColumn[]): DescribedColumn[][] {
  const sizes = new Map(measures.map((measure) => [measure, maxAbsoluteValue(shape, measure)]));
  const canShareAxis = (a: DescribedColumn, b: DescribedColumn): boolean => {
    const ratio = (sizes.get(a) ?? 0) / (sizes.get(b) ?? 0);
    // The unit of an inferred measure is unknown, but averages and money should not share an axis with counts.
    const sameKind = a.inferred
      ? a.additive === b.additive && a.decimals > 0 === b.decimals > 0
      : (a.format ?? 'number') === (b.format ?? 'number');
    const own = [a, b].some((measure) => findBaselines(shape, measure).length > 0);
    return sameKind && a.unit === b.unit && !own && ratio <= maxScaleRatio && ratio >= 1 / maxScaleRatio;
  };
  const panels: DescribedColumn[][] = [];
  for (const measure of measures) {
    const panel = panels.find(
      (group) => group.length < maxMeasuresPerPanel && group.every((other) => canShareAxis(other, measure)),
    );
    if (panel) panel.push(measure);
    else panels.push([measure]);
  }
  return panels;
}
