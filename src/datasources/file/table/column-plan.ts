import { Problem } from '../../../base/problem.js';
import { columnNameSuggests } from '../../../text/column-name-hints.js';
import { parseDateCell, serialToIsoDate } from '../cells/dates.js';
import { parseNumberCell } from '../cells/numbers.js';
import type { ColumnNoteKind, ImportNote } from '../import-summary.js';
import { type CellSample, compactDateToIso, type FileColumnProfile } from './column-profile.js';
import { cellParameters, chooseDateOrder, chooseDecimalMark, type FormatHints } from './conventions.js';
import { type RawCell, rawCellText } from './row.js';

/** A column's type, and how to write its cells for DuckDB. */
interface ColumnImportPlan {
  readonly sqlType: string;
  readonly unit?: string;
  readonly notes: readonly ImportNote[];
  /** Returns undefined for NULL. */
  write(cell: RawCell): string | undefined;
}

const dateColumnName = /(\b|_)(date|dt|ds)(\b|_)|[a-z]Date|^day$|日期|[^\d天]日$/i;

/** One value of another type makes the whole column text, so no data is lost and no wrong sum is computed. */
export function planColumnImport(name: string, profile: FileColumnProfile, hints: FormatHints): ColumnImportPlan {
  const { first, counts } = profile;
  const { number, date, text } = counts;
  if (first.code) return asText([]);
  if (first.boolean && !first.text && number + date === 0)
    return { sqlType: 'BOOLEAN', notes: [], write: (cell) => /^(true|false)$/i.exec(rawCellText(cell))?.[0] };
  if (number + date === 0) return asText([]);
  if (text > 0 || (number > 0 && date > 0)) {
    const outlier = first.text ?? first.boolean ?? (number > date ? first.date : first.number);
    return asText(
      number + date >= text && !columnNameSuggests(name, 'identifier') ? columnNote('mixed', name, outlier) : [],
    );
  }
  const plan = date > 0 ? asDates(name, profile, hints) : asNumbers(name, profile, hints);
  return plan.sqlType === 'VARCHAR'
    ? plan
    : { ...plan, notes: [...plan.notes, ...columnNote('missing', name, first.missing)] };
}

function asDates(name: string, profile: FileColumnProfile, hints: FormatHints): ColumnImportPlan {
  const { zoned, unzoned, time, dayFirst, monthFirst, eitherOrder } = profile.first;
  if (zoned && unzoned) return asText(columnNote('mixed', name, zoned.line > unzoned.line ? zoned : unzoned));
  const { choice, assumedFor } = chooseDateOrder(name, profile, hints);
  const twoDigitYearDate = [dayFirst, monthFirst, eitherOrder].find((sample) =>
    /^\d\d[-/]\d\d[-/]\d\d(?!\d)/.test(sample?.value ?? ''),
  );
  if (twoDigitYearDate && hints.yearMayComeFirst)
    throw new Problem('year_position_unclear', cellParameters(name, twoDigitYearDate));
  return {
    sqlType: zoned ? 'TIMESTAMPTZ' : time ? 'TIMESTAMP' : 'DATE',
    notes: columnNote(choice, name, assumedFor ?? twoDigitYearDate),
    write: (cell) => parseDateCell(rawCellText(cell))?.[choice],
  };
}

function asNumbers(name: string, profile: FileColumnProfile, hints: FormatHints): ColumnImportPlan {
  const { first, unit, scales, largest } = profile;
  // In a column with 12% and 15%, a value without the sign (12 or 0.12) is ambiguous.
  const unitMismatch = first.otherUnit ?? (unit === '%' ? first.unitless : undefined);
  if (unitMismatch) return asText(columnNote('mixed', name, unitMismatch));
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
  const fits = largest * 10 ** scale < 1e34;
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
