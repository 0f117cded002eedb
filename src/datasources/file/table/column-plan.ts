import { columnNameSuggests } from '../../../text/column-name-hints.js';
import { compactDateToIso, parseDateCell, serialToIsoDate } from '../cells/dates.js';
import { parseNumberCell } from '../cells/numbers.js';
import type { ColumnNoteKind, ImportNote } from '../import-summary.js';
import type { CellSample, FileColumnProfile } from './column-profile.js';
import { chooseDateOrder, chooseDecimalMark, type FormatHints, shortYearPattern } from './conventions.js';
import { type RawCell, rawCellText, uncalculated } from './row.js';

/** A column's type, and how to write its cells for DuckDB. */
interface ColumnImportPlan {
  readonly sqlType: string;
  readonly unit?: string;
  readonly notes: readonly ImportNote[];
  /** Returns undefined for NULL. */
  write(cell: RawCell): string | undefined;
}

const dateColumnName = /(\b|_)(date|dt|ds)(\b|_)|[a-z]Date|^day$|日期|[^\d天]日$/i;

/** Products of decimals with more places than this overflow. Such numbers come from floating-point arithmetic. */
const maxExactScale = 9;

/** A few odd cells are read as empty and named in a note. With more, the column is text. */
export function planColumnImport(name: string, profile: FileColumnProfile, hints: FormatHints): ColumnImportPlan {
  const { first, counts, samples } = profile;
  const { number, date, text } = counts;
  if (first.code) return asText([]);
  if (first.boolean && !first.text && number + date === 0)
    return { sqlType: 'BOOLEAN', notes: [], write: (cell) => /^(true|false)$/i.exec(rawCellText(cell))?.[0] };
  if (number + date === 0) return asText([]);
  const typed = Math.max(number, date);
  const odd = number + date + text - typed;
  const oddCells = [...samples.text, ...(date > number ? samples.number : samples.date)];
  // Among store numbers, "HQ" is a name like the others.
  const namesRows =
    number > date &&
    !columnNameSuggests(name, 'quantity') &&
    (profile === hints.profiles[0] || columnNameSuggests(name, 'identifier') || columnNameSuggests(name, 'level'));
  const areFew = odd * 2 <= typed && odd <= Math.max(3, typed / 20);
  if (odd > 0 && (!areFew || namesRows || oddCells.some(({ value }) => value === uncalculated))) {
    const outlier = first.text ?? first.boolean ?? (number > date ? first.date : first.number);
    return asText(
      number + date >= text && !columnNameSuggests(name, 'identifier') ? columnNote('mixed', name, outlier) : [],
    );
  }
  const plan = date > number ? asDates(name, profile, hints) : asNumbers(name, profile, hints);
  const oddNotes: ImportNote[] = odd > 0 ? [{ kind: 'odd', column: name, count: odd, cells: oddCells }] : [];
  return plan.sqlType === 'VARCHAR'
    ? plan
    : { ...plan, notes: [...oddNotes, ...plan.notes, ...columnNote('missing', name, first.missing)] };
}

function asDates(name: string, profile: FileColumnProfile, hints: FormatHints): ColumnImportPlan {
  const { zoned, unzoned, time, dayFirst, monthFirst } = profile.first;
  const conflict = laterOf(zoned, unzoned) ?? laterOf(dayFirst, monthFirst);
  if (conflict) return asText(columnNote('mixed', name, conflict));
  const { choice, assumedFor } = chooseDateOrder(name, profile, hints);
  const sqlType = zoned ? 'TIMESTAMPTZ' : time ? 'TIMESTAMP' : 'DATE';
  if (choice === 'yearFirst')
    return {
      sqlType,
      notes: [],
      write: (cell) => parseDateCell(rawCellText(cell).replace(shortYearPattern, '20$&'))?.dayFirst,
    };
  return {
    sqlType,
    notes: columnNote(choice, name, assumedFor),
    write: (cell) => parseDateCell(rawCellText(cell))?.[choice],
  };
}

/** Of two values in formats that exclude each other, the one that broke the column's pattern. */
function laterOf(one: CellSample | undefined, other: CellSample | undefined): CellSample | undefined {
  return one && other && (one.line > other.line ? one : other);
}

function asNumbers(name: string, profile: FileColumnProfile, hints: FormatHints): ColumnImportPlan {
  const { first, unit, scales, largest } = profile;
  // In a column with 12% and 15%, a value without the sign (12 or 0.12) is ambiguous.
  const unitMismatch = first.otherUnit ?? (unit === '%' ? first.unitless : undefined);
  const conflict = unitMismatch ?? laterOf(first.point, first.comma);
  if (conflict) return asText(columnNote('mixed', name, conflict));
  // Section 1.10 is not section 1.1.
  if (first.fraction && !unit && /(\b|_)(code|sku|version)$|编号|编码|代码|版本|科目$/i.test(name)) return asText([]);

  const { choice, assumedFor } = chooseDecimalMark(name, profile, hints);
  const digits = (cell: RawCell): string | undefined => parseNumberCell(cell)?.[choice];
  const asDateColumn = (
    sqlType: string,
    notes: ImportNote[],
    toDate: (digits: string) => string,
  ): ColumnImportPlan => ({
    sqlType,
    notes,
    write: (cell) => digits(cell)?.replace(/.+/, toDate),
  });
  if (dateColumnName.test(name) && !columnNameSuggests(name, 'quantity') && !columnNameSuggests(name, 'aggregate')) {
    if (!first.notDigitDate) return asDateColumn('DATE', [], compactDateToIso);
    if (!first.notSerial)
      return asDateColumn(first.fraction ? 'TIMESTAMP' : 'DATE', columnNote('serial', name, first.number), (serial) =>
        serialToIsoDate(Number(serial)),
      );
  }
  const scale = first.fraction ? scales[choice] : 0;
  const fits = largest * 10 ** scale < 1e34 && (scale <= maxExactScale || first.beyondFloat !== undefined);
  return {
    sqlType: scale === 0 && largest < 1e15 ? 'BIGINT' : fits && scale < 34 ? `DECIMAL(38, ${scale})` : 'DOUBLE',
    unit,
    notes: columnNote(choice === 'point' ? 'decimalPoint' : 'decimalComma', name, assumedFor),
    write: digits,
  };
}

function asText(notes: ImportNote[]): ColumnImportPlan {
  return { sqlType: 'VARCHAR', notes, write: (cell) => `"${rawCellText(cell).replaceAll('"', '""')}"` };
}

function columnNote(what: ColumnNoteKind, column: string, sample: CellSample | undefined): ImportNote[] {
  return sample ? [{ kind: 'column', what, column, ...sample }] : [];
}
