import pg from 'pg';
import type { ValueType } from '../../sql/result.js';
import { normalizeDatetime, withoutExponent } from '../values.js';

export interface PostgresColumnDecoder {
  readonly type: ValueType;
  /** Omitted when the server's text needs no conversion. */
  readonly read?: (text: string) => string;
}

const { builtins } = pg.types;

const decodersByType = new Map<number, PostgresColumnDecoder>([
  [builtins.INT2, { type: 'number' }],
  [builtins.INT4, { type: 'number' }],
  [builtins.INT8, { type: 'number' }],
  [builtins.NUMERIC, { type: 'number' }],
  [builtins.FLOAT4, { type: 'number', read: withoutExponent }],
  [builtins.FLOAT8, { type: 'number', read: withoutExponent }],
  [builtins.MONEY, { type: 'number', read: normalizeMoney }],
  [builtins.BOOL, { type: 'boolean', read: (text: string) => String(text === 't') }],
  [builtins.DATE, { type: 'date' }],
  [builtins.TIMESTAMP, { type: 'datetime' }],
  [builtins.TIMESTAMPTZ, { type: 'datetime', read: normalizeDatetime }],
  [builtins.BYTEA, { type: 'text', read: (text: string) => `0${text.slice(1)}` }],
  [builtins.BPCHAR, { type: 'text', read: (text: string) => text.trimEnd() }],
]);

export function getPostgresDecoder(typeId: number): PostgresColumnDecoder {
  return decodersByType.get(typeId) ?? { type: 'text' };
}

/**
 * The server's locale decides the money format. Any format other than `$1,234.50` is left unchanged, which makes the
 * column text.
 */
function normalizeMoney(text: string): string {
  return /^[^\d(]*\d{1,3}(,\d{3})*\.\d\d$/.test(text) ? text.replace(/[^\d.-]/g, '') : text;
}
