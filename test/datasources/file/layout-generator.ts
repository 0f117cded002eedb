import fc from 'fast-check';
import { file, type SheetSpec, styled, workbook } from './files.js';

const months = ['Jan', 'Feb', 'Mar'];

/** A flat table of sales by region, state, city and month, and the ways to lay it out. */
export const layoutArbitrary = fc.record({
  // The number of cities in each state of each region.
  shape: fc.array(fc.array(fc.integer({ min: 1, max: 4 }), { minLength: 1, maxLength: 3 }), {
    minLength: 2,
    maxLength: 4,
  }),
  amounts: fc.infiniteStream(fc.noBias(fc.integer({ min: -20, max: 900 }))),
  factor: fc.constantFrom(1, 10, 1.37),
  levels: fc.constantFrom(1, 2, 3),
  labels: fc.constantFrom('repeated', 'once', 'merged', 'indented', 'outlined', 'plain'),
  subtotals: fc.constantFrom('none', 'above', 'below'),
  totalWord: fc.constantFrom('Total', '小计', 'Итого'),
  grandTotal: fc.constantFrom('none', 'top', 'bottom'),
  months: fc.constantFrom('one', 'columns', 'columnsAndTotal', 'sheets', 'stacked', 'beside'),
  format: fc.constantFrom('csv', 'xlsx'),
  inThousands: fc.boolean(),
  signed: fc.boolean(),
  spaced: fc.boolean(),
});

export type Layout = typeof layoutArbitrary extends fc.Arbitrary<infer Value> ? Value : never;
type Cell = string | number | null;

interface Place {
  path: string[];
  values: number[];
  parts: Place[];
}

interface Line {
  cells: Cell[];
  depth?: number;
}

const round = (value: number) => Math.round(value * 100) / 100;
const sum = (values: number[]) => round(values.reduce((total, value) => total + value, 0));

function buildPlaces({ shape, amounts, factor, levels }: Layout): Place {
  let count = 0;
  const group = (path: string[], parts: Place[]) => ({
    path,
    parts,
    values: months.map((_, month) => sum(parts.map(({ values }) => values[month] ?? 0))),
  });
  const city = (path: string[]) => ({
    path: [...path, `City ${++count}`],
    parts: [],
    values: months.map(() => round(amounts.next().value * factor)),
  });
  const regions = shape.flatMap((states, r): Place[] => {
    const region = levels > 1 ? [`Region ${r}`] : [];
    const parts = states.flatMap((size, s): Place[] => {
      const path = levels > 2 ? [...region, `State ${r}${s}`] : region;
      const cities = Array.from({ length: size }, () => city(path));
      return levels > 2 ? [group(path, cities)] : cities;
    });
    return levels > 1 ? [group(region, parts)] : parts;
  });
  return group([], regions);
}

/** The files of a layout, and the flat table's total for each city, whose name is paired with its region's. */
export function layOut(layout: Layout, name: string) {
  const { levels, labels, subtotals, totalWord, grandTotal, format } = layout;
  const all = buildPlaces(layout);
  const isCompact = ['indented', 'outlined', 'plain'].includes(labels);
  const labelNames = isCompact ? ['place'] : ['region', 'state', 'city'].filter((_, at) => at === 2 || at < levels - 1);
  const padded = (texts: Cell[]) => labelNames.map((_, at) => texts[at] ?? null);

  function table(headings: string[], figures: (values: number[]) => number[], title?: string): Line[] {
    const lines: Line[] = [];
    let above: string[] = [];
    const add = (path: string[], numbers: Cell[], suffix = '') => {
      const isNew = (at: number) => labels === 'repeated' || suffix !== '' || above[at] !== path[at];
      const texts = path.map((label, at) => (at === path.length - 1 ? label + suffix : isNew(at) ? label : null));
      lines.push({ cells: [...padded(isCompact ? texts.slice(-1) : texts), ...numbers], depth: path.length - 1 });
      above = path;
    };
    const visit = ({ path, values, parts }: Place) => {
      if (parts.length === 0 || subtotals === 'above') add(path, figures(values));
      else if (isCompact)
        add(
          path,
          headings.map(() => null),
        );
      for (const part of parts) visit(part);
      if (parts.length > 0 && subtotals === 'below') add(path, figures(values), ` ${totalWord}`);
      if (parts.length > 0 && path.length === 1 && layout.spaced) lines.push({ cells: [] });
    };
    for (const part of all.parts) visit(part);
    const total = { cells: [...padded([totalWord]), ...figures(all.values)] };
    return [
      ...(title ? [{ cells: [title] }] : []),
      ...(layout.inThousands ? [{ cells: ['USD in thousands'] }] : []),
      { cells: [...labelNames, ...headings] },
      ...(grandTotal === 'top' ? [total] : []),
      ...lines,
      ...(grandTotal === 'bottom' ? [total] : []),
    ];
  }

  const monthly = (titled: boolean) =>
    months.map((month, at) => table(['revenue'], (values) => values.slice(at, at + 1), titled ? month : undefined));
  const width = labelNames.length + 2;
  const arrangements: Record<Layout['months'], () => Line[][]> = {
    one: () => [table(['revenue'], (values) => [sum(values)])],
    columns: () => [table(months, (values) => values, 'Monthly revenue')],
    columnsAndTotal: () => [table([...months, totalWord], (values) => [...values, sum(values)], 'Monthly revenue')],
    sheets: () => monthly(false),
    stacked: () => [monthly(true).flatMap((lines) => [...lines, { cells: [] }])],
    beside: () => {
      const tables = monthly(true);
      const cellsAt = (row: number) =>
        tables.flatMap((lines) => Array.from({ length: width }, (_, at) => lines[row]?.cells[at] ?? null));
      return [(tables[0] ?? []).map((line, row) => ({ ...line, cells: cellsAt(row) }))];
    },
  };
  const sheets = arrangements[layout.months]().map((lines, at): SheetSpec => {
    const signed: Line[] = layout.signed ? [...lines, { cells: [] }, { cells: ['Checked by', 'Ann'] }] : lines;
    const indent = (cell: Cell, depth = 0) =>
      typeof cell !== 'string' || labels !== 'indented' || depth === 0
        ? cell
        : format === 'csv'
          ? '  '.repeat(depth) + cell
          : styled(depth === 1 ? 'indent1' : 'indent2', cell);
    return {
      name: months[at] ?? '',
      rows: signed.map(({ cells, depth }) => cells.map((cell) => indent(cell, depth))),
      outline: labels === 'outlined' ? signed.map(({ depth = 0 }) => depth) : [],
      merges: labels === 'merged' && levels > 1 ? mergeBlanks(signed) : [],
    };
  });

  const csv = ({ rows }: SheetSpec) => {
    const columns = Math.max(...rows.map(({ length }) => length));
    return rows.map((cells) => Array.from({ length: columns }, (_, at) => cells[at] ?? '').join()).join('\r\n');
  };
  const leaves = (place: Place): Place[] => (place.parts.length > 0 ? place.parts.flatMap(leaves) : [place]);
  return {
    files:
      format === 'xlsx'
        ? [file(`${name}.xlsx`, workbook(sheets))]
        : sheets.map((sheet) => file(`${name}${sheets.length > 1 ? ` ${sheet.name}` : ''}.csv`, csv(sheet))),
    totals: Object.fromEntries(
      leaves(all).map(({ path, values }) => [path.join(), round(sum(values) * (layout.inThousands ? 1000 : 1))]),
    ),
  };
}

/** Merges each label of the first column with the blanks below it. */
function mergeBlanks(lines: Line[]) {
  return lines.flatMap(({ cells, depth }, top) => {
    const height = lines.slice(top + 1).findIndex((line) => line.cells[0] !== null || line.depth === undefined);
    return cells[0] && depth !== undefined && height > 0 ? [`A${top + 1}:A${top + 1 + height}`] : [];
  });
}
