import { nameSays } from '../../../results/column-names.js';
import { readDate, serialDate } from '../cells/dates.js';
import { readNumber } from '../cells/numbers.js';
import type { ColumnNote, ImportNote } from '../imported.js';
import { refuse } from '../limits.js';
import { dateOrder, decimalMark, quoted, type Surroundings } from './conventions.js';
import { digitDate, type Profile, type Sighting } from './profile.js';
import { type RawCell, textOf } from './row.js';

/** A column's type, and how to write its cells for DuckDB. */
interface ColumnPlan {
  readonly sqlType: string;
  readonly unit?: string;
  readonly notes: readonly ImportNote[];
  /** Nothing stands for NULL. */
  write(cell: RawCell): string | undefined;
}

const namesDate = /(\b|_)(date|dt|ds)(\b|_)|[a-z]Date|^day$|日期|[^\d天]日$/i;

/** One odd value makes the column text, which loses nothing and is never summed. */
export function planColumn(name: string, profile: Profile, around: Surroundings): ColumnPlan {
  const { first, counts } = profile;
  const { number, date, text } = counts;
  if (first.code) return asText([]);
  if (first.boolean && !first.text && number + date === 0)
    return { sqlType: 'BOOLEAN', notes: [], write: (cell) => /^(true|false)$/i.exec(textOf(cell))?.[0] };
  if (number + date === 0) return asText([]);
  if (text > 0 || (number > 0 && date > 0)) {
    const odd = first.text ?? first.boolean ?? (number > date ? first.date : first.number);
    return asText(number + date >= text && !nameSays(name, 'identifier') ? note('mixed', name, odd) : []);
  }
  const plan = date > 0 ? asDates(name, profile, around) : asNumbers(name, profile, around);
  return plan.sqlType === 'VARCHAR'
    ? plan
    : { ...plan, notes: [...plan.notes, ...note('missing', name, first.missing)] };
}

function asDates(name: string, profile: Profile, around: Surroundings): ColumnPlan {
  const { zoned, unzoned, time, dayFirst, monthFirst, eitherOrder } = profile.first;
  if (zoned && unzoned) return asText(note('mixed', name, zoned.line > unzoned.line ? zoned : unzoned));
  const { choice, assumedFor } = dateOrder(name, profile, around);
  const short = [dayFirst, monthFirst, eitherOrder].find((seen) =>
    /^\d\d[-/]\d\d[-/]\d\d(?!\d)/.test(seen?.value ?? ''),
  );
  if (short && around.yearMayLead)
    refuse(`${quoted(name, short)} could have the year first or last. Write it in full, like 2024-01-31.`);
  return {
    sqlType: zoned ? 'TIMESTAMPTZ' : time ? 'TIMESTAMP' : 'DATE',
    notes: note(choice, name, assumedFor ?? short),
    write: (cell) => readDate(textOf(cell))?.[choice],
  };
}

function asNumbers(name: string, profile: Profile, around: Surroundings): ColumnPlan {
  const { first, unit, scales, largest } = profile;
  // Among 12% and 15%, a bare 12 or 0.12 could be either.
  const stray = first.otherUnit ?? (unit === '%' ? first.unitless : undefined);
  if (stray) return asText(note('mixed', name, stray));
  // Section 1.10 is not section 1.1.
  if (first.fraction && !unit && /(\b|_)(code|sku|version)$|编号|编码|代码|版本|科目$/i.test(name)) return asText([]);

  const { choice, assumedFor } = decimalMark(name, profile, around);
  const digits = (cell: RawCell): string | undefined => readNumber(cell)?.[choice];
  const dated = (sqlType: string, notes: ImportNote[], toDate: (digits: string) => string): ColumnPlan => ({
    sqlType,
    notes,
    write: (cell) => digits(cell)?.replace(/.+/, toDate),
  });
  if (namesDate.test(name) && !nameSays(name, 'quantity') && !nameSays(name, 'aggregate')) {
    if (!first.notDigitDate) return dated('DATE', [], digitDate);
    if (!first.notSerial)
      return dated(first.fraction ? 'TIMESTAMP' : 'DATE', note('serial', name, first.number), (serial) =>
        serialDate(Number(serial)),
      );
  }
  const scale = first.fraction ? scales[choice] : 0;
  const fits = largest * 10 ** scale < 1e34;
  return {
    sqlType: scale === 0 && largest < 1e15 ? 'BIGINT' : fits && scale < 34 ? `DECIMAL(38, ${scale})` : 'DOUBLE',
    unit,
    notes: note(choice === 'point' ? 'decimalPoint' : 'decimalComma', name, assumedFor),
    write: digits,
  };
}

function asText(notes: ImportNote[]): ColumnPlan {
  return { sqlType: 'VARCHAR', notes, write: (cell) => `"${textOf(cell).replaceAll('"', '""')}"` };
}

function note(what: ColumnNote, column: string, seen: Sighting | undefined): ImportNote[] {
  return seen ? [{ kind: 'column', what, column, ...seen }] : [];
}
