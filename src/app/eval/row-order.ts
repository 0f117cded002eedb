import type { DataReader } from '../../access/access.js';
import { Problem } from '../../base/problem.js';
import { findTokenAtSameDepth } from '../../sql/clauses.js';
import { applyEdits, insertBefore } from '../../sql/edits.js';
import { parseSqlQuery } from '../../sql/parser/parse.js';
import { isToken } from '../../sql/parser/tokens.js';
import type { Result } from '../../sql/result.js';

/** Excludes "order" as a noun, as in "order value". */
const orderRequestPattern =
  /\b(order(?! (value|count|volume|id|number|line|item|date|amount|total|status)\w*)(ed|ing)?|sort\w*|rank\w*|arrang\w+|(a|de)scend\w*|(in|de)creasing|alphabetic\w*|lexicograph\w*|chronolog\w*|top|bottom|(high|low|old|new|young|larg|small|bigg|earli|lat|long|short)(est)?( \w+)? (to|first)|most|least|fewest|best|worst)\b|排[序名列行]|[升降顺順倒逆正次]序|递[增减]|遞[增減]|[从從由][^，。？]{1,8}[到至向]最?[高低大小多少老长短新旧晚早近远]|[前后後][\d一二三四五六七八九十]/i;

export function asksForOrder(text: string): boolean {
  return orderRequestPattern.test(text);
}

/** A statement's outermost ORDER BY. */
interface OrderByClause {
  /** Whether it keeps only the first rows. */
  readonly limited: boolean;
  /** Runs the query with ties sorted ascending, then descending. Empty if the engine cannot sort by every column. */
  tieBreakVariants(columns: number): Promise<Result[]>;
}

export function findOuterOrderBy(sql: string, reader: DataReader): OrderByClause | undefined {
  const { tokens, query } = parseSqlQuery(sql, reader.dialect.grammar);
  if (!query.order_by) return undefined;
  const start = findTokenAtSameDepth(tokens, 0, (at) => isToken(tokens[at], 'order') && isToken(tokens[at + 1], 'by'));
  const end = findTokenAtSameDepth(tokens, start, (at) => isToken(tokens[at], 'limit', 'offset', 'fetch'));
  return {
    limited: end < tokens.length,
    tieBreakVariants: (columns) =>
      Promise.all(
        ['ASC', 'DESC'].map((direction) => {
          const keys = Array.from({ length: columns }, (_, at) => `, ${at + 1} ${direction}`).join('');
          return reader.read(applyEdits(tokens, [insertBefore(end, keys)]));
        }),
      ).catch((error: unknown) => (error instanceof Problem ? [] : Promise.reject(error))),
  };
}

/**
 * The rank of each row; tied rows share a rank. A group of ties ends where all variants have returned the same set of
 * rows so far, so the sort keys need not be known.
 */
export function computeRowRanks(expected: Result, variants: readonly Result[]): number[] {
  const surpluses = variants.map(({ rows }) => ({ rows, surplus: new Map<string, number>() }));
  let rank = 0;
  return expected.rows.map((row, at) => {
    if (surpluses.every(({ surplus }) => surplus.size === 0)) rank = at;
    for (const { rows, surplus } of surpluses) {
      adjustCount(surplus, JSON.stringify(row), 1);
      adjustCount(surplus, JSON.stringify(rows[at] ?? null), -1);
    }
    return rank;
  });
}

/** Adds each row's rank as a column, so that two results are equal only if their order is the same. */
export function withRankColumn(result: Result, ranks: readonly number[]): Result {
  return {
    ...result,
    columns: [{ name: 'place', type: 'text' }, ...result.columns],
    rows: result.rows.map((row, at) => [`\0${ranks[at]}`, ...row]),
  };
}

function adjustCount(counts: Map<string, number>, key: string, change: number): void {
  const sum = (counts.get(key) ?? 0) + change;
  if (sum === 0) counts.delete(key);
  else counts.set(key, sum);
}
