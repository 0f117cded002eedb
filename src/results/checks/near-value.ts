import { nearest } from '../../nearest.js';
import { phraseKey } from '../../semantic/direct/atoms.js';
import type { Dimension } from '../../semantic/model.js';
import type { Finding } from './finding.js';

const mostListed = 30;

/** The stored values that a word surely means: it differs only in case, width or spacing, or is a declared synonym. */
export function meantBy(word: string, stored: readonly string[], synonyms: Dimension['values']): string[] {
  const key = phraseKey(word);
  const alike = stored.filter((value) => phraseKey(value) === key);
  if (alike.length > 0) return alike;
  return Object.keys(synonyms).filter((value) =>
    [value, ...(synonyms[value] ?? [])].some((each) => phraseKey(each) === key),
  );
}

/** Only a value that is surely meant makes it certain: Austria is one slip from Australia, and may have no sales. */
export function unknownValue(
  { field, value, meant }: { field: string; value: string; meant?: string },
  stored: readonly string[],
  valuesToModel: boolean,
): Finding {
  const near = meant ?? nearest(value, stored) ?? containing(value, stored);
  const quoted = (text: string): string => JSON.stringify(text);
  let advice = 'Check how it is stored, or keep it if there really are none.';
  if (valuesToModel && meant) advice = `It is stored as ${quoted(meant)}; use that.`;
  else if (valuesToModel && (near || stored.length <= mostListed)) {
    const choices =
      stored.length <= mostListed
        ? `The stored values are ${stored.map(quoted).join(', ')}`
        : `The nearest is ${quoted(near ?? '')}`;
    advice = `${choices}. Use one only if it is what the question means.`;
  }
  const repair = `${field} has no value ${quoted(value)}. ${advice}`;
  return { kind: 'unknown_value', field, value, ...(near && { near }), certain: meant !== undefined, repair };
}

function containing(word: string, stored: readonly string[]): string | undefined {
  const lower = word.toLowerCase();
  const found = stored.filter((value) => {
    const other = value.toLowerCase();
    return Math.min(other.length, lower.length) > 1 && (other.includes(lower) || lower.includes(other));
  });
  return found.length === 1 ? found[0] : undefined;
}
