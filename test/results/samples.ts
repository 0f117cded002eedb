import type { Result, ResultColumn } from '../../src/sql/result.js';

export const revenue: ResultColumn = {
  name: 'revenue',
  names: ['revenue', '销售额'],
  type: 'number',
  role: 'measure',
  format: 'currency',
  unit: 'CNY',
  additive: true,
};
export const orders: ResultColumn = {
  name: 'orders',
  type: 'number',
  role: 'measure',
  format: 'number',
  additive: true,
};
export const buyers: ResultColumn = { ...orders, name: 'buyers', additive: false };
export const refundRate: ResultColumn = {
  name: 'refund_rate',
  type: 'number',
  role: 'measure',
  format: 'percent',
  additive: false,
};
export const region: ResultColumn = { name: 'region', type: 'text', role: 'dimension' };
export const channel: ResultColumn = { ...region, name: 'channel' };
export const month: ResultColumn = { name: 'month', type: 'date', role: 'time', grain: 'month' };
export const day: ResultColumn = { ...month, name: 'day', grain: 'day' };

export const derived = (of: ResultColumn, kind: NonNullable<ResultColumn['derived']>['kind']): ResultColumn => ({
  ...of,
  name: `${of.name}_${kind}`,
  derived: { kind, of: of.name },
  ...((kind === 'share' || kind === 'change_rate') && { format: 'percent', unit: undefined }),
});

/** Columns as model-written SQL returns them. */
export const text = (name: string): ResultColumn => ({ name, type: 'text' });
export const number = (name: string): ResultColumn => ({ name, type: 'number' });

/** Rows are written `East|12`, with `~` for NULL. */
export const resultOf = (columns: ResultColumn[], ...rows: string[]): Result => ({
  columns,
  rows: rows.map((row) => row.split('|').map((cell) => (cell === '~' ? null : cell))),
  truncated: false,
});

export const times = <T>(length: number, make: (i: number) => T) => Array.from({ length }, (_, i) => make(i));

export const byRegion = resultOf([region, revenue], 'East|1543210.50', 'South|800000.25', 'North|156789.25');
export const byMonth = resultOf(
  [month, revenue],
  '2026-08-01|100',
  '2026-09-01|125',
  '2026-10-01|110',
  '2026-11-01|150',
  '2026-12-01|20',
);
