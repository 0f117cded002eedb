import type { Dialect } from '../datasources/dialect.js';
import type { Edit } from '../guard/edits.js';
import { isToken, type Token } from '../guard/tokens.js';
import { Problem } from '../problem.js';

/** The token that stands for an attribute in a rule. */
interface Place {
  readonly attribute: string;
  readonly at: number;
}

const MAX_ALTERNATIVES = 500;
const numeral = /^(?:0|-?[1-9]\d{0,14})(?:\.\d*[1-9])?$/;

/**
 * The ways to fill in a rule, of which any may hold. Several values become a list wherever one can stand; anywhere
 * else the rule is repeated for each of them.
 */
export function bindValues(
  places: readonly Place[],
  tokens: readonly Token[],
  valuesOf: (attribute: string) => readonly string[],
  dialect: Dialect,
): Edit[][] {
  // SQLite ranks all text above all numbers, so `'1' > 3` holds.
  const asNumber = (value: string): string[] => (dialect.looseTypes && numeral.test(value) ? [value] : []);
  const lists = places.map(({ attribute, at }) =>
    asList(
      tokens,
      at,
      valuesOf(attribute).flatMap((value) => [dialect.quoteText(value), ...asNumber(value)]),
    ),
  );
  const single = places.filter((_, index) => !lists[index]);
  let alternatives = [lists.filter((edit) => edit !== undefined)];
  for (const attribute of new Set(single.map((place) => place.attribute))) {
    const literals = valuesOf(attribute).map((value) => asNumber(value)[0] ?? dialect.quoteText(value));
    if (alternatives.length * literals.length > MAX_ALTERNATIVES) {
      throw new Problem('sql_too_large', 'A row rule has too many values; an admin can rewrite it with IN (:name).');
    }
    const own = single.filter((place) => place.attribute === attribute);
    alternatives = alternatives.flatMap((edits) =>
      literals.map((text) => [...edits, ...own.map(({ at }) => ({ from: at, to: at + 1, text }))]),
    );
  }
  return alternatives;
}

function asList(tokens: readonly Token[], at: number, literals: readonly string[]): Edit | undefined {
  const [before, after, list] = [tokens[at - 1], tokens[at + 1], literals.join(', ')];
  if (isToken(before, '=', '<>', '!=') && isToken(after, ')', 'and', 'or', 'then', 'union', 'group', 'order')) {
    return { from: at - 1, to: at + 1, text: `${before?.text === '=' ? 'IN' : 'NOT IN'} (${list})` };
  }
  let open = at - 1;
  while (isToken(tokens[open], ',') && tokens[open - 1]?.kind !== 'symbol') open -= 2;
  const inList = isToken(tokens[open], '(') && isToken(tokens[open - 1], 'in') && isToken(after, ',', ')');
  return inList ? { from: at, to: at + 1, text: list } : undefined;
}
