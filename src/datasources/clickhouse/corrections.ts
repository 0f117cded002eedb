import { Problem } from '../../base/problem.js';
import { findTokenAtSameDepth } from '../../sql/clauses.js';
import { insertBefore, type SqlEdit } from '../../sql/edits.js';
import { foldIdentifier } from '../../sql/names.js';
import { isToken } from '../../sql/parser/tokens.js';
import type { ResolvedSql } from '../../sql/resolver/resolved-query.js';
import {
  columnPath,
  type ExprNode,
  type FunctionCallNode,
  findNodes,
  functionName,
  type QueryBodyNode,
} from '../../sql/tree.js';
import { decimalDivisionEdits } from '../decimal-division.js';

export function findCorrections(resolved: ResolvedSql): SqlEdit[] {
  checkInLists(resolved);
  return [
    ...decimalDivisionEdits(resolved),
    ...nullPastWindowEdits(resolved),
    ...sortByAliasEdits(resolved),
    ...sortWholeUnionEdits(resolved),
  ];
}

/** ClickHouse reads `x IN (users)` as all the rows of that table. */
function checkInLists({ query }: ResolvedSql): void {
  const lists = findNodes<NonNullable<ExprNode['In']>>(query, 'In').map(({ target }) => target.List ?? []);
  if (lists.some((list) => list.length === 1 && columnPath(list[0]))) throw new Problem('table_shorthand_not_allowed');
}

/** Where there is no row to read, these give 0 or '' unless their argument may be NULL. */
function nullPastWindowEdits({ query, tokens }: ResolvedSql): SqlEdit[] {
  return findNodes<FunctionCallNode>(query, 'Function')
    .filter((call) => call.over && /^(lag|lead|laginframe|leadinframe|nth_value)$/.test(functionName(call)))
    .flatMap(({ name }) => {
      const start = (name[0]?.Identifier.token ?? 0) + 2;
      const end = findTokenAtSameDepth(tokens, start, (at) => isToken(tokens[at], ','));
      return [insertBefore(start, 'toNullable('), insertBefore(end, ')')];
    });
}

/** The session prefers a column to an alias of the same name everywhere, which is wrong only for a key of ORDER BY. */
function sortByAliasEdits({ blocks, grammar }: ResolvedSql): SqlEdit[] {
  return blocks.flatMap(({ query, outputs, sources }) =>
    (query?.order_by?.kind.Expressions ?? []).flatMap(({ expr: { Identifier: key } }) => {
      const name = key && foldIdentifier(key, grammar);
      const position = outputs.findIndex((field) => field.name === name) + 1;
      const isShadowed = sources.some(({ fields }) => fields.some((field) => field.name === name));
      return key && position > 0 && isShadowed ? { from: key.token, to: key.token + 1, text: String(position) } : [];
    }),
  );
}

/** ORDER BY and LIMIT after a UNION would apply only to its last SELECT. */
function sortWholeUnionEdits({ shapes, tokens }: ResolvedSql): SqlEdit[] {
  return [...shapes.keys()]
    .filter(({ body, order_by, limit_clause, fetch }) => !body.Select && (order_by ?? limit_clause ?? fetch))
    .flatMap(({ body }) => {
      const start = firstToken(body);
      const end = findTokenAtSameDepth(tokens, start, (at) => isToken(tokens[at], 'order', 'limit', 'offset', 'fetch'));
      return [insertBefore(start, 'SELECT * FROM ('), insertBefore(end, ')')];
    });
}

function firstToken({ Select: select, SetOperation: set, Query: nested }: QueryBodyNode): number {
  if (set) return firstToken(set.left);
  if (select?.token !== undefined) return select.token;
  if (!nested || nested.with) throw new Problem('sql_form_not_checkable');
  return firstToken(nested.body) - 1;
}
