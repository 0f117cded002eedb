import type { Language } from '../../../src/text/language.js';
import { lastDayOfPeriod } from '../../../src/text/periods/arithmetic.js';
import { monthNames, monthsBetween, parseIsoDay } from '../../../src/text/periods/days.js';
import type { Period } from '../../../src/text/periods/period.js';

type PeriodDateParts = ReturnType<typeof parseIsoDay>;

interface PeriodWords {
  readonly allTime: string;
  named(name: string, dates: string): string;
  since(day: string): string;
  until(day: string): string;
  year(year: number): string;
  half(year: number, half: number): string;
  quarter(year: number, quarter: number): string;
  month(month: PeriodDateParts): string;
  months(first: PeriodDateParts, last: PeriodDateParts): string;
  day(day: PeriodDateParts): string;
  days(first: PeriodDateParts, last: PeriodDateParts): string;
}

const shortMonthName = (month: number): string | undefined => monthNames[month - 1]?.slice(0, 3);

const periodWords: Record<Language, PeriodWords> = {
  en: {
    allTime: 'All time',
    named: (name, dates) => `${name} (${dates})`,
    since: (day) => `Since ${day}`,
    until: (day) => `Through ${day}`,
    year: (year) => `${year}`,
    half: (year, half) => `H${half} ${year}`,
    quarter: (year, quarter) => `Q${quarter} ${year}`,
    month: ({ year, month }) => `${monthNames[month - 1]} ${year}`,
    months: (a, b) =>
      `${shortMonthName(a.month)}${a.year === b.year ? '' : ` ${a.year}`} – ${shortMonthName(b.month)} ${b.year}`,
    day: ({ year, month, date }) => `${shortMonthName(month)} ${date}, ${year}`,
    days: (a, b) =>
      `${shortMonthName(a.month)} ${a.date}${a.year === b.year ? '' : `, ${a.year}`} – ${shortMonthName(b.month)} ${b.date}, ${b.year}`,
  },
  'zh-CN': {
    allTime: '全部时间',
    named: (name, dates) => `${name}（${dates}）`,
    since: (day) => `${day}起`,
    until: (day) => `截至${day}`,
    year: (year) => `${year}年`,
    half: (year, half) => `${year}年${half === 1 ? '上' : '下'}半年`,
    quarter: (year, quarter) => `${year}年第${'一二三四'[quarter - 1]}季度`,
    month: ({ year, month }) => `${year}年${month}月`,
    months: (a, b) => `${a.year}年${a.month}月至${a.year === b.year ? '' : `${b.year}年`}${b.month}月`,
    day: ({ year, month, date }) => `${year}年${month}月${date}日`,
    days: (a, b) =>
      `${a.year}年${a.month}月${a.date}日至${a.year === b.year ? '' : `${b.year}年`}${b.month}月${b.date}日`,
  },
};

export function dayText(day: string, language: Language): string {
  return periodWords[language].day(parseIsoDay(day));
}

/**
 * The shortest exact name for a period's dates, after the company's name for it. It shows the last included day, not the exclusive end.
 */
export function periodText(period: Period, language: Language): string {
  const words = periodWords[language];
  const { start, end, name } = period;
  if (name) return words.named(name, periodText({ start, end }, language));
  if (end === null) return start === null ? words.allTime : words.since(words.day(parseIsoDay(start)));
  const lastDate = lastDayOfPeriod({ start: start ?? end, end });
  const last = parseIsoDay(lastDate);
  if (start === null) return words.until(words.day(last));
  const first = parseIsoDay(start);
  if (start === lastDate) return words.day(first);
  if (first.date !== 1 || parseIsoDay(end).date !== 1) return words.days(first, last);
  const months = monthsBetween(start, end);
  if (months === 1) return words.month(first);
  if (months === 3 && last.month % 3 === 0) return words.quarter(first.year, last.month / 3);
  if (months === 6 && last.month % 6 === 0) return words.half(first.year, last.month / 6);
  if (months === 12 && last.month === 12) return words.year(first.year);
  return words.months(first, last);
}
