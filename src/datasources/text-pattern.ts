import type { TextPattern } from '../sql/dialect.js';
import { escapeRegExp } from '../text/escape-regexp.js';
import { surroundingSpace } from '../text/spellings.js';

/** Uses alternatives and no character classes, because MySQL 5.7 matches bytes. */
export function toRegularExpression({ characters, whole }: TextPattern): string {
  const anyOf = (variants: readonly string[]): string => {
    const escaped = variants.map(escapeRegExp);
    return escaped.length > 1 ? `(${escaped.join('|')})` : escaped.join('');
  };
  const [body, space] = [characters.map(anyOf).join(''), `${anyOf([...surroundingSpace])}*`];
  return whole ? `^${space}${body}${space}$` : body;
}

export function toGlob({ characters, whole }: TextPattern): string {
  // In a class, "]" is literal only when it comes first, "^" only when it does not, and "-" when it comes last.
  const body = characters.map(
    (variants) => `[${(variants.includes(']') ? variants.toReversed() : variants).join('')}]`,
  );
  return whole ? body.join('') : `*${body.join('')}*`;
}
