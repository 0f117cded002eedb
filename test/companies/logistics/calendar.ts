// A moment is the Beijing wall clock, held as if it were UTC milliseconds.
export const hour = 3_600_000;
export const day = 24 * hour;

export const at = (text: string) => Date.parse(`${text}Z`);
export const dateTime = (moment: number) => new Date(moment).toISOString().slice(0, 19).replace('T', ' ');
export const date = (moment: number) => dateTime(moment).slice(0, 10);
export const dateNumber = (moment: number) => Number(date(moment).replaceAll('-', ''));
export const epochMs = (moment: number) => Math.floor(moment - 8 * hour);

export const firstDay = at('2024-11-01T00:00');
export const today = at('2026-12-10T00:00');
export const now = today + 15 * hour;

const weekdayFactors = [0.62, 1.18, 1.12, 1.08, 1.06, 1.1, 0.84];
const monthFactors = [1, 0.92, 0.98, 1, 1, 1.02, 1, 0.99, 1.01, 1.02, 1.04, 1.05];
const springFestivals = [at('2025-01-29T00:00'), at('2026-02-17T00:00')];

function describeDay(start: number) {
  const moment = new Date(start);
  const holiday = springFestivals.some((festival) => Math.abs(start - festival) < 5 * day) ? 0.3 : 1;
  const growth = 1 + (start - firstDay) / day / 2600;
  const season = weekdayFactors[moment.getUTCDay()] * monthFactors[moment.getUTCMonth()] * holiday * growth;
  return { start, date: date(start), month: date(start).slice(0, 7), season };
}

export type Day = ReturnType<typeof describeDay>;

/** The loaded days, through yesterday. */
export const days = Array.from({ length: (today - firstDay) / day }, (_, index) => describeDay(firstDay + index * day));
export const daysWithToday = [...days, describeDay(today)];
export const months = [...new Set(days.map(({ month }) => month))];
export const monthEnds = days.filter(({ start }) => date(start + day).endsWith('-01'));
