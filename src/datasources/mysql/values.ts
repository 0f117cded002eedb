import mysql, { type FieldPacket } from 'mysql2';
import type { ResultColumn } from '../../sql/result.js';
import { blobToHex, normalizeDatetime, withoutExponent } from '../values.js';

export interface MysqlColumnDecoder extends Pick<ResultColumn, 'name' | 'type'> {
  readonly read: (bytes: Buffer) => string;
}

const { Types } = mysql;
const binaryCharset = 63;
const utf8MaxBytes = 4;

export function createMysqlDecoder(
  { name, columnType, columnLength, characterSet }: FieldPacket,
  cellLength: number,
  toLocalTime: (timestamp: string) => string,
): MysqlColumnDecoder {
  // Decodes only enough of a huge cell for the collector to detect that it must be truncated.
  const text = (bytes: Buffer): string =>
    bytes.toString('utf8', 0, Math.min(bytes.length, utf8MaxBytes * (cellLength + 1)));
  switch (columnType) {
    // TINYINT(1) stays a number: it is MySQL's BOOLEAN, but as often it holds a status from 0 to 9.
    case Types.TINY:
    case Types.SHORT:
    case Types.INT24:
    case Types.LONG:
    case Types.LONGLONG:
    case Types.YEAR:
    case Types.DECIMAL:
    case Types.NEWDECIMAL:
      return { name, type: 'number', read: text };
    case Types.FLOAT:
    case Types.DOUBLE:
      return { name, type: 'number', read: (bytes: Buffer) => withoutExponent(text(bytes)) };
    case Types.DATE:
    case Types.NEWDATE:
      return { name, type: 'date', read: text };
    case Types.DATETIME:
      return { name, type: 'datetime', read: (bytes: Buffer) => normalizeDatetime(text(bytes)) };
    case Types.TIMESTAMP:
      return { name, type: 'datetime', read: (bytes: Buffer) => normalizeDatetime(toLocalTime(text(bytes))) };
    case Types.BIT:
      // An aggregate of a BIT(1) arrives as the digit and not as the bit; both are odd when set.
      return columnLength === 1
        ? { name, type: 'boolean', read: (bytes: Buffer) => String(bytes.readUInt8() % 2 === 1) }
        : { name, type: 'text', read: (bytes: Buffer) => blobToHex(bytes, cellLength) };
    case Types.TIME:
    case Types.JSON:
      return { name, type: 'text', read: text };
    default:
      return {
        name,
        type: 'text',
        read: characterSet === binaryCharset ? (bytes: Buffer) => blobToHex(bytes, cellLength) : text,
      };
  }
}
