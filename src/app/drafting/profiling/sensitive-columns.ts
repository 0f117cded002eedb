import { guessSensitivity } from '../../../semantic/infer/guess-sensitivity.js';
import type { SampledField } from './sampled-table.js';

const sensitiveValuePatterns: readonly (readonly [what: string, shape: RegExp])[] = [
  ['email addresses', /^[^\s@]+@[^\s@]+\.[a-z]{2,}$/i],
  ['phone numbers', /^(1[3-9]\d{9}|\+\d[\d ()-]{8,18}|(1-)?\(?\d{3}[)\-. ] ?\d{3}[-. ]\d{4}( ?x\d+)?)$/],
  ['identity numbers', /^([1-9]\d{5}(19|20)\d\d(0[1-9]|1[0-2])[0-3]\d{4}[\dx]|\d{3}-\d\d-\d{4})$/i],
];

/** Why a column counts as sensitive: its `name`, or what its values look like. */
export function sensitivityReason({ column, words, chineseName, values }: SampledField): string | undefined {
  const isSensitiveName = (name: string | undefined): boolean => Boolean(name && guessSensitivity({ ...column, name }));
  if (isSensitiveName(column.name) || isSensitiveName(words) || isSensitiveName(chineseName)) return 'name';
  if (column.type !== 'text' || values.length === 0) return undefined;
  return sensitiveValuePatterns.find(
    ([, shape]) => values.filter((value) => shape.test(value.trim())).length > values.length / 2,
  )?.[0];
}
