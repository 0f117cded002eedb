import type { Reader } from '../access/access.js';
import { findAtDepth } from '../guard/clauses.js';
import { applyEdits, insertion } from '../guard/edits.js';
import { parseQuery } from '../guard/parse.js';
import { isToken } from '../guard/tokens.js';
import { Problem } from '../problem.js';
import type { Result } from '../results/result.js';

/** "Order" as a noun is a sale, in "order value" and the like. */
const ranking =
  /\b(order(?! (value|count|volume|id|number|line|item|date|amount|total|status)\w*)(ed|ing)?|sort\w*|rank\w*|arrang\w+|(a|de)scend\w*|(in|de)creasing|alphabetic\w*|lexicograph\w*|chronolog\w*|top|bottom|(high|low|old|new|young|larg|small|bigg|earli|lat|long|short)(est)?( \w+)? (to|first)|most|least|fewest|best|worst)\b|排[序名列行]|[升降顺順倒逆正次]序|递[增减]|遞[增減]|[从從由][^，。？]{1,8}[到至向]最?[高低大小多少老长短新旧晚早近远]|[前后後][\d一二三四五六七八九十]/i;

export function asksForOrder(text: string): boolean {
  return ranking.test(text);
}

/** A statement's outermost ORDER BY. */
interface Sorting {
  /** Whether it keeps only the first rows. */
  readonly limited: boolean;
  /** Its rows with ties broken one way and then the other. None if the engine cannot sort by every column. */
  untied(columns: number): Promise<Result[]>;
}

export function sortingOf(sql: string, reader: Reader): Sorting | undefined {
  const { tokens, query } = parseQuery(sql, reader.dialect.grammar);
  if (!query.order_by) return undefined;
  const start = findAtDepth(tokens, 0, (at) => isToken(tokens[at], 'order') && isToken(tokens[at + 1], 'by'));
  const end = findAtDepth(tokens, start, (at) => isToken(tokens[at], 'limit', 'offset', 'fetch'));
  return {
    limited: end < tokens.length,
    untied: (columns) =>
      Promise.all(
        ['ASC', 'DESC'].map((way) => {
          const keys = Array.from({ length: columns }, (_, at) => `, ${at + 1} ${way}`).join('');
          return reader.read(applyEdits(tokens, [insertion(end, keys)]));
        }),
      ).catch((error: unknown) => (error instanceof Problem ? [] : Promise.reject(error))),
  };
}

/**
 * The place of each row, which tied rows share. However ties are broken, the same rows come before the end of a tie,
 * and at no point within one, so this needs no knowledge of what was sorted by.
 */
export function placesIn(expected: Result, untied: readonly Result[]): number[] {
  const surpluses = untied.map(({ rows }) => ({ rows, surplus: new Map<string, number>() }));
  let place = 0;
  return expected.rows.map((row, at) => {
    if (surpluses.every(({ surplus }) => surplus.size === 0)) place = at;
    for (const { rows, surplus } of surpluses) {
      count(surplus, JSON.stringify(row), 1);
      count(surplus, JSON.stringify(rows[at] ?? null), -1);
    }
    return place;
  });
}

/** With each row's place as one more column, two results are the same only in the same order. */
export function withPlaces(result: Result, places: readonly number[]): Result {
  return {
    ...result,
    columns: [{ name: 'place', type: 'text' }, ...result.columns],
    rows: result.rows.map((row, at) => [`\0${places[at]}`, ...row]),
  };
}

function count(counts: Map<string, number>, key: string, change: number): void {
  const sum = (counts.get(key) ?? 0) + change;
  if (sum === 0) counts.delete(key);
  else counts.set(key, sum);
}
