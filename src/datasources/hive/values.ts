import hive from 'hive-driver';
import type { Cell, ValueType } from '../../sql/result.js';
import { blobToHex, nativeTypeToValueType, normalizeDatetime, withoutExponent } from '../values.js';

interface ThriftColumn {
  readonly values: readonly unknown[];
  /** One bit for each row. */
  readonly nulls: Uint8Array;
}

/** `bigint`, `decimal`, `timestamp`, by Thrift's number for the type. */
const typeNames = new Map(
  Object.entries(hive.thrift.TCLIService_types.TTypeId).map(([name, id]) => [
    id,
    name.replace('_TYPE', '').toLowerCase(),
  ]),
);

export function hiveValueType(typeId: number | undefined): ValueType {
  return nativeTypeToValueType(typeNames.get(typeId) ?? '');
}

/** The cells of one column of a page. Thrift sets one of the column's fields, by its type. */
export function readColumn(column: object, typeId: number | undefined, maxLength: number): Cell[] {
  const { values, nulls } = Object.values(column).find(Boolean) as ThriftColumn;
  const read = valueReader(typeNames.get(typeId) ?? '', maxLength);
  return values.map((value, at) => ((nulls[at >> 3] ?? 0) & (1 << (at & 7)) ? null : read(value)));
}

function valueReader(type: string, maxLength: number): (value: unknown) => string {
  if (type === 'bigint') return (value) => String((value as { toBuffer(): Buffer }).toBuffer().readBigInt64BE());
  if (/^(float|double|decimal)$/.test(type)) return (value) => withoutExponent(String(value));
  if (type === 'timestamp') return (value) => normalizeDatetime(String(value));
  if (type === 'char') return (value) => String(value).trimEnd();
  return type === 'binary' ? (value) => blobToHex(value as Buffer, maxLength) : String;
}
