import type { Cell } from '../../sql/result.js';
import { ExactDecimal } from '../../text/exact-decimal.js';
import type { FieldBands } from '../model.js';
import type { MetricBands } from '../queries/metric-query.js';

/** These suit an amount of any size, so the data need not be read first. Bands with no rows are not shown. */
const defaultEdges = [
  0,
  ...Array.from({ length: 10 }, (_, power) => [1, 2, 5].map((each) => each * 10 ** power)).flat(),
];

/** In order, each once. */
export function bandEdges({ edges = defaultEdges }: MetricBands): number[] {
  return [...new Set(edges)].sort((a, b) => a - b);
}

/** The words for a band, from its number in the SQL. They are the same in every language. */
export function bandLabel(cell: Cell, bands: FieldBands): Cell {
  if (cell === null) return null;
  const index = Number(cell);
  const { step, edges } = bands;
  const [from, to] =
    step && !edges
      ? [index, index + 1].map((count) => new ExactDecimal(step).times(count).toNumber())
      : [bandEdges(bands)[index - 1], bandEdges(bands)[index]];
  if (bands.ofDays && [from, to].every((edge) => Number.isInteger(edge ?? 0))) {
    if (from === undefined || to === undefined) return from === undefined ? `≤ ${(to ?? 0) - 1}` : `> ${from - 1}`;
    return to - 1 === from ? String(from) : `${from}${to <= 0 ? ' – ' : '–'}${to - 1}`;
  }
  if (from === undefined) return `< ${formatEdge(to ?? 0)}`;
  if (to === undefined) return `≥ ${formatEdge(from)}`;
  return `${formatEdge(from)}${to < 0 ? ' – ' : '–'}${formatEdge(to)}`;
}

function formatEdge(edge: number): string {
  return edge.toLocaleString('en-US', { maximumFractionDigits: 10 });
}
