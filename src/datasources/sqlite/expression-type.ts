import type { ValueType } from '../../results/result.js';
import { declaredType } from './declared-type.js';

const token = /'(?:[^']|'')*'|"(?:[^"]|"")*"|`[^`]*`|\[[^\]]*\]|[\p{L}\p{N}_.$]+|\|\||->>?|\S/gu;

const numeric = new Set(
  `abs avg ceil ceiling count cume_dist dense_rank exp floor instr julianday length ln log log10 mod ntile percent_rank
  pow power rank round row_number sign sqrt sum total unicode unixepoch`.split(/\s+/),
);
const passesThrough = new Set([
  'coalesce',
  'first_value',
  'ifnull',
  'lag',
  'last_value',
  'lead',
  'max',
  'min',
  'nullif',
]);

/**
 * SQLite types values and not expressions, so a computed column with nothing but NULL in it has no type. This reads
 * one off the outermost operator or function of the expression that the column is named after. Text if it cannot tell.
 */
export function expressionType(name: string, sql: string): ValueType {
  const tokens = tokensOf(sql);
  const alias = name.toLowerCase();
  const end = tokens.findLastIndex((text, index) => text === 'as' && unquote(tokens[index + 1] ?? '') === alias);
  return typeOf(end < 0 ? tokensOf(name) : expressionBefore(tokens, end));
}

function typeOf(tokens: readonly string[]): ValueType {
  const [first = '', second] = tokens;
  if (first === 'case') return typeOf(tokens.slice(tokens.indexOf('then') + 1, tokens.indexOf('then') + 3));
  const outermost = outsideBrackets(tokens);
  if (outermost.includes('||')) return 'text';
  if (outermost.some((text) => /^[-+*/%<>=]$/.test(text)) || /^\.?\d/.test(first)) return 'number';
  if (first === '(') return typeOf(firstItem(tokens.slice(second === 'select' ? 2 : 1)));
  if (second !== '(') return 'text';
  if (first === 'cast') return declaredType(tokens[tokens.lastIndexOf('as') + 1] ?? '');
  if (first === 'date' || first === 'datetime') return first;
  if (passesThrough.has(first)) return typeOf(firstItem(tokens.slice(2)));
  return numeric.has(first) ? 'number' : 'text';
}

function expressionBefore(tokens: readonly string[], end: number): string[] {
  let start = end;
  for (let depth = 0; start > 0; start--) {
    const text = tokens[start - 1] ?? '';
    depth -= nesting(text);
    if (depth < 0 || (depth === 0 && [',', 'select', 'distinct'].includes(text))) break;
  }
  return tokens.slice(start, end);
}

function firstItem(tokens: readonly string[]): string[] {
  let depth = 0;
  const end = tokens.findIndex((text) => {
    depth += nesting(text);
    return depth < 0 || (depth === 0 && [',', 'from'].includes(text));
  });
  return tokens.slice(0, end < 0 ? undefined : end);
}

function outsideBrackets(tokens: readonly string[]): string[] {
  let depth = 0;
  return tokens.filter((text) => {
    depth += nesting(text);
    return depth === 0;
  });
}

function nesting(text: string): number {
  return Number(text === '(') - Number(text === ')');
}

function tokensOf(sql: string): string[] {
  return sql.toLowerCase().match(token) ?? [];
}

function unquote(text: string): string {
  return /^["`[']/.test(text) ? text.slice(1, -1).replaceAll('""', '"') : text;
}
