import {
  DuckDBBlobValue,
  DuckDBDateValue,
  DuckDBTimestampMillisecondsValue,
  DuckDBTimestampNanosecondsValue,
  DuckDBTimestampSecondsValue,
  DuckDBTimestampTZValue,
  DuckDBTimestampValue,
  type DuckDBType,
  DuckDBTypeId,
  type DuckDBValue,
} from '@duckdb/node-api';
import type { Cell } from '../../sql/result.js';
import { blobToHex, withoutExponent } from '../values.js';
import { zoneOffsetMs } from '../zone-offset.js';

export function duckdbValueToCell(value: DuckDBValue, type: DuckDBType, timezone: string, cellLength: number): Cell {
  if (value === null || typeof value === 'string') return value;
  if (typeof value === 'number')
    return withoutExponent(String(type.typeId === DuckDBTypeId.FLOAT ? shortestFloat32(value) : value));
  if (value instanceof DuckDBBlobValue) return blobToHex(value.bytes, cellLength);
  if (value instanceof DuckDBTimestampTZValue && value.isFinite) return formatLocalTime(value.micros, timezone);
  if (value instanceof DuckDBDateValue && !value.isFinite) return infinity(value.days);
  if (value instanceof DuckDBTimestampSecondsValue && !value.isFinite) return infinity(value.seconds);
  if (value instanceof DuckDBTimestampMillisecondsValue && !value.isFinite) return infinity(value.millis);
  if (value instanceof DuckDBTimestampNanosecondsValue && !value.isFinite) return infinity(value.nanos);
  return String(value);
}

/** The client would print these as the last or the first date that the type can hold. */
function infinity(count: number | bigint): string {
  return count > 0 ? 'infinity' : '-infinity';
}

/** A 32-bit 0.1 arrives widened to 0.10000000149011612. */
function shortestFloat32(float: number): number {
  const candidates = [6, 7, 8, 9].map((digits) => Number(float.toPrecision(digits)));
  return candidates.find((candidate) => Math.fround(candidate) === float) ?? float;
}

/** The client would print the instant in this process's zone. */
function formatLocalTime(micros: bigint, timezone: string): string {
  const offsetMs = zoneOffsetMs(timezone, Number(micros / 1000n));
  return String(new DuckDBTimestampValue(micros + BigInt(offsetMs) * 1000n));
}
