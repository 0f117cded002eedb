import { Problem } from '../../base/problem.js';
import { type Dialect, typedLiteral } from '../../sql/dialect.js';
import type { SqlEdit } from '../../sql/edits.js';
import { isToken, type SqlToken } from '../../sql/parser/tokens.js';
import type { ValueType } from '../../sql/result.js';

/** The position of the token that is the placeholder for an attribute in a rule. */
interface AttributeToken {
  readonly attribute: string;
  readonly at: number;
  /** The type of the column that it is compared with. */
  readonly type?: ValueType;
}

const maxAlternatives = 500;
const numberPattern = /^(?:0|-?[1-9]\d{0,14})(?:\.\d*[1-9])?$/;

/**
 * Returns one set of edits per alternative; the caller joins the alternatives with OR. Several values become an IN list
 * where the syntax allows it. Otherwise the rule is repeated for each value.
 */
export function bindAttributeValues(
  attributeTokens: readonly AttributeToken[],
  tokens: readonly SqlToken[],
  getValues: (attribute: string) => readonly string[],
  dialect: Dialect,
): SqlEdit[][] {
  // SQLite sorts all text above all numbers, so `'1' > 3` is true.
  const asNumber = (value: string): string[] => (dialect.hasDynamicTypes && numberPattern.test(value) ? [value] : []);
  const lists = attributeTokens.map(({ attribute, at, type }) =>
    toInListEdit(
      tokens,
      at,
      getValues(attribute).flatMap((value) => [typedLiteral(value, type, dialect), ...asNumber(value)]),
    ),
  );
  const single = attributeTokens.filter((_, index) => !lists[index]);
  let alternatives = [lists.filter((edit) => edit !== undefined)];
  for (const attribute of new Set(single.map((attributeToken) => attributeToken.attribute))) {
    const values = getValues(attribute);
    if (alternatives.length * values.length > maxAlternatives) {
      throw new Problem('row_rule_too_many_values');
    }
    const own = single.filter((attributeToken) => attributeToken.attribute === attribute);
    alternatives = alternatives.flatMap((edits) =>
      values.map((value) => [
        ...edits,
        ...own.map(({ at, type }) => ({
          from: at,
          to: at + 1,
          text: asNumber(value)[0] ?? typedLiteral(value, type, dialect),
        })),
      ]),
    );
  }
  return alternatives;
}

function toInListEdit(tokens: readonly SqlToken[], at: number, literals: readonly string[]): SqlEdit | undefined {
  const [before, after, list] = [tokens[at - 1], tokens[at + 1], literals.join(', ')];
  if (isToken(before, '=', '<>', '!=') && isToken(after, ')', 'and', 'or', 'then', 'union', 'group', 'order')) {
    return { from: at - 1, to: at + 1, text: `${before?.text === '=' ? 'IN' : 'NOT IN'} (${list})` };
  }
  let open = at - 1;
  while (isToken(tokens[open], ',') && tokens[open - 1]?.kind !== 'symbol') open -= 2;
  const inList = isToken(tokens[open], '(') && isToken(tokens[open - 1], 'in') && isToken(after, ',', ')');
  return inList ? { from: at, to: at + 1, text: list } : undefined;
}
