import pluralize from 'pluralize';
import type { Values } from '../../catalog/values.js';
import { memoize } from '../../guard/memoize.js';
import type { Dimension, Metric, Named, SemanticModel } from '../model.js';
import { phraseKey } from './atoms.js';
import { countsRows } from './metric-traits.js';
import { type PhraseBook, phraseBook } from './phrase-book.js';
import type { Meaning } from './token.js';

/** The words that one semantic model and its stored values add to the vocabulary. */
export interface Lexicon {
  readonly names: PhraseBook<Meaning>;
  readonly values: readonly ValueBook[];
}

interface ValueBook {
  readonly dimension: Dimension;
  readonly stored: PhraseBook<string>;
  readonly synonyms: PhraseBook<string>;
}

const mostKinds = 50;

type Phrase = readonly [string, Meaning];

const namesOf = memoize(nameBook);
const storedOf = memoize((stored: readonly string[]) => phraseBook(storedForms(stored)));
const declaredOf = memoize((dimension: Dimension) => phraseBook(synonymsOf(dimension)));

export async function lexiconOf(model: SemanticModel, values: Values): Promise<Lexicon> {
  const books = model.dimensions.map(async (dimension): Promise<ValueBook> => {
    const stored = await values.ofDimension(dimension);
    return { dimension, stored: storedOf(stored.values), synonyms: declaredOf(dimension) };
  });
  return { names: namesOf(model), values: await Promise.all(books) };
}

function nameBook(model: SemanticModel): PhraseBook<Meaning> {
  const nouns = nounsOf(model);
  const dimensionPhrase = (word: string, dimension: Dimension): Phrase => {
    const entity = nouns.some(
      ([noun, meaning]) => meaning.kind === 'noun' && meaning.table === dimension.table && noun === word.toLowerCase(),
    );
    return [word, { kind: 'dimension', dimension, plural: isEnglish(word) && !pluralize.isSingular(word), entity }];
  };
  const declared = [
    ...model.metrics.flatMap((metric) => metric.names.map((word): Phrase => [word, { kind: 'metric', metric }])),
    ...model.dimensions.flatMap((dimension) => dimension.names.map((word) => dimensionPhrase(word, dimension))),
  ];
  const derived = [
    ...model.metrics.flatMap((metric) => wordsOf(metric).flatMap((word) => metricForms(word, metric))),
    ...model.dimensions.flatMap((dimension) =>
      wordsOf(dimension)
        .flatMap(inflections)
        .map((word) => dimensionPhrase(word, dimension)),
    ),
  ];
  const terms = model.terms.flatMap((term) =>
    term.names.flatMap(inflections).map((word): Phrase => [word, { kind: 'term' }]),
  );
  // A form that code derived never competes with a declared name of the same kind.
  const taken = new Set(declared.map(([word, { kind }]) => `${kind} ${phraseKey(word)}`));
  const free = ([word, { kind }]: Phrase): boolean => !taken.has(`${kind} ${phraseKey(word)}`);
  return phraseBook([...declared, ...derived.filter(free), ...nouns, ...terms]);
}

function nounsOf(model: SemanticModel): Phrase[] {
  const tables = new Set([...model.tables.map(({ name }) => name), ...model.dimensions.map(({ table }) => table)]);
  return [...tables].flatMap((table) =>
    [...(table.includes('_') ? [] : [table]), ...(model.tables.find(({ name }) => name === table)?.names ?? [])]
      .flatMap(inflections)
      .map((word): Phrase => [word.toLowerCase(), { kind: 'noun', table }]),
  );
}

function metricForms(word: string, metric: Metric): Phrase[] {
  const forms = (kind: 'metric' | 'counted', words: readonly string[]): Phrase[] =>
    words.map((form) => [form, { kind, metric }]);
  const sold = /^(.+) sold$/i.exec(word)?.[1];
  if (sold) {
    const verbs = ['sold', 'were sold', 'have been sold', 'did we sell', 'have we sold', 'we sold'];
    return forms(
      'metric',
      verbs.map((verb) => `${sold} ${verb}`),
    );
  }
  if (countsRows(metric)) {
    const things = /^(?:number of )?(.{2,}?)(?: count|_count|数量|笔数|总数|数|量)?$/i.exec(word)?.[1] ?? word;
    return [...forms('metric', [word]), ...forms('counted', inflections(things))];
  }
  const stem = /^(.{2,}?)(?:金额|总额|额)$/.exec(word)?.[1];
  return forms(
    'metric',
    stem
      ? ['额', '金额', '总额', '总金额'].map((end) => stem + end)
      : [word, word.replace(/^average /i, 'avg ')].flatMap(inflections),
  );
}

/** Kinds of thing are spoken of in the plural too ("comedies"). Long lists are of names, which are not. */
function storedForms(stored: readonly string[]): [string, string][] {
  if (stored.length > mostKinds) return stored.map((value) => [value, value]);
  const known = new Set(stored.map((value) => value.toLowerCase()));
  return stored.flatMap((value): [string, string][] => {
    const plural = /[a-z]{4}$/.test(value) ? pluralize.plural(value) : value;
    return known.has(plural.toLowerCase())
      ? [[value, value]]
      : [
          [value, value],
          [plural, value],
        ];
  });
}

function synonymsOf(dimension: Dimension): [string, string][] {
  return Object.entries(dimension.values).flatMap(([value, words]) =>
    [value, ...words].map((word): [string, string] => [word, value]),
  );
}

const wordsOf = (named: Named): string[] => [...named.names, named.name];

const isEnglish = (word: string): boolean => /[a-z]{2}$/i.test(word);

function inflections(word: string): string[] {
  return isEnglish(word) ? [word, pluralize.plural(word), pluralize.singular(word)] : [word];
}
