import { distance } from 'fastest-levenshtein';
import { Problem } from '../../base/problem.js';
import type { Dialect } from '../../sql/dialect.js';
import type { SqlEdit } from '../../sql/edits.js';
import type { ResolvedSql } from '../../sql/resolver/resolved-query.js';
import { type ExprNode, findExprs, type IdentifierNode } from '../../sql/tree.js';

/**
 * Stock SQLite reads `country = "France"` as a string when no column has that name, and much SQL relies on it. Our
 * build does not, so such words are requoted, but only where they stand as a value and resemble no column.
 */
export function doubleQuotedStringEdits(resolved: ResolvedSql, dialect: Dialect): SqlEdit[] {
  if (!dialect.grammar.allowsDoubleQuotedStrings) return [];
  const { references, tokens, blocks } = resolved;
  const isUnknownColumn = (expr: ExprNode): boolean =>
    references.get(expr.Identifier?.token ?? -1)?.fields.length === 0;
  const words = identifiersUsedAsValues(resolved, isUnknownColumn)
    .filter(isUnknownColumn)
    .map((expr) => expr.Identifier as IdentifierNode)
    .filter(({ token }) => tokens[token]?.text.startsWith('"'));
  if (words.length === 0) return [];
  const fields = blocks.flatMap((block) => [...block.outputs, ...block.sources.flatMap((source) => source.fields)]);
  const columns = [...new Set(fields.flatMap(({ name, hidden }) => (hidden ? [] : (name ?? []))))];
  return words.map(({ name, token }) => {
    const maxTypos = Math.min(2, Math.floor(name.length / 3));
    const near = columns.find(
      (column) => distance(column, name.toLowerCase()) <= maxTypos || sortedLetters(column) === sortedLetters(name),
    );
    if (near) {
      throw new Problem('string_in_double_quotes', { name, near });
    }
    references.delete(token);
    return { from: token, to: token + 1, text: dialect.quoteText(name) };
  });
}

function identifiersUsedAsValues({ query }: ResolvedSql, isUnknownColumn: (expr: ExprNode) => boolean): ExprNode[] {
  const isColumnLike = (expr: ExprNode): boolean => !isUnknownColumn(expr) && !expr.Value;
  const compared = findExprs(query, 'BinaryOp').filter(
    ({ op, left }) => /^(Not|Lt|Gt)?Eq$|^(Lt|Gt)$/.test(String(op)) && isColumnLike(left),
  );
  // `strftime("%Y", …)`, `|| " " ||`: no column is named like that.
  const notNames = findExprs(query, 'Identifier').filter(
    ({ name }) => typeof name === 'string' && /^%|^[^\p{L}\p{N}]*$|^now$/u.test(name),
  );
  const places = [
    ...compared.map(({ right }) => right),
    ...findExprs(query, 'Like').map(({ pattern }) => pattern),
    ...findExprs(query, 'In').flatMap(({ target }) => target.List ?? []),
    ...findExprs(query, 'Between').flatMap(({ low, high }) => [low, high]),
  ];
  const names = new Set([...places.flatMap((place) => place.Identifier ?? []), ...notNames]);
  return [...names].map((name) => ({ Identifier: name }));
}

/** Equal for a name with two letters swapped, or written with spaces for underscores. */
function sortedLetters(name: string): string {
  return [...name.toLowerCase().replace(/[ _]/g, '')].sort().join('');
}
