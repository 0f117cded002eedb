/** A date as ISO text, under each order of day and month that it can be read in. */
interface WrittenDate {
  readonly dayFirst?: string;
  readonly monthFirst?: string;
  readonly time?: 'plain' | 'zoned';
}

const months = 'january february march april may june july august september october november december'.split(' ');

const yearFirst = /^(\d{4})(?:([-/.])(\d\d?)\2(\d\d?)| ?年 ?(\d\d?) ?月 ?(\d\d?) ?[日号]?)(?!\d)/;
// With points and a short year it is as likely a version: 1.2.10.
const yearLast = /^(\d\d?)([-/.])(\d\d?)\2(\d{4}|(?<!\.)\d\d)(?!\d)/;
const weekday = '(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?';
const dayThenName = new RegExp(
  `^${weekday}(\\d\\d?)(?:st|nd|rd|th)?[- /]?([a-z]{3,9})[.,]?[- /]?(\\d{4}|\\d\\d)(?!\\d)`,
  'i',
);
const nameThenDay = new RegExp(`^${weekday}([a-z]{3,9})\\.?[- ](\\d\\d?)(?:st|nd|rd|th)?,?[- ](\\d{4})(?!\\d)`, 'i');
const clock =
  /^(?:T|,? *)(上午|下午)? ?(\d\d?):([0-5]\d)(?::([0-5]\d)(\.\d+)?)? ?([ap]m)? ?(Z|UTC|GMT|[-+][01]\d(?::?[0-5]\d)?)?$/i;

export function readDate(written: string): WrittenDate | undefined {
  if (written.length < 6 || written.length > 50) return undefined;
  const text = /[^ -~]/.test(written) ? written.normalize('NFKC') : written;
  const [length, dayFirst, monthFirst] = daysIn(text) ?? [];
  if (!dayFirst && !monthFirst) return undefined;
  if (length === text.length) return { dayFirst, monthFirst };

  const [, noon, hour, minute, second = '00', fraction = '', half = noon, zone] = clock.exec(text.slice(length)) ?? [];
  if (hour === undefined || Number(hour) > (half ? 12 : 23)) return undefined;
  const hours = half ? (Number(hour) % 12) + (/pm|下午/i.test(half) ? 12 : 0) : Number(hour);
  const time = ` ${padded(hours)}:${minute}:${second}${fraction}${zone?.replace(/^[a-z]+$/i, '+00') ?? ''}`;
  return {
    dayFirst: dayFirst && dayFirst + time,
    monthFirst: monthFirst && monthFirst + time,
    time: zone ? 'zoned' : 'plain',
  };
}

/** A spreadsheet's count of days. It takes 1900 for a leap year, so its first two months are a day off. */
export function serialDate(serial: number): string {
  const days = serial < 61 ? serial + 1 : serial;
  const moment = new Date(Date.UTC(1899, 11, 30) + Math.round(days * 86_400) * 1000);
  return moment
    .toISOString()
    .replace(/T00:00:00.000Z|\.000Z/, '')
    .replace('T', ' ');
}

function daysIn(text: string): [length: number, dayFirst?: string, monthFirst?: string] | undefined {
  const sure = (found: RegExpExecArray, day?: string): [number, string?, string?] => [found[0].length, day, day];
  let found = yearFirst.exec(text);
  if (found) return sure(found, isoDay(found[1], Number(found[3] ?? found[5]), found[4] ?? found[6]));
  found = yearLast.exec(text);
  if (found) {
    const [whole, first, mark, second, year] = found;
    const dayFirst = isoDay(year, Number(second), first);
    // No country writes the month first with points.
    return mark === '.' ? sure(found, dayFirst) : [whole.length, dayFirst, isoDay(year, Number(first), second)];
  }
  found = dayThenName.exec(text);
  if (found) return sure(found, isoDay(found[3], monthNamed(found[2]), found[1]));
  found = nameThenDay.exec(text);
  return found ? sure(found, isoDay(found[3], monthNamed(found[1]), found[2])) : undefined;
}

function monthNamed(name: string = ''): number {
  return months.findIndex((month) => month.startsWith(name.toLowerCase())) + 1;
}

/** A short year is 1950 to 2049, as in Windows. */
function isoDay(written: string | undefined, month: number, date: string | undefined): string | undefined {
  const year = Number(written) + (written?.length === 2 ? (Number(written) < 50 ? 2000 : 1900) : 0);
  const days = (Date.UTC(year, month) - Date.UTC(year, month - 1)) / 86_400_000;
  const exists = year >= 1000 && month >= 1 && month <= 12 && Number(date) >= 1 && Number(date) <= days;
  return exists ? `${year}-${padded(month)}-${padded(Number(date))}` : undefined;
}

function padded(number: number): string {
  return String(number).padStart(2, '0');
}
