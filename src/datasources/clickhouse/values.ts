import type { Cell, ValueType } from '../../sql/result.js';
import { nativeTypeToValueType, normalizeDatetime, withoutExponent } from '../values.js';

const nullText = 'ᴺᵁᴸᴸ';
const specialFloats: Readonly<Record<string, string>> = {
  nan: 'NaN',
  '-nan': 'NaN',
  inf: 'Infinity',
  '-inf': '-Infinity',
};

/** The type without the wrappers that say how it is stored. */
export function baseType(type: string): string {
  const inner = /^(?:Nullable\(|LowCardinality\(|SimpleAggregateFunction\(\w+, )(.*)\)$/s.exec(type)?.[1];
  return inner ? baseType(inner) : type;
}

export function clickhouseValueType(type: string): ValueType {
  return nativeTypeToValueType(
    baseType(type)
      .toLowerCase()
      .replace(/^date32$/, 'date'),
  );
}

export function createCellReader(type: string): (text: string) => Cell {
  const read = textReader(baseType(type));
  return type.includes('Nullable(') ? (text) => (text === nullText ? null : read(text)) : read;
}

function textReader(type: string): (text: string) => string {
  if (type.startsWith('Float')) return (text) => specialFloats[text] ?? withoutExponent(text);
  if (type.startsWith('DateTime')) return normalizeDatetime;
  return type.startsWith('FixedString') ? (text) => text.replace(/\0+$/, '') : (text) => text;
}
