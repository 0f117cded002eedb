import { stringify } from 'lossless-json';
import { Temporal } from 'temporal-polyfill';
import type { Cell } from '../../sql/result.js';
import { blobToHex, normalizeDatetime, withoutExponent } from '../values.js';

/** Values are JSON as `lossless-json` reads it, so a number prints all its digits. */
export function createCellReader(type: string, timezone: string, maxLength: number): (value: unknown) => Cell {
  const read = valueReader(type, timezone, maxLength);
  return (value) => (value === null ? null : read(value));
}

function valueReader(type: string, timezone: string, maxLength: number): (value: unknown) => string {
  if (/^(array|map|row)\b/.test(type)) return (value) => stringify(value) ?? '';
  if (/^(real|double)$/.test(type)) return (value) => withoutExponent(String(value).replace(/\.0$/, ''));
  if (/^timestamp.* with time zone$/.test(type)) return (value) => inZone(String(value), timezone);
  if (type.startsWith('timestamp')) return (value) => normalizeDatetime(String(value));
  if (type.startsWith('char(')) return (value) => String(value).trimEnd();
  return type === 'varbinary' ? (value) => blobToHex(Buffer.from(String(value), 'base64'), maxLength) : String;
}

/** Each value comes in a zone of its own: `2026-03-01 00:00:00.000 UTC`. */
function inZone(text: string, timezone: string): string {
  const [, clock, zone] = /^(\d{4}-\S+ [\d:]+(?:\.\d{1,9})?)\d* (\S+)$/.exec(text) ?? [];
  if (!clock || !zone) return text;
  const local = Temporal.PlainDateTime.from(clock).toZonedDateTime(zone).withTimeZone(timezone);
  return local.toPlainDateTime().toString().replace('T', ' ');
}
