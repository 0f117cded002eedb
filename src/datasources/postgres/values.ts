import pg from 'pg';
import type { ValueType } from '../../results/result.js';
import { plainDatetime, plainNumber } from '../values.js';

export interface Reading {
  readonly type: ValueType;
  /** Left out where the server's own text is the cell. */
  readonly read?: (text: string) => string;
}

const { builtins } = pg.types;

const readings = new Map<number, Reading>([
  [builtins.INT2, { type: 'number' }],
  [builtins.INT4, { type: 'number' }],
  [builtins.INT8, { type: 'number' }],
  [builtins.NUMERIC, { type: 'number' }],
  [builtins.FLOAT4, { type: 'number', read: plainNumber }],
  [builtins.FLOAT8, { type: 'number', read: plainNumber }],
  [builtins.MONEY, { type: 'number', read: plainMoney }],
  [builtins.BOOL, { type: 'boolean', read: (text: string) => String(text === 't') }],
  [builtins.DATE, { type: 'date' }],
  [builtins.TIMESTAMP, { type: 'datetime' }],
  [builtins.TIMESTAMPTZ, { type: 'datetime', read: plainDatetime }],
  [builtins.BYTEA, { type: 'text', read: (text: string) => `0${text.slice(1)}` }],
  [builtins.BPCHAR, { type: 'text', read: (text: string) => text.trimEnd() }],
]);

export function readingOf(typeId: number): Reading {
  return readings.get(typeId) ?? { type: 'text' };
}

/** The server's locale spells money. Any spelling but `$1,234.50` is left as it is, which makes the column text. */
function plainMoney(text: string): string {
  return /^[^\d(]*\d{1,3}(,\d{3})*\.\d\d$/.test(text) ? text.replace(/[^\d.-]/g, '') : text;
}
