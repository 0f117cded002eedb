import { ignoreProblem } from '../../base/problem.js';
import { wordSet } from '../../sql/grammar.js';
import { tokenizeSql } from '../../sql/parser/tokens.js';
import type { ValueType } from '../../sql/result.js';
import { declaredValueType } from './declared-type.js';
import { sqliteGrammar } from './grammar.js';

const numericFunctions = wordSet(`
  abs avg ceil ceiling count cume_dist dense_rank exp floor instr julianday length ln log log10 mod ntile percent_rank
  pow power rank round row_number sign sqrt sum total unicode unixepoch
`);
const typePreservingFunctions = wordSet('coalesce first_value ifnull lag last_value lead max min nullif');

/**
 * In SQLite only values have types, so a computed column that contains only NULL has none. This infers a type from the
 * outermost operator or function of the column's expression. The default is text.
 */
export function inferExpressionType(name: string, sql: string): ValueType {
  const tokens = splitTokens(sql);
  const alias = name.toLowerCase();
  const end = tokens.findLastIndex((text, index) => text === 'as' && unquote(tokens[index + 1] ?? '') === alias);
  return inferType(end < 0 ? splitTokens(name) : expressionBefore(tokens, end));
}

function inferType(tokens: readonly string[]): ValueType {
  const [first = '', second] = tokens;
  if (first === 'case') return inferType(tokens.slice(tokens.indexOf('then') + 1, tokens.indexOf('then') + 3));
  const outermost = outsideBrackets(tokens);
  if (outermost.includes('||')) return 'text';
  if (outermost.some((text) => /^([-+*/%]|[<>=!]+)$/.test(text)) || /^\.?\d/.test(first)) return 'number';
  if (first === '(') return inferType(firstItem(tokens.slice(second === 'select' ? 2 : 1)));
  if (second !== '(') return 'text';
  if (first === 'cast') return declaredValueType(tokens[tokens.lastIndexOf('as') + 1] ?? '');
  if (first === 'date' || first === 'datetime') return first;
  if (typePreservingFunctions.has(first)) return inferType(firstItem(tokens.slice(2)));
  return numericFunctions.has(first) ? 'number' : 'text';
}

function expressionBefore(tokens: readonly string[], end: number): string[] {
  let start = end;
  for (let depth = 0; start > 0; start--) {
    const text = tokens[start - 1] ?? '';
    depth -= depthChange(text);
    if (depth < 0 || (depth === 0 && [',', 'select', 'distinct'].includes(text))) break;
  }
  return tokens.slice(start, end);
}

function firstItem(tokens: readonly string[]): string[] {
  let depth = 0;
  const end = tokens.findIndex((text) => {
    depth += depthChange(text);
    return depth < 0 || (depth === 0 && [',', 'from'].includes(text));
  });
  return tokens.slice(0, end < 0 ? undefined : end);
}

function outsideBrackets(tokens: readonly string[]): string[] {
  let depth = 0;
  return tokens.filter((text) => {
    depth += depthChange(text);
    return depth === 0;
  });
}

function depthChange(text: string): number {
  return Number(text === '(') - Number(text === ')');
}

/** In lower case. Empty for a column name that is not SQL. */
function splitTokens(sql: string): string[] {
  return (ignoreProblem(() => tokenizeSql(sql, sqliteGrammar)) ?? []).map(({ text }) => text.toLowerCase());
}

function unquote(text: string): string {
  return /^["`[']/.test(text) ? text.slice(1, -1).replaceAll('""', '"') : text;
}
