import { findClause, findTokenAtSameDepth } from '../../sql/clauses.js';
import type { ParsedSql } from '../../sql/parser/parse.js';
import { isToken, type SqlToken } from '../../sql/parser/tokens.js';
import type { SelectBlock } from '../../sql/resolver/resolved-query.js';
import { type ExprNode, findNodes } from '../../sql/tree.js';

/** One of the conditions that a WHERE or HAVING joins with AND. Positions are indexes of tokens, half-open. */
interface ConditionSpan {
  readonly from: number;
  readonly to: number;
  /** The position of its WHERE or HAVING. */
  readonly clause: number;
}

export function findConditionSpans({ select }: SelectBlock, { tokens }: ParsedSql): ConditionSpan[] {
  const start = select.token;
  if (start === undefined) return [];
  const clauses: [string, ExprNode | undefined, string[]][] = [
    ['where', select.selection, ['group', 'having']],
    ['having', select.having, []],
  ];
  return clauses.flatMap(([keyword, expr, endKeywords]) => {
    if (!expr) return [];
    const clause = findClause(tokens, start, select, keyword);
    const end = findClause(tokens, clause, select, ...endKeywords);
    return expr.BinaryOp?.op === 'And' ? splitAtAnd(tokens, clause, end) : [{ from: clause + 1, to: end, clause }];
  });
}

export function conditionContains({ from, to }: ConditionSpan, node: unknown): boolean {
  return findNodes<number>(node, 'token').every((index) => from <= index && index < to);
}

export function conditionSql({ from, to }: ConditionSpan, { sql, tokens }: ParsedSql): string {
  return sql.slice(tokens[from]?.from, tokens[to - 1]?.to);
}

/** The statement with some of its conditions taken out, and all else as it was written. */
export function removeConditions(
  dropped: readonly ConditionSpan[],
  all: readonly ConditionSpan[],
  { sql, tokens }: ParsedSql,
): string {
  const cuts = dropped.map((condition) => {
    const kept = all.filter((other) => other.clause === condition.clause && !dropped.includes(other));
    // Remove each condition with the keyword before it, unless that keyword is the WHERE that a later condition still
    // needs.
    const leads = kept[0] !== undefined && kept[0].from > condition.from;
    const [from, to] = leads
      ? [tokens[condition.from]?.from, tokens[condition.to + 1]?.from]
      : [tokens[condition.from - 2]?.to, tokens[condition.to - 1]?.to];
    return { from: from ?? 0, to: to ?? 0 };
  });
  let [text, at] = ['', 0];
  for (const { from, to } of cuts.sort((a, b) => a.from - b.from)) {
    text += sql.slice(at, Math.max(at, from));
    at = Math.max(at, to);
  }
  return text + sql.slice(at);
}

function splitAtAnd(tokens: readonly SqlToken[], clause: number, end: number): ConditionSpan[] {
  const conditions: ConditionSpan[] = [];
  for (let from = clause + 1; from < end; ) {
    let [cases, betweens] = [0, 0];
    const to = findTokenAtSameDepth(tokens, from, (at) => {
      cases += Number(isToken(tokens[at], 'case')) - Number(cases > 0 && isToken(tokens[at], 'end'));
      if (cases === 0 && isToken(tokens[at], 'between')) betweens += 1;
      return at === end || (cases === 0 && isToken(tokens[at], 'and') && betweens-- === 0);
    });
    conditions.push({ from, to, clause });
    from = to + 1;
  }
  return conditions;
}
