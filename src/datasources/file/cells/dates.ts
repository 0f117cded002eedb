/** A date as ISO text, once for each order of day and month that gives a valid date. */
interface ParsedDateCell {
  readonly dayFirst?: string;
  readonly monthFirst?: string;
  readonly time?: 'plain' | 'zoned';
}

const months = 'january february march april may june july august september october november december'.split(' ');

const yearFirst = /^(\d{4})(?:([-/.])(\d\d?)\2(\d\d?)| ?年 ?(\d\d?) ?月 ?(\d\d?) ?[日号]?)(?!\d)/;
// With dots and a two-digit year, the text may be a version number: 1.2.10.
const yearLast = /^(\d\d?)([-/.])(\d\d?)\2(\d{4}|(?<!\.)\d\d)(?!\d)/;
const weekday = '(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?';
const dayThenName = new RegExp(
  `^${weekday}(\\d\\d?)(?:st|nd|rd|th)?[- /]?([a-z]{3,9})[.,]?[- /]?(\\d{4}|\\d\\d)(?!\\d)`,
  'i',
);
const nameThenDay = new RegExp(`^${weekday}([a-z]{3,9})\\.?[- ](\\d\\d?)(?:st|nd|rd|th)?,?[- ](\\d{4})(?!\\d)`, 'i');
const timePattern =
  /^(?:T|,? *)(上午|下午)? ?(\d\d?):([0-5]\d)(?::([0-5]\d)(\.\d+)?)? ?([ap]m)? ?(Z|UTC|GMT|[-+][01]\d(?::?[0-5]\d)?)?$/i;

export function parseDateCell(written: string): ParsedDateCell | undefined {
  if (written.length < 6 || written.length > 50) return undefined;
  const text = /[^ -~]/.test(written) ? written.normalize('NFKC') : written;
  const [length, dayFirst, monthFirst] = parseDatePart(text) ?? [];
  if (!dayFirst && !monthFirst) return undefined;
  if (length === text.length) return { dayFirst, monthFirst };

  const [, noon, hour, minute, second = '00', fraction = '', half = noon, zone] =
    timePattern.exec(text.slice(length)) ?? [];
  if (hour === undefined || Number(hour) > (half ? 12 : 23)) return undefined;
  const hours = half ? (Number(hour) % 12) + (/pm|下午/i.test(half) ? 12 : 0) : Number(hour);
  const time = ` ${padTwoDigits(hours)}:${minute}:${second}${fraction}${zone?.replace(/^[a-z]+$/i, '+00') ?? ''}`;
  return {
    dayFirst: dayFirst && dayFirst + time,
    monthFirst: monthFirst && monthFirst + time,
    time: zone ? 'zoned' : 'plain',
  };
}

/**
 * Converts a spreadsheet's serial day number. Spreadsheets treat 1900 as a leap year, so January and February 1900 are
 * one day off.
 */
export function serialToIsoDate(serial: number): string {
  const days = serial < 61 ? serial + 1 : serial;
  const moment = new Date(Date.UTC(1899, 11, 30) + Math.round(days * 86_400) * 1000);
  return moment
    .toISOString()
    .replace(/T00:00:00.000Z|\.000Z/, '')
    .replace('T', ' ');
}

function parseDatePart(text: string): [length: number, dayFirst?: string, monthFirst?: string] | undefined {
  const unambiguous = (found: RegExpExecArray, day?: string): [number, string?, string?] => [found[0].length, day, day];
  let found = yearFirst.exec(text);
  if (found) return unambiguous(found, toIsoDate(found[1], Number(found[3] ?? found[5]), found[4] ?? found[6]));
  found = yearLast.exec(text);
  if (found) {
    const [whole, first, separator, second, year] = found;
    const dayFirst = toIsoDate(year, Number(second), first);
    // No country writes the month first with dots as separators.
    return separator === '.'
      ? unambiguous(found, dayFirst)
      : [whole.length, dayFirst, toIsoDate(year, Number(first), second)];
  }
  found = dayThenName.exec(text);
  if (found) return unambiguous(found, toIsoDate(found[3], monthNumber(found[2]), found[1]));
  found = nameThenDay.exec(text);
  return found ? unambiguous(found, toIsoDate(found[3], monthNumber(found[1]), found[2])) : undefined;
}

export function monthNumber(name: string = ''): number {
  return months.findIndex((month) => month.startsWith(name.toLowerCase())) + 1;
}

/** A short year is 1950 to 2049, as in Windows. */
function toIsoDate(written: string | undefined, month: number, date: string | undefined): string | undefined {
  const year = Number(written) + (written?.length === 2 ? (Number(written) < 50 ? 2000 : 1900) : 0);
  const days = (Date.UTC(year, month) - Date.UTC(year, month - 1)) / 86_400_000;
  const exists = year >= 1000 && month >= 1 && month <= 12 && Number(date) >= 1 && Number(date) <= days;
  return exists ? `${year}-${padTwoDigits(month)}-${padTwoDigits(Number(date))}` : undefined;
}

function padTwoDigits(number: number): string {
  return String(number).padStart(2, '0');
}

/** Converts 20240131 to 2024-01-31. Returns any other text unchanged. */
export function compactDateToIso(digits: string): string {
  return digits.replace(/^((?:19|20)\d\d)(\d\d)(\d\d)$/, '$1-$2-$3');
}
