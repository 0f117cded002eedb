import { findTokenAtSameDepth } from '../../sql/clauses.js';
import { applyEdits } from '../../sql/edits.js';
import { isToken, tokenizeSql } from '../../sql/parser/tokens.js';
import { readOnlyProblem } from '../problems.js';
import { hiveGrammar } from './grammar.js';

/**
 * The server has no read-only mode, so anything but one query is refused here. And Spark holds a whole result in its
 * own memory before it sends the first row, so the row limit has to be in the statement.
 */
export function toLimitedQuery(sql: string, rows: number): string {
  const tokens = tokenizeSql(sql, hiveGrammar);
  const writes = tokens.some(
    (token, at) =>
      isToken(token, ';') ||
      (isToken(token, 'insert', 'delete', 'merge') && isToken(tokens[at + 1], 'into', 'overwrite', 'from')),
  );
  const find = (...words: string[]): number =>
    findTokenAtSameDepth(tokens, 0, (at) => isToken(tokens[at], ...words) && tokens[at + 1]?.kind === 'number');
  if (writes || !isToken(tokens[0], 'select', 'with', 'values', '(')) throw readOnlyProblem();
  const [limit, offset] = [find('limit'), find('offset')];
  const own = tokens[limit + 1];
  const edit = own
    ? { from: limit + 1, to: limit + 2, text: String(Math.min(Number(own.text), rows)) }
    : { from: offset, to: offset, text: `LIMIT ${rows}` };
  return applyEdits(tokens, [edit]);
}
