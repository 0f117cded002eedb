// A day is a count of days from 1 November 2024, in China's time.
const origin = Date.UTC(2024, 10, 1);
const msPerDay = 86_400_000;
const dates = Array.from({ length: 1300 }, (_, day) => new Date(origin + day * msPerDay).toISOString().slice(0, 10));
const twoDigits = (value: number) => String(Math.floor(value)).padStart(2, '0');

export const dayOf = (text: string) => (Date.parse(text) - origin) / msPerDay;
export const today = dayOf('2026-12-16');
export const date = (day: number) => dates[day];
export const month = (day: number) => dates[day].slice(0, 7);
export const yyyymmdd = (day: number) => Number(dates[day].replaceAll('-', ''));
export const epochMs = (day: number, second: number) => origin + day * msPerDay + (second - 8 * 3600) * 1000;
export const datetime = (day: number, second: number) =>
  `${dates[day]} ${twoDigits(second / 3600)}:${twoDigits((second / 60) % 60)}:${twoDigits(second % 60)}`;
export const inWeek = (day: number, monday: string) => day >= dayOf(monday) && day < dayOf(monday) + 7;
export const loadedDays = Array.from({ length: today }, (_, day) => day);
export const months = [...new Set(loadedDays.map(month))];

const fromFriday = [1.05, 0.8, 0.7, 1.15, 1.1, 1.1, 1.1];
const fromJanuary = [1.05, 0.82, 1.04, 1, 1, 1.04, 0.98, 0.98, 1.02, 1, 1.05, 1.08];

/** How busy a day is: growth, the weekday and the time of year. */
export const season = (day: number) =>
  (0.85 + (0.3 * day) / today) * fromFriday[day % 7] * fromJanuary[Number(dates[day].slice(5, 7)) - 1];
