// Days count from 1 October 2025 and minutes from midnight, both in China's time.
const firstDay = Date.UTC(2025, 9, 1);
const dayLength = 86_400_000;
const iso = (day: number, minute = 0) => new Date(firstDay + day * dayLength + minute * 60_000).toISOString();

export const dayAt = (text: string) => (Date.parse(text) - firstDay) / dayLength;
export const today = dayAt('2026-12-16');
export const minuteNow = 10 * 60 + 30;
export const dateOf = (day: number) => iso(day).slice(0, 10);
export const monthOf = (day: number) => iso(day).slice(0, 7);
export const dateKey = (day: number) => Number(dateOf(day).replaceAll('-', ''));
export const stamp = (day: number, minute: number) => iso(day, minute).slice(0, 19).replace('T', ' ');
export const epochSeconds = (day: number, minute: number) => Date.parse(iso(day, minute - 480)) / 1000;
export const weekday = (day: number) => new Date(iso(day)).getUTCDay();
export const during = (day: number, from: string, to: string) => day >= dayAt(from) && day <= dayAt(to);
export const daysBefore = (end: number) => Array.from({ length: end }, (_, day) => day);
export const allMonths = [...new Set(daysBefore(today).map(monthOf))];

/** Weekends are busy, the Spring Festival is quiet, and the chain grows. */
export const footfall = (day: number) =>
  (0.9 + (0.2 * day) / today) *
  [1.25, 0.85, 0.85, 0.9, 0.85, 1, 1.3][weekday(day)] *
  (during(day, '2026-02-15', '2026-02-22') ? 0.3 : 1);
