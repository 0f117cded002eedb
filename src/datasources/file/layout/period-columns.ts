import { type PeriodHeading, type PeriodHeadingUnit, periodUnits } from '../cells/periods.js';

const columnNames: Readonly<Record<PeriodHeadingUnit, readonly [english: string, chinese: string]>> = {
  day: ['date', '日期'],
  week: ['week', '周次'],
  month: ['month', '月份'],
  quarter: ['quarter', '季度'],
  half: ['half', '半年'],
  year: ['year', '年份'],
};

const englishMonths = new Intl.DateTimeFormat('en', { month: 'short', timeZone: 'UTC' });

/** The columns that say which period a row is of, and their cells for each period. A month of a year is a date. */
export function periodColumns(
  written: readonly PeriodHeading[],
  isChinese: boolean,
  titleYear?: number,
): { names: string[]; cells: string[][] } {
  // Months from April to March are of two years.
  const isOneYear = written.every(({ month = 0 }, at) => month >= (written[at - 1]?.month ?? 0));
  const periods = written.map((period) => ({ ...period, year: period.year ?? (isOneYear ? titleYear : undefined) }));
  const areMonths = periods.every(({ day }) => day?.endsWith('-01'));
  const areDates = periods.every(({ day, month, year }) => day ?? (month && year));
  const units = periodUnits.filter((unit) => periods.some((period) => period[unit] !== undefined)).toReversed();
  const shown = units.filter((unit) => !areDates || unit !== 'year');

  function cell(period: PeriodHeading, unit: PeriodHeadingUnit): string {
    const value = period[unit];
    if (value === undefined || unit === 'year' || unit === 'day') return String(value ?? '');
    if (unit !== 'month') return `${unit.charAt(0).toUpperCase()}${value}`;
    if (areDates) return `${period.year}-${String(value).padStart(2, '0')}-01`;
    return isChinese ? `${value}月` : englishMonths.format(Date.UTC(2000, Number(value) - 1));
  }

  return {
    names: shown.map((unit) => columnNames[unit === 'day' && areMonths ? 'month' : unit][isChinese ? 1 : 0]),
    cells: periods.map((period) => shown.map((unit) => cell(period, unit))),
  };
}
