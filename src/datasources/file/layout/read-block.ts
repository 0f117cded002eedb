import { parsePeriodHeading } from '../cells/periods.js';
import type { ImportNote } from '../import-summary.js';
import type { ChooseReading } from '../readings.js';
import { findHeader, headRows } from '../table/header.js';
import { createRowsNote, type GridRow, hasChineseText, nonEmptyCells, rawCellText } from '../table/row.js';
import { createFieldCountCheck, isRepeatedHeader, withoutCopiedAmounts } from '../table/scan-grid.js';
import { findDataRows } from './data-rows.js';
import { withoutDittoMarks } from './group-labels.js';
import { findMeasureNameColumn, type MeasureNameColumn } from './measure-rows.js';
import { countRepeatsOnce } from './repeated-amounts.js';
import { applySheetUnit, findColumnsInUnit, findSheetUnit, isCurrencyName, type SheetUnit } from './sheet-unit.js';
import { findCancelledRows } from './struck-rows.js';
import { describeBody, type TableBody } from './table-body.js';
import { findPercentageRows } from './totals/rate-rows.js';
import { unpivotPeriods } from './unpivot-periods.js';

/** A block of a sheet as a flat table. */
export interface FlatTable {
  readonly names: readonly string[];
  readonly rows: readonly GridRow[];
  readonly notes: readonly ImportNote[];
  /** The text nearest above the header. */
  readonly title?: string;
  readonly unit?: SheetUnit;
}

interface BlockContext {
  readonly separator?: string;
  /** The names of its sheet and file. */
  readonly sourceNames: readonly string[];
  /** The unit of the block before it. */
  readonly unit?: SheetUnit;
  readonly choose: ChooseReading;
}

export function readBlock(block: readonly GridRow[], context: BlockContext): FlatTable {
  const { separator, choose } = context;
  const header = findHeader(block.slice(0, headRows));
  const below = block.slice(header.end);
  const isRepeated = (row: GridRow): boolean => header.rows.some((heading) => isRepeatedHeader(heading, row));
  const written = below.filter((row) => !isRepeated(row)).map((row) => withoutCopiedAmounts(row, header.names));
  const all = describeBody(header.names, withoutDittoMarks(written), separator);
  const percentages = new Set(findPercentageRows(all).map((row) => all.rows[row]));
  const amounts = all.rows.filter((row) => !percentages.has(row));
  const data = findDataRows(
    percentages.size > 0 ? describeBody(header.names, amounts, separator) : all,
    header,
    choose,
  );
  // They are left out last, since they may hold their group's label or be part of a subtotal.
  const kept = new Set(data.rows.map(({ line }) => line));
  const cancelled = new Set(
    findCancelledRows(
      written.filter(({ line }) => kept.has(line)),
      choose,
    ).map(({ line }) => line),
  );
  const records = data.rows.filter(({ line }) => !cancelled.has(line));
  if (separator !== undefined) data.rows.forEach(createFieldCountCheck(header, below.slice(0, headRows)));

  const textsOf = (rows: readonly GridRow[]): string[] => rows.flatMap(nonEmptyCells).map(rawCellText);
  const titles = textsOf(block.slice(0, header.end - header.rows.length)).toReversed();
  const unit = findSheetUnit([...titles, ...textsOf(data.remarks)]) ?? context.unit;
  const body = countRepeatsOnce(describeBody(header.names, records, separator), choose);
  const inUnit = unit ? findColumnsInUnit(body) : [];
  const marks = new Map(body.measures.flatMap(({ index, mark }) => (inUnit.includes(index) ? [[index, mark]] : [])));
  const scale = (row: GridRow): GridRow => ({
    line: row.line,
    cells: row.cells.map((cell, index) => {
      const mark = marks.get(index);
      return unit && mark ? applySheetUnit(cell, unit, mark) : cell;
    }),
  });
  const scaled = { ...body, rows: marks.size > 0 ? body.rows.map(scale) : body.rows };
  const flat = unpivotPeriods(scaled, header.paths, [...titles, ...context.sourceNames]) ?? { ...scaled, notes: [] };

  const columns = inUnit.map((index) => header.names[index] ?? '');
  const table = withGroupColumns(flat, data.groups);
  const isLaidOut =
    data.groups.size > 0 || data.notes.some(isCarriedNote) || written.some(({ copies }) => copies?.length);
  const grouped = withGroupColumns(body, data.groups);
  const named = findMeasureNameColumn(
    data.groups.size > 0 ? describeBody(grouped.names, grouped.rows, separator) : body,
    {
      isLaidOut,
      hasPeriodsAcross: body.measures.some(({ index }) => parsePeriodHeading(header.paths[index]?.at(-1) ?? '')),
      hasDifferences: data.hasDifferences,
      hasGrandTotal: data.hasGrandTotal,
    },
  );
  if (named) askAboutMeasures(named, grouped, describeBody(table.names, table.rows.slice(0, 200), separator), choose);
  return {
    ...table,
    title: titles.find((title) => !/[:：]/.test(title) && !findSheetUnit([title])) ?? titles[0],
    unit,
    notes: [
      ...header.notes,
      ...createRowsNote(
        'repeatedHeader',
        below.filter(isRepeated).map(({ line }) => line),
      ),
      ...createRowsNote(
        'percentages',
        [...percentages].map((row) => row?.line ?? 0),
      ),
      ...createRowsNote('struck', [...cancelled]),
      ...data.notes,
      ...(unit?.exponent && columns.length > 0 ? [{ kind: 'unit', unit: unit.text, columns } as const] : []),
      ...flat.notes,
    ],
  };
}

const isCarriedNote = (note: ImportNote): boolean => note.kind === 'rows' && note.what === 'carried';

/** The answer changes no row. It only lets a query add the measures up. */
function askAboutMeasures(
  { index, values }: MeasureNameColumn,
  { names, rows }: Pick<FlatTable, 'names' | 'rows'>,
  flat: TableBody,
  choose: ChooseReading,
): void {
  const nameAt = (at: number): string => flat.names[at] || `column_${at + 1}`;
  const column = names[index] || nameAt(flat.names[index] ? flat.names.indexOf('') : index);
  const columns = flat.measures.map((measure) => nameAt(measure.index));
  choose({ kind: 'measures', columns, namedBy: { column, values }, line: rows[0]?.line }, ['sum']);
}

function withGroupColumns(
  { names, rows }: Pick<FlatTable, 'names' | 'rows'>,
  groups: ReadonlyMap<number, readonly string[]>,
): Pick<FlatTable, 'names' | 'rows'> {
  const levels = [...groups.values()].reduce((most, path) => Math.max(most, path.length), 0);
  if (levels === 0) return { names, rows };
  // "Region / City" names the levels itself.
  const [first = '', ...rest] = names;
  const own = first.split(/ *[/>\\] */);
  const [word, currency] = hasChineseText(names) ? ['分组', '币种'] : ['group', 'currency'];
  // Amounts are not added up across a column of this name.
  const areCurrencies = (level: number): boolean =>
    [...groups.values()].every((path) => isCurrencyName(path[level] ?? ''));
  const added = Array.from({ length: levels }, (_, level) =>
    areCurrencies(level) ? currency : level === 0 ? word : `${word} ${level + 1}`,
  );
  return {
    names: own.length === levels + 1 ? [...own, ...rest] : [...added, ...names],
    rows: rows.map(({ line, cells }) => ({
      line,
      cells: [...added.map((_, level) => groups.get(line)?.[level] ?? ''), ...cells],
    })),
  };
}
