import type { DescribedColumn } from '../results/describe.js';
import { isNumeral } from '../results/exact.js';
import { momentOf } from '../results/moment.js';
import { derivedOf, keyIn, type Shape, valueIn } from '../results/shape.js';

/** Which columns of a result go where in a chart. */
export interface Layout {
  /** A scale is an ordered run of whole numbers, such as hours. */
  readonly along: 'time' | 'scale' | 'categories';
  readonly axis: readonly DescribedColumn[];
  /** The columns whose values get a colour each. */
  readonly split: readonly DescribedColumn[];
  /** The measures drawn, in groups that can share a value axis. */
  readonly panels: readonly (readonly DescribedColumn[])[];
  /** How many places along the axis, and how many colours, the rows ask for. */
  readonly slots: number;
  readonly series: number;
}

const maxPanels = 3;
const maxShared = 4;
/** Past this ratio the smaller measure would lie flat along the axis. */
const maxScaleRatio = 8;

export function layoutOf(shape: Shape): Layout | undefined {
  const measures = shape.measures.filter((measure) => isDrawable(shape, measure));
  if (shape.rows.length < 2 || shape.keys.length === 0 || measures.length === 0) return undefined;
  const count = (columns: readonly DescribedColumn[]): number =>
    new Set(shape.rows.map((row) => keyIn(row, columns))).size;

  const axis = axisOf(shape, count);
  const split = shape.keys.filter((key) => !axis.includes(key));
  const [first] = axis;
  const scale = axis.length === 1 && first?.nature === 'scale' && runsUp(shape, first, split);
  const along = first === shape.time ? 'time' : scale ? 'scale' : 'categories';
  if (along === 'time' && first && !shape.rows.some((row) => momentOf(row[first.index]))) return undefined;

  const slots = count(axis);
  // Colours are taken by the split, and a long list of bars leaves no room for a second panel.
  const room = along !== 'categories' || slots <= 6 ? maxPanels : slots <= 10 ? 2 : 1;
  const panels = split.length > 0 ? [measures.slice(0, 1)] : panelsOf(shape, measures).slice(0, room);
  const compared = split.length === 0 && measures.some((measure) => derivedOf(shape, measure, 'previous'));
  const series = split.length > 0 ? count(split) : Math.max(compared ? 2 : 1, ...panels.map((panel) => panel.length));
  return { along, axis, split, panels, slots, series };
}

/** A measure needs a value, and a size that an axis can label. */
export function isDrawable(shape: Shape, measure: DescribedColumn): boolean {
  const columns = shape.columns.filter((column) => column === measure || column.derived?.of === measure.name);
  const drawn = columns.filter(({ derived }) => !derived || derived.kind === 'previous' || derived.kind === 'running');
  const limit = measure.format === 'percent' ? 1e4 : 1e15;
  const sizes = drawn.map((column) => sizeOf(shape, column));
  return (
    shape.rows.some((row) => valueIn(row, measure)) &&
    sizes.every((size) => size === 0 || (size > 1e-9 && size < limit))
  );
}

function sizeOf({ rows }: Shape, { index }: DescribedColumn): number {
  return rows.reduce((most, row) => (isNumeral(row[index]) ? Math.max(most, Math.abs(Number(row[index]))) : most), 0);
}

function axisOf(shape: Shape, count: (columns: readonly DescribedColumn[]) => number): readonly DescribedColumn[] {
  const [first, second] = shape.keys;
  if (!first || !second || shape.keys.length > 2) return shape.time ? [shape.time] : shape.keys;
  // A year and a month number: the months run along, with a line for each year.
  const scale = shape.keys.findLast((key) => key.nature === 'scale');
  if (scale && (!shape.time || shape.time.grain === 'year')) return [scale];
  if (shape.time) return [shape.time];
  // Cities within countries fill no grid, so each pair is a bar of its own.
  const [across, within] = [count([first]), count([second])];
  const grid = shape.rows.length > Math.max(across, within) && shape.rows.length >= 0.4 * across * within;
  if (!grid) return shape.keys;
  return within > 6 && across < within ? [second] : [first];
}

/** Hours sorted by their sales are a ranking. */
function runsUp(shape: Shape, scale: DescribedColumn, split: readonly DescribedColumn[]): boolean {
  const steps = shape.rows.map((row) => Number(row[scale.index] ?? Number.NaN));
  return steps.every((step, i) => !Number.isNaN(step) && (split.length > 0 || step > (steps[i - 1] ?? -1)));
}

function panelsOf(shape: Shape, measures: readonly DescribedColumn[]): DescribedColumn[][] {
  const sizes = new Map(measures.map((measure) => [measure, sizeOf(shape, measure)]));
  const alike = (a: DescribedColumn, b: DescribedColumn): boolean => {
    const ratio = (sizes.get(a) ?? 0) / (sizes.get(b) ?? 0);
    // Of an inferred measure the unit is unknown, but an average is no count, nor is money.
    const kindred = a.inferred
      ? a.additive === b.additive && a.decimals > 0 === b.decimals > 0
      : (a.format ?? 'number') === (b.format ?? 'number');
    const own = [a, b].some((measure) => derivedOf(shape, measure, 'previous'));
    return kindred && a.unit === b.unit && !own && ratio <= maxScaleRatio && ratio >= 1 / maxScaleRatio;
  };
  const panels: DescribedColumn[][] = [];
  for (const measure of measures) {
    const panel = panels.find((group) => group.length < maxShared && group.every((other) => alike(other, measure)));
    if (panel) panel.push(measure);
    else panels.push([measure]);
  }
  return panels;
}
