import { guessSensitivity } from '../../access/guess-sensitivity.js';
import type { Field } from './subject.js';

const shapes: readonly (readonly [what: string, shape: RegExp])[] = [
  ['email addresses', /^[^\s@]+@[^\s@]+\.[a-z]{2,}$/i],
  ['phone numbers', /^(1[3-9]\d{9}|\+\d[\d ()-]{8,18}|(1-)?\(?\d{3}[)\-. ] ?\d{3}[-. ]\d{4}( ?x\d+)?)$/],
  ['identity numbers', /^([1-9]\d{5}(19|20)\d\d(0[1-9]|1[0-2])[0-3]\d{4}[\dx]|\d{3}-\d\d-\d{4})$/i],
];

/** Why a column counts as sensitive: its `name`, or what its values look like. */
export function whySensitive({ column, words, chinese, values }: Field): string | undefined {
  const says = (name: string | undefined): boolean => Boolean(name && guessSensitivity({ ...column, name }));
  if (says(column.name) || says(words) || says(chinese)) return 'name';
  if (column.type !== 'text' || values.length === 0) return undefined;
  return shapes.find(([, shape]) => values.filter((value) => shape.test(value.trim())).length > values.length / 2)?.[0];
}
