import type { Language } from '../../src/language.js';
import { lastDay } from '../../src/time/arithmetic.js';
import { fieldsOf, monthNames, monthsBetween } from '../../src/time/days.js';
import type { Period } from '../../src/time/period.js';

type Fields = ReturnType<typeof fieldsOf>;

interface Wording {
  readonly always: string;
  since(day: string): string;
  until(day: string): string;
  year(year: number): string;
  half(year: number, half: number): string;
  quarter(year: number, quarter: number): string;
  month(month: Fields): string;
  months(first: Fields, last: Fields): string;
  day(day: Fields): string;
  days(first: Fields, last: Fields): string;
}

const short = (month: number): string | undefined => monthNames[month - 1]?.slice(0, 3);

const wording: Record<Language, Wording> = {
  en: {
    always: 'All time',
    since: (day) => `Since ${day}`,
    until: (day) => `Through ${day}`,
    year: (year) => `${year}`,
    half: (year, half) => `H${half} ${year}`,
    quarter: (year, quarter) => `Q${quarter} ${year}`,
    month: ({ year, month }) => `${monthNames[month - 1]} ${year}`,
    months: (a, b) => `${short(a.month)}${a.year === b.year ? '' : ` ${a.year}`} – ${short(b.month)} ${b.year}`,
    day: ({ year, month, date }) => `${short(month)} ${date}, ${year}`,
    days: (a, b) =>
      `${short(a.month)} ${a.date}${a.year === b.year ? '' : `, ${a.year}`} – ${short(b.month)} ${b.date}, ${b.year}`,
  },
  'zh-CN': {
    always: '全部时间',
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

/** The shortest exact name for a period. It goes by the dates alone, and shows the last day rather than the end. */
export function periodText(period: Period, language: Language): string {
  const words = wording[language];
  const { start, end } = period;
  if (end === null) return start === null ? words.always : words.since(words.day(fieldsOf(start)));
  const final = lastDay({ start: start ?? end, end });
  const last = fieldsOf(final);
  if (start === null) return words.until(words.day(last));
  const first = fieldsOf(start);
  if (start === final) return words.day(first);
  if (first.date !== 1 || fieldsOf(end).date !== 1) return words.days(first, last);
  const months = monthsBetween(start, end);
  if (months === 1) return words.month(first);
  if (months === 3 && last.month % 3 === 0) return words.quarter(first.year, last.month / 3);
  if (months === 6 && last.month % 6 === 0) return words.half(first.year, last.month / 6);
  if (months === 12 && last.month === 12) return words.year(first.year);
  return words.months(first, last);
}
