import { createSeededRandom, pickRandom, repeatByWeight } from '../../../examples/shop/random.js';
import type { WarehouseTable } from '../warehouse.js';

export type Row = (string | number | null)[];
const dayMs = 86_400_000;

/** Columns are written 'name type comment' and parted by '|'. The first is the key, if there is one. */
export function table(comment: string, spec: string, rows: Row[], keyed = true): WarehouseTable {
  const parts = spec.split('|').map((column) => column.trim().split(' '));
  const columns = Object.fromEntries(parts.map(([name, type, ...about]) => [name, [type, about.join(' ')]]));
  return { comment, columns, rows, key: keyed ? [parts[0][0]] : undefined } as WarehouseTable;
}

export const addDays = (day: string, count: number) =>
  new Date(Date.parse(day) + count * dayMs).toISOString().slice(0, 10);
export const today = '2026-12-16';
/** Every loaded day, through yesterday. */
export const days = Array.from({ length: 775 }, (_, at) => addDays('2024-11-01', at));
export const months = [...new Set(days.map((day) => day.slice(0, 7)))];
export const compact = (day: string) => Number(day.replaceAll('-', ''));
export const pad = (value: number, width = 2) => String(value).padStart(width, '0');
export const epochMs = (time: string) => Date.parse(`${time.replace(' ', 'T')}+08:00`);
export const weekday = (day: string) => new Date(day).getUTCDay();
export const cents = (yuan: number) => Math.round(yuan * 100) / 100;
export const weighted = (weights: Record<string, number>) =>
  repeatByWeight(Object.keys(weights), (key) => weights[key]);

/** How busy a day is: weekends, the time of year and slow growth. */
export function season(day: string) {
  const week = [1.2, 0.82, 0.86, 0.9, 0.94, 1.1, 1.28][weekday(day)];
  const year = [1.06, 1, 0.95, 0.97, 1, 1, 1.05, 1.05, 0.98, 1.02, 1, 1.05][Number(day.slice(5, 7)) - 1];
  return week * year * (0.88 + (Date.parse(day) - Date.parse(days[0])) / dayMs / 3500);
}

export function createDice(seed: number) {
  const random = createSeededRandom(seed);
  const int = (low: number, high: number) => low + Math.floor(random() * (high - low + 1));
  const pick = <Item>(items: readonly Item[]) => pickRandom(items, random);
  return {
    random,
    int,
    pick,
    chance: (odds: number) => random() < odds,
    /** A whole number near the mean. */
    about: (mean: number) => Math.floor(mean * (0.88 + random() * 0.24) + random()),
    /** From 1 to the size, with low numbers far more likely. */
    skewed: (size: number) => 1 + Math.floor(random() ** 3 * size),
    time: (day: string, from = 9, to = 20) => `${day} ${pad(int(from, to))}:${pad(int(0, 59))}:${pad(int(0, 59))}`,
    person: () => pick([...'王李张刘陈杨赵黄周吴徐孙']) + pick([...'子文雨思嘉晓志梦']) + pick([...'涵轩琳航宁峰岚桐']),
    phone: () => `1990000${pad(int(0, 9999), 4)}`,
  };
}
