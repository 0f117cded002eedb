import type { Language } from '../language.js';
import { monthNames } from '../time/days.js';
import type { Grain } from '../time/period.js';
import { monthNumber, monthStart, monthsIn } from './moment.js';

/** A bucket by its start: `Mar 2026`, `2026年3月`. A day or a week is its ISO date in any language. */
export function bucketText(ms: number, grain: Grain, language: Language): string {
  if (grain === 'day' || grain === 'week') return new Date(ms).toISOString().slice(0, 10);
  const month = monthNumber(ms);
  // A fiscal year or quarter that is no calendar one is spelled out, since companies number them differently.
  if (month % monthsIn[grain] !== 0)
    return [ms, monthStart(month + monthsIn[grain] - 1)].map((end) => bucketText(end, 'month', language)).join('–');
  const year = yearText(ms, language);
  if (grain === 'year') return year;
  const part = grain === 'quarter' ? quarterText(ms) : monthText(ms, language);
  return language === 'en' ? `${part} ${year}` : year + part;
}

export function yearText(ms: number, language: Language): string {
  return `${new Date(ms).getUTCFullYear()}${language === 'en' ? '' : '年'}`;
}

export function quarterText(ms: number): string {
  return `Q${Math.floor(new Date(ms).getUTCMonth() / 3) + 1}`;
}

export function monthText(ms: number, language: Language): string {
  const month = new Date(ms).getUTCMonth();
  return language === 'en' ? (monthNames[month] ?? '').slice(0, 3) : `${month + 1}月`;
}

export function dayText(ms: number, language: Language): string {
  const day = new Date(ms).getUTCDate();
  return language === 'en' ? `${monthText(ms, language)} ${day}` : `${monthText(ms, language)}${day}日`;
}
