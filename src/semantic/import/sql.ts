import { columnsIn } from '../../guard/columns-in.js';
import { isToken, type Token, tokenize } from '../../guard/tokens.js';
import { decline } from '../lookup.js';
import { writeName } from '../sql/names.js';
import { type Target, tableIn } from './conversion.js';

/** The expression on one line and without comments. Declines what would mean something else once moved. */
export function portable(sql: string, { dialect }: Target): string {
  const tokens = tokenize(sql, dialect.grammar);
  if (tokens.some((token) => token.kind === 'word' && isToken(token, 'select'))) decline('It holds a subquery.');
  return tokens.map(({ text, from }, at) => (at > 0 && tokens[at - 1]?.to !== from ? ` ${text}` : text)).join('');
}

/** The column's name, if the expression is nothing else. */
export function plainColumn(sql: string, { dialect }: Target): string | undefined {
  const [only, ...rest] = tokenize(sql, dialect.grammar).filter((token) => !isToken(token, '(', ')'));
  return rest.length === 0 && columnsIn(sql, dialect.grammar).length === 1 ? only?.value : undefined;
}

/** The column behind a time, which may be cut to its day. */
export function timeColumn(sql: string, target: Target): string | undefined {
  const cut = /^(?:date_trunc\(\s*'day'\s*,(.+)\)|date\((.+)\)|cast\((.+) as date\s*\)|(.+)::date)$/i.exec(sql);
  return plainColumn(cut?.slice(1).find(Boolean) ?? sql, target);
}

/** As another table's entry must write it, and fit to be an operand. */
export function operand(sql: string, table: string | undefined, target: Target): string {
  const prefix = table
    ? `${table
        .split('.')
        .map((part) => writeName(part, target.dialect))
        .join('.')}.`
    : '';
  const written = columnsIn(sql, target.dialect.grammar)
    .filter((mention) => !mention.table)
    .reduceRight((text, { from }) => text.slice(0, from) + prefix + text.slice(from), sql);
  return /^([\w."`]+|\w+\([^()]*\))$/.test(written) ? written : `(${written})`;
}

export function allOf(conditions: readonly string[]): string {
  return conditions
    .map((each) => (conditions.length > 1 && /\bx?or\b|\|\|/i.test(each) ? `(${each})` : each))
    .join(' AND ');
}

/** Whether an expression over a table may have a fraction. Counts have none, and a condition gives a CASE none. */
export function isFractional(tokens: readonly Token[], table: string | undefined, target: Target): boolean {
  const text = tokens.map(({ kind, value }) => (kind === 'string' ? "''" : value.replaceAll(' ', '\0'))).join(' ');
  const values = text.replace(/\bwhen\b.*?\bthen\b/gi, '').replace(/\bcount \((?:[^()]|\([^()]*\))*\)/gi, '');
  const columns = table === undefined ? [] : (tableIn(target, table)?.columns ?? []);
  const fractions = columns.filter(({ type, nativeType }) => type === 'number' && !/int|serial/.test(nativeType));
  const words = values.toLowerCase().split(' ');
  return (
    words.some((word) => /^(\d*\.\d+|\d+\.|avg|percentile_cont|numeric|decimal|double|float\d?|real)$/.test(word)) ||
    fractions.some(({ name }) => words.includes(name.toLowerCase().replaceAll(' ', '\0')))
  );
}

/** PostgreSQL and SQLite drop the remainder of two integers. A metric here never does, so its number would differ. */
export function requireTrueDivision(sql: string, table: string | undefined, target: Target): void {
  if (!target.schema || !['PostgreSQL', 'SQLite'].includes(target.dialect.name)) return;
  const tokens = tokenize(sql, target.dialect.grammar);
  for (const [at, token] of tokens.entries()) {
    if (!isToken(token, '/')) continue;
    const dividend = reach(tokens.slice(0, at).reverse(), ')', '(', ['+', '-', ',', 'then', 'else', 'when']).reverse();
    const divisor = reach(tokens.slice(at + 1), '(', ')', ['+', '-', ',', '*', '/', 'end', 'else', 'when', 'then']);
    if (!isFractional([...dividend, ...divisor], table, target))
      decline(
        'It divides whole numbers, which drops the remainder there and keeps it here. Multiply by 1.0 first if a fraction is meant.',
      );
  }
}

/** The tokens up to the first of `stops` outside brackets, or up to the bracket that holds them. */
function reach(tokens: readonly Token[], opens: string, closes: string, stops: readonly string[]): Token[] {
  let depth = 0;
  const end = tokens.findIndex((token) => {
    depth += Number(isToken(token, opens)) - Number(isToken(token, closes));
    return depth < 0 || (depth === 0 && isToken(token, ...stops));
  });
  return tokens.slice(0, end < 0 ? undefined : end);
}
