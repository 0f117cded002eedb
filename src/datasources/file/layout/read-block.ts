import type { ImportNote } from '../import-summary.js';
import type { ChooseReading } from '../readings.js';
import { findHeader, headRows } from '../table/header.js';
import { createRowsNote, type GridRow, hasChineseText, nonEmptyCells, rawCellText } from '../table/row.js';
import { createFieldCountCheck, isRepeatedHeader, withoutCopiedAmounts } from '../table/scan-grid.js';
import { findDataRows } from './data-rows.js';
import { withoutDittoMarks } from './group-labels.js';
import { applySheetUnit, findColumnsInUnit, findSheetUnit, type SheetUnit } from './sheet-unit.js';
import { describeBody } from './table-body.js';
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
  const data = findDataRows(describeBody(header.names, withoutDittoMarks(written), separator), header, choose);
  if (separator !== undefined) data.rows.forEach(createFieldCountCheck(header, below.slice(0, headRows)));

  const textsOf = (rows: readonly GridRow[]): string[] => rows.flatMap(nonEmptyCells).map(rawCellText);
  const titles = textsOf(block.slice(0, header.end - header.rows.length)).toReversed();
  const unit = findSheetUnit([...titles, ...textsOf(data.remarks)]) ?? context.unit;
  const body = describeBody(header.names, data.rows, separator);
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
  return {
    ...withGroupColumns(flat, data.groups),
    title: titles.find((title) => !/[:：]/.test(title) && !findSheetUnit([title])) ?? titles[0],
    unit,
    notes: [
      ...header.notes,
      ...createRowsNote(
        'repeatedHeader',
        below.filter(isRepeated).map(({ line }) => line),
      ),
      ...data.notes,
      ...(unit?.exponent && columns.length > 0 ? [{ kind: 'unit', unit: unit.text, columns } as const] : []),
      ...flat.notes,
    ],
  };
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
  const word = hasChineseText(names) ? '分组' : 'group';
  const added = Array.from({ length: levels }, (_, level) => (level === 0 ? word : `${word} ${level + 1}`));
  return {
    names: own.length === levels + 1 ? [...own, ...rest] : [...added, ...names],
    rows: rows.map(({ line, cells }) => ({
      line,
      cells: [...added.map((_, level) => groups.get(line)?.[level] ?? ''), ...cells],
    })),
  };
}
