import { groupBy } from '../../base/group-by.js';
import { memoize } from '../../base/memoize.js';
import type { Dimension } from '../../semantic/model.js';
import { splitIntoAtoms } from '../../text/atoms.js';
import { spellingKey } from '../../text/spellings.js';
import type { StoredValues, ValueSource } from '../value-lookup.js';

/** The values of one dimension that some words of a message may name. */
export interface NameMatch {
  readonly dimension: Dimension;
  /** The words, as written. */
  readonly phrase: string;
  /** One spelling of each name, the shortest name first. */
  readonly names: readonly string[];
  /** The words are a whole name, or the only name that adds no more than a common beginning or ending, such as "Ltd". */
  readonly fit: 'exact' | 'short' | 'partial';
  /** What the only name has before and after the words, if the sample does not show that both are common. */
  readonly rest?: { readonly head: string; readonly ending: string };
}

export interface FoundNames {
  readonly matches: readonly NameMatch[];
  /** A search of a dimension that holds names failed or ran out of time, so there may be other matches. */
  readonly gaveUp: boolean;
}

const maxSearches = 6;
/** A dimension with more values than this holds names, not categories. */
const maxCategories = 50;
/** A beginning or an ending that this share of the names have does not tell them apart. */
const commonShare = 0.02;
/** The same, counted in all rows. */
const commonCount = 100;

/** Searches the dimensions whose samples are incomplete, those with the most values first, with one query each. */
export async function findNames(
  phrases: readonly string[],
  dimensions: readonly Dimension[],
  values: ValueSource,
  signal?: AbortSignal,
): Promise<FoundNames> {
  if (phrases.length === 0) return { matches: [], gaveUp: false };
  const sampled = await Promise.all(
    dimensions.map(async (dimension) => ({ dimension, sample: await values.ofDimension(dimension) })),
  );
  const open = sampled
    .filter(({ sample }) => !sample.complete)
    .sort((a, b) => b.sample.values.length - a.sample.values.length);
  const unsearched = open.slice(maxSearches);
  const results = await Promise.all(
    sampled.map(async (each) => {
      const { dimension, sample } = each;
      const isSearched = open.includes(each) && !unsearched.includes(each);
      const wanted = phrases.filter((phrase) => !isCommonInside(phrase, sample));
      if (wanted.length === 0) return { matches: [], gaveUp: false };
      const found = isSearched ? await values.findContaining(dimension, wanted, { signal }) : sample;
      // A search that reached its row limit has still returned the best matches.
      const failed = isSearched ? !found.complete && found.values.length === 0 : unsearched.includes(each);
      return { matches: matchPhrases(wanted, dimension, found, sample), gaveUp: failed && holdsNames(sample) };
    }),
  );
  const matches = results.flatMap((result) => result.matches);
  const isOutdone = ({ phrase, fit }: NameMatch): boolean =>
    matches.some((other) =>
      other.phrase === phrase ? other.fit === 'exact' && fit !== 'exact' : other.phrase.includes(phrase),
    );
  // Whoever reads the message has the samples, and has already decided that these words are no value there.
  const isSampled = ({ dimension, names: [name = ''], fit }: NameMatch): boolean =>
    fit === 'exact' && sampled.some((each) => each.dimension === dimension && each.sample.values.includes(name));
  const best = matches.filter((match) => !isOutdone(match) && !isSampled(match));
  const doubtful = best.find(({ rest, dimension }) => rest && open.some((each) => each.dimension === dimension));
  const confirmed = doubtful && (await hasCommonRest(doubtful, values, signal));
  return {
    matches: best.map((match) => (confirmed && match === doubtful ? { ...match, fit: 'short' } : match)),
    gaveUp: results.some(({ gaveUp }) => gaveUp),
  };
}

/** A sample can hold the names of one language only. */
async function hasCommonRest(
  { dimension, rest }: NameMatch,
  values: ValueSource,
  signal?: AbortSignal,
): Promise<boolean> {
  const isCommonAt = async (side: 'startsWith' | 'endsWith', part = ''): Promise<boolean> => {
    if (part === '') return true;
    const found = await values.findContaining(dimension, [part], { signal });
    return found.values.filter((name) => spellingKey(name)[side](part)).length >= commonCount;
  };
  return (await isCommonAt('startsWith', rest?.head)) && isCommonAt('endsWith', rest?.ending);
}

/** So may a dimension whose sample failed. */
function holdsNames({ values, complete }: StoredValues): boolean {
  return values.length > maxCategories || (values.length === 0 && !complete);
}

const sampleKeys = memoize((values: readonly string[]) => values.map(spellingKey));

function isCommon({ values }: StoredValues, has: (name: string) => boolean): boolean {
  return sampleKeys(values).filter(has).length >= Math.max(3, values.length * commonShare);
}

/** Words such as "Ltd" name nobody, and a search for them would have to sort much of the table. */
function isCommonInside(phrase: string, sample: StoredValues): boolean {
  const key = spellingKey(phrase);
  return (
    holdsNames(sample) &&
    isCommon(sample, (name) => name.includes(key)) &&
    !sampleKeys(sample.values).some((name) => name.startsWith(key))
  );
}

function matchPhrases(
  phrases: readonly string[],
  dimension: Dimension,
  found: StoredValues,
  sample: StoredValues,
): NameMatch[] {
  const spellings = [...groupBy(found.values, spellingKey)];
  const last = spellingKey(found.values.at(-1) ?? '');
  // The values come in the order of the longest phrase in them, so a row limit cuts off those of the shorter phrases.
  const hasAllFor = ({ length }: string): boolean =>
    found.complete || !phrases.some((other) => other.length >= length && last.includes(spellingKey(other)));
  return phrases.flatMap((phrase): NameMatch[] => {
    const wanted = spellingKey(phrase);
    const named = spellings.filter(([key]) => canBeShortFor(wanted, key)).sort(([a], [b]) => a.length - b.length);
    const [shortest] = named[0] ?? [];
    if (shortest === undefined) return [];
    const names = named.flatMap(([, [name]]) => name ?? []);
    if (shortest === wanted) return [{ dimension, phrase, names: names.slice(0, 1), fit: 'exact' }];
    if (!holdsNames(sample)) return [];
    const at = shortest.indexOf(wanted);
    const [head, ending] = [shortest.slice(0, at), shortest.slice(at + wanted.length)];
    if (names.length > 1 || !hasAllFor(phrase)) return [{ dimension, phrase, names, fit: 'partial' }];
    return isCommon(sample, (name) => name.startsWith(head)) && isCommon(sample, (name) => name.endsWith(ending))
      ? [{ dimension, phrase, names, fit: 'short' }]
      : [{ dimension, phrase, names, fit: 'partial', rest: { head, ending } }];
  });
}

/** A short form is the first words of a name. A Chinese company's name may have a place before those. */
function canBeShortFor(phrase: string, name: string): boolean {
  const at = name.indexOf(phrase);
  if (at < 0 || (at > 0 && !/^\p{Script=Han}{3}/u.test(phrase))) return false;
  const end = at + phrase.length;
  return !splitIntoAtoms(name).some(({ from, to }) => from < end && end < to);
}
