import { writeIdentifier } from '../../semantic/compiler/sql/syntax/identifiers.js';
import { findExpressionColumns } from '../../sql/expression-columns.js';
import { isToken, type SqlToken, tokenizeSql } from '../../sql/parser/tokens.js';
import { cannotImport, findTargetTable, type ImportTarget } from './conversion.js';

/**
 * Puts the expression on one line, without comments. Rejects subqueries, whose meaning could change in the new model.
 */
export function normalizeImportedSql(sql: string, { dialect }: ImportTarget): string {
  const tokens = tokenizeSql(sql, dialect.grammar);
  if (tokens.some((token) => token.kind === 'word' && isToken(token, 'select'))) cannotImport('It holds a subquery.');
  return tokens.map(({ text, from }, at) => (at > 0 && tokens[at - 1]?.to !== from ? ` ${text}` : text)).join('');
}

/** The column's name, if the expression is nothing else. */
export function asColumnName(sql: string, { dialect }: ImportTarget): string | undefined {
  const [only, ...rest] = tokenizeSql(sql, dialect.grammar).filter((token) => !isToken(token, '(', ')'));
  return rest.length === 0 && findExpressionColumns(sql, dialect.grammar).length === 1 ? only?.value : undefined;
}

/** The column of a time expression, which may be truncated to the day. */
export function asTimeColumnName(sql: string, target: ImportTarget): string | undefined {
  const cut = /^(?:date_trunc\(\s*'day'\s*,(.+)\)|date\((.+)\)|cast\((.+) as date\s*\)|(.+)::date)$/i.exec(sql);
  return asColumnName(cut?.slice(1).find(Boolean) ?? sql, target);
}

/** Qualifies bare columns with `table`, if given, and adds parentheses if needed. */
export function toQualifiedOperand(sql: string, table: string | undefined, target: ImportTarget): string {
  const prefix = table
    ? `${table
        .split('.')
        .map((part) => writeIdentifier(part, target.dialect))
        .join('.')}.`
    : '';
  const written = findExpressionColumns(sql, target.dialect.grammar)
    .filter((mention) => !mention.table)
    .reduceRight((text, { from }) => text.slice(0, from) + prefix + text.slice(from), sql);
  return /^([\w."`]+|\w+\([^()]*\))$/.test(written) ? written : `(${written})`;
}

export function joinWithAnd(conditions: readonly string[]): string {
  return conditions
    .map((each) => (conditions.length > 1 && /\bx?or\b|\|\|/i.test(each) ? `(${each})` : each))
    .join(' AND ');
}

/** Whether an expression may have a fractional value. Counts and the conditions of a CASE are ignored. */
export function isFractional(tokens: readonly SqlToken[], table: string | undefined, target: ImportTarget): boolean {
  const text = tokens.map(({ kind, value }) => (kind === 'string' ? "''" : value.replaceAll(' ', '\0'))).join(' ');
  const values = text.replace(/\bwhen\b.*?\bthen\b/gi, '').replace(/\bcount \((?:[^()]|\([^()]*\))*\)/gi, '');
  const columns = table === undefined ? [] : (findTargetTable(target, table)?.columns ?? []);
  const fractions = columns.filter(({ type, nativeType }) => type === 'number' && !/int|serial/.test(nativeType));
  const words = values.toLowerCase().split(' ');
  return (
    words.some((word) => /^(\d*\.\d+|\d+\.|avg|percentile_cont|numeric|decimal|double|float\d?|real)$/.test(word)) ||
    fractions.some(({ name }) => words.includes(name.toLowerCase().replaceAll(' ', '\0')))
  );
}

/** Some engines drop the remainder of two integers. A metric here never does, so its number would differ. */
export function requireTrueDivision(sql: string, table: string | undefined, target: ImportTarget): void {
  if (!target.schema || !target.dialect.truncatesIntegerDivision) return;
  const tokens = tokenizeSql(sql, target.dialect.grammar);
  for (const [at, token] of tokens.entries()) {
    if (!isToken(token, '/')) continue;
    const dividend = takeOperandTokens(tokens.slice(0, at).reverse(), ')', '(', [
      '+',
      '-',
      ',',
      'then',
      'else',
      'when',
    ]).reverse();
    const divisor = takeOperandTokens(tokens.slice(at + 1), '(', ')', [
      '+',
      '-',
      ',',
      '*',
      '/',
      'end',
      'else',
      'when',
      'then',
    ]);
    if (!isFractional([...dividend, ...divisor], table, target))
      cannotImport(
        'It divides whole numbers, which drops the remainder there and keeps it here. Multiply by 1.0 first if a fraction is meant.',
      );
  }
}

/** The tokens up to the first of `stops` outside brackets, or up to the bracket that holds them. */
function takeOperandTokens(
  tokens: readonly SqlToken[],
  opens: string,
  closes: string,
  stops: readonly string[],
): SqlToken[] {
  let depth = 0;
  const end = tokens.findIndex((token) => {
    depth += Number(isToken(token, opens)) - Number(isToken(token, closes));
    return depth < 0 || (depth === 0 && isToken(token, ...stops));
  });
  return tokens.slice(0, end < 0 ? undefined : end);
}
