import { findAtDepth, findClause } from '../../guard/clauses.js';
import type { Parsed } from '../../guard/parse.js';
import { isToken, type Token } from '../../guard/tokens.js';
import { type Expr, findAll } from '../../guard/tree.js';
import type { Scope } from './scopes.js';

/** One of the conditions that a WHERE or HAVING joins with AND. Positions are indexes of tokens, half-open. */
interface Condition {
  readonly from: number;
  readonly to: number;
  /** The position of its WHERE or HAVING. */
  readonly clause: number;
}

export function conditionsOf({ select }: Scope, { tokens }: Parsed): Condition[] {
  const start = select.token;
  if (start === undefined) return [];
  const clauses: [string, Expr | undefined, string[]][] = [
    ['where', select.selection, ['group', 'having']],
    ['having', select.having, []],
  ];
  return clauses.flatMap(([keyword, expr, enders]) => {
    if (!expr) return [];
    const clause = findClause(tokens, start, select, keyword);
    const end = findClause(tokens, clause, select, ...enders);
    return expr.BinaryOp?.op === 'And' ? splitAtAnd(tokens, clause, end) : [{ from: clause + 1, to: end, clause }];
  });
}

export function holds({ from, to }: Condition, node: unknown): boolean {
  return findAll<number>(node, 'token').every((index) => from <= index && index < to);
}

export function textOf({ from, to }: Condition, { sql, tokens }: Parsed): string {
  return sql.slice(tokens[from]?.from, tokens[to - 1]?.to);
}

/** The statement with some of its conditions taken out, and all else as it was written. */
export function without(dropped: readonly Condition[], all: readonly Condition[], { sql, tokens }: Parsed): string {
  const cuts = dropped.map((condition) => {
    const kept = all.filter((other) => other.clause === condition.clause && !dropped.includes(other));
    // Each goes with the word before it, unless that word is the WHERE that a later condition still needs.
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

function splitAtAnd(tokens: readonly Token[], clause: number, end: number): Condition[] {
  const conditions: Condition[] = [];
  for (let from = clause + 1; from < end; ) {
    let [cases, betweens] = [0, 0];
    const to = findAtDepth(tokens, from, (at) => {
      cases += Number(isToken(tokens[at], 'case')) - Number(cases > 0 && isToken(tokens[at], 'end'));
      if (cases === 0 && isToken(tokens[at], 'between')) betweens += 1;
      return at === end || (cases === 0 && isToken(tokens[at], 'and') && betweens-- === 0);
    });
    conditions.push({ from, to, clause });
    from = to + 1;
  }
  return conditions;
}
