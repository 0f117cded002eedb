import type { Language } from '../../text/language.js';
import { monthNames } from '../../text/periods/days.js';
import type { Grain } from '../../text/periods/period.js';
import { monthIndexToMs, monthsPerGrain, toMonthIndex } from '../../text/periods/wall-clock-time.js';

/** A bucket by its start: `Mar 2026`, `2026年3月`. A day or a week is its ISO date in any language. */
export function formatBucket(ms: number, grain: Grain, language: Language): string {
  if (grain === 'day' || grain === 'week') return new Date(ms).toISOString().slice(0, 10);
  const month = toMonthIndex(ms);
  // A fiscal year or quarter that differs from the calendar is shown as a range of months, because companies number
  // them differently.
  if (month % monthsPerGrain[grain] !== 0)
    return [ms, monthIndexToMs(month + monthsPerGrain[grain] - 1)]
      .map((end) => formatBucket(end, 'month', language))
      .join('–');
  const year = formatYear(ms, language);
  if (grain === 'year') return year;
  const part = grain === 'quarter' ? formatQuarter(ms) : formatMonthName(ms, language);
  return language === 'en' ? `${part} ${year}` : year + part;
}

export function formatYear(ms: number, language: Language): string {
  return `${new Date(ms).getUTCFullYear()}${language === 'en' ? '' : '年'}`;
}

export function formatQuarter(ms: number): string {
  return `Q${Math.floor(new Date(ms).getUTCMonth() / 3) + 1}`;
}

export function formatMonthName(ms: number, language: Language): string {
  const month = new Date(ms).getUTCMonth();
  return language === 'en' ? (monthNames[month] ?? '').slice(0, 3) : `${month + 1}月`;
}

export function formatMonthDay(ms: number, language: Language): string {
  const day = new Date(ms).getUTCDate();
  return language === 'en' ? `${formatMonthName(ms, language)} ${day}` : `${formatMonthName(ms, language)}${day}日`;
}
