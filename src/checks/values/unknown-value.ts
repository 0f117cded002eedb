import { findClosestMatch } from '../../base/closest-match.js';
import type { StoredValues, ValueField, ValueSearch } from '../../catalog/value-lookup.js';
import type { Dimension } from '../../semantic/model.js';
import { phraseKey } from '../../text/atoms.js';
import type { CheckFinding } from '../check-finding.js';

const maxValuesListed = 30;
/** For one query. */
export const maxMissingValueSearches = 5;

/** The stored values that a word surely means: it differs only in case, width or spacing, or is a declared synonym. */
export function findEquivalentValues(word: string, stored: readonly string[], synonyms: Dimension['values']): string[] {
  const key = phraseKey(word);
  const alike = stored.filter((value) => phraseKey(value) === key);
  if (alike.length > 0) return alike;
  return Object.keys(synonyms).filter((value) =>
    [value, ...(synonyms[value] ?? [])].some((each) => phraseKey(each) === key),
  );
}

/**
 * Asks the database about a value that the sample lacks. Returns the values that could have been meant, or undefined
 * unless it is certain that no row has any spelling of it.
 */
export async function searchMissingValue(
  field: ValueField,
  value: string,
  sample: StoredValues,
  { values, signal }: { readonly values: ValueSearch; readonly signal?: AbortSignal },
): Promise<StoredValues | undefined> {
  const found = await values.findSpellings(field, [value], { signal });
  if (!found?.complete || found.values.length > 0) return undefined;
  if (sample.complete) return sample;
  const longer = await values.findContaining(field, [value], { signal });
  return { values: longer.values.length > 0 ? longer.values : sample.values, complete: false };
}

/**
 * The finding is certain only when an equivalent stored value exists. A similar spelling is not enough: "Austria" is
 * close to "Australia", but may simply have no sales.
 */
export function unknownValueFinding(
  { field, value, meant }: { field: string; value: string; meant?: string },
  { values: stored, complete }: StoredValues,
  valuesToModel: boolean,
): CheckFinding {
  const near = meant ?? findClosestMatch(value, stored) ?? findUniqueSubstringMatch(value, stored);
  const quoted = (text: string): string => JSON.stringify(text);
  let advice = 'Check how it is stored, or keep it if there really are none.';
  if (valuesToModel && meant) advice = `It is stored as ${quoted(meant)}; use that.`;
  else if (valuesToModel && (near || stored.length <= maxValuesListed)) {
    const choices =
      stored.length <= maxValuesListed
        ? `${complete ? 'The' : 'Some'} stored values are ${stored.map(quoted).join(', ')}`
        : `The nearest is ${quoted(near ?? '')}`;
    advice = `${choices}. Use one only if it is what the question means.`;
  }
  const repair = `${field} has no value ${quoted(value)}. ${advice}`;
  return { kind: 'unknown_value', field, value, ...(near && { near }), certain: meant !== undefined, repair };
}

function findUniqueSubstringMatch(word: string, stored: readonly string[]): string | undefined {
  const lower = word.toLowerCase();
  const found = stored.filter((value) => {
    const other = value.toLowerCase();
    return Math.min(other.length, lower.length) > 1 && (other.includes(lower) || lower.includes(other));
  });
  return found.length === 1 ? found[0] : undefined;
}
