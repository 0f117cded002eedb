import pluralize from 'pluralize';
import { memoize } from '../../../base/memoize.js';
import type { ValueLookup } from '../../../catalog/value-lookup.js';
import { metricParts } from '../../../semantic/metrics/metric-parts.js';
import type { Dimension, NamedDefinition, SemanticModel } from '../../../semantic/model.js';
import { findTableModel } from '../../../semantic/model-lookup.js';
import { timeParts } from '../../../semantic/queries/metric-query.js';
import { findBuiltInField, findByName } from '../../../semantic/queries/query-fields.js';
import { phraseKey } from '../../../text/atoms.js';
import { isGrammarWord } from '../grammar/grammars.js';
import { listFieldNames } from './field-names.js';
import { inflections, metricForms, shortMetricNames } from './metric-forms.js';
import { buildPhraseIndex, type PhraseIndex } from './phrase-index.js';
import type { LexiconEntry, OfKind, TokenMeaning } from './token.js';

/** The words that one semantic model and its stored values add to the vocabulary. */
export interface Lexicon {
  readonly names: PhraseIndex<TokenMeaning>;
  readonly values: readonly { readonly dimension: Dimension; readonly index: PhraseIndex<ValueEntry> }[];
  /** The hour, weekday and weekend fields, but for those whose name the model uses. */
  readonly timeParts: readonly Dimension[];
}

/** Words of a message, and the stored values of one dimension that they stand for. */
export interface ExtraValue {
  readonly dimension: string;
  readonly text: string;
  /** Several are spellings of one value. For a choice between values, give an entry for each. */
  readonly values: readonly string[];
}

interface ValueEntry {
  readonly value: string;
  /** 上海 for 上海市, and 海淀 for 海淀校区 in a dimension named 校区. */
  readonly shortened?: true;
}

const maxCategoryValues = 50;
/** As in 各国 and 哪家店. */
const shortDimensionNames = new Map([
  ['国家', ['国']],
  ['省份', ['省']],
  ['门店', ['店']],
  ['店铺', ['店']],
  ['仓库', ['仓']],
]);

type NounEntry = readonly [string, OfKind<TokenMeaning, 'noun'>];

const getNameIndex = memoize(buildNameIndex);
const getValueIndex = memoize((dimension: Dimension) =>
  memoize((stored: readonly string[]) =>
    buildPhraseIndex<ValueEntry>([
      ...[...storedForms(stored), ...synonymForms(dimension)].map(([word, value]) => [word, { value }] as const),
      ...shortForms(stored, dimension).map(([word, value]) => [word, { value, shortened: true }] as const),
    ]),
  ),
);

export async function buildLexicon(
  model: SemanticModel,
  values: ValueLookup,
  extraValues: readonly ExtraValue[] = [],
): Promise<Lexicon> {
  const indexes = model.dimensions.map(async (dimension) =>
    [
      getValueIndex(dimension)((await values.ofDimension(dimension)).values),
      ...extraValues
        .filter((extra) => extra.dimension === dimension.name)
        .map(({ text, values: found }) => buildPhraseIndex(found.map((value) => [text, { value }] as const))),
    ].map((index) => ({ dimension, index })),
  );
  const free = timeParts.filter((name) => !findByName(name, [...model.metrics, ...model.dimensions]));
  return {
    names: getNameIndex(model),
    values: (await Promise.all(indexes)).flat(),
    timeParts: free.flatMap((name) => findBuiltInField(name, model) ?? []),
  };
}

function buildNameIndex(model: SemanticModel): PhraseIndex<TokenMeaning> {
  const nouns = tableNouns(model);
  const dimensionPhrase = (word: string, dimension: Dimension): LexiconEntry => {
    const isNoun = nouns.some(([noun, { table }]) => table === dimension.table && noun === word.toLowerCase());
    // One character may be the end of a name that is not a stored value.
    return [word, { kind: 'dimension', dimension, plural: isPlural(word), entity: isNoun || word.length === 1 }];
  };
  const declared = [
    ...model.metrics.flatMap((metric) => metric.names.map((word): LexiconEntry => [word, { kind: 'metric', metric }])),
    ...model.dimensions.flatMap((dimension) => dimension.names.map((word) => dimensionPhrase(word, dimension))),
  ];
  const derived = [
    ...model.metrics.flatMap((metric) =>
      [...allNames(metric), ...shortMetricNames(metric, model.metrics)].flatMap((word) => metricForms(word, metric)),
    ),
    ...model.dimensions.flatMap((dimension) =>
      allNames(dimension)
        .flatMap(dimensionForms)
        .map((word) => dimensionPhrase(word, dimension)),
    ),
  ];
  const terms = model.terms.flatMap((term) =>
    term.names.flatMap(inflections).map((word): LexiconEntry => [word, { kind: 'term' }]),
  );
  // A form that code derived never competes with a declared name of the same kind.
  const taken = new Set(declared.map(([word, { kind }]) => `${kind} ${phraseKey(word)}`));
  const free = ([word, { kind }]: LexiconEntry): boolean => !taken.has(`${kind} ${phraseKey(word)}`);
  const known = [...declared, ...derived.filter(free), ...nouns, ...nameDimensionNouns(model), ...terms];
  const knownWords = new Set(known.map(([word]) => word.toLowerCase()));
  const entries = [
    ...known,
    ...listFieldNames(model),
    ...[...clippedDimensionNames(model), ...pluralValueNames(model)].filter(([word]) => !knownWords.has(word)),
  ];
  const identify = ([word, meaning]: LexiconEntry): string =>
    JSON.stringify([phraseKey(word), meaning], (key, part) =>
      key === 'metric' || key === 'dimension' ? part.name : part,
    );
  return buildPhraseIndex(new Map(entries.map((entry) => [identify(entry), entry])).values());
}

/** Beside a metric of the refunds table, "reason" is the "refund reason", and 原因 is 退款原因. */
function clippedDimensionNames({ dimensions }: SemanticModel): LexiconEntry[] {
  const lastWord = /(?<=[ _])[a-z]{3,}$|(?<=..)\p{Script=Han}{2}$/u;
  return dimensions.flatMap((dimension) =>
    allNames(dimension)
      .flatMap((word) => lastWord.exec(word.toLowerCase()) ?? [])
      .filter((rest) => !isGrammarWord(rest))
      .flatMap(inflections)
      .map((word) => [word, { kind: 'dimension', dimension, plural: isPlural(word), clipped: true }] as const),
  );
}

function pluralValueNames({ dimensions }: SemanticModel): LexiconEntry[] {
  return dimensions.flatMap((dimension) =>
    pluralForms(synonymForms(dimension)).map(
      ([word, value]): LexiconEntry => [
        word.toLowerCase(),
        { kind: 'value', dimension, values: [value], class: 'word', plural: true },
      ],
    ),
  );
}

/** The English plurals of the words, but for those that are among the words themselves. */
function pluralForms(forms: readonly [word: string, value: string][]): [string, string][] {
  const taken = new Set(forms.map(([word]) => word.toLowerCase()));
  return forms
    .filter(([word]) => /[A-Za-z][a-z]{3}$/.test(word))
    .map(([word, value]): [string, string] => [pluralize.plural(word), value])
    .filter(([plural]) => !taken.has(plural.toLowerCase()));
}

const dimensionForms = (word: string): string[] => [...inflections(word), ...(shortDimensionNames.get(word) ?? [])];
const isPlural = (word: string): boolean => /[a-z]{2}$/i.test(word) && !pluralize.isSingular(word);

function tableNouns(model: SemanticModel): NounEntry[] {
  const used = [...model.dimensions, ...metricParts(model.metrics)].map(({ table }) => table);
  const tables = new Set([...model.tables.map(({ name }) => name), ...used]);
  return [...tables].flatMap((table) =>
    [...(table.includes('_') ? [] : [table]), ...(findTableModel(model, table)?.names ?? [])]
      .flatMap(inflections)
      .map((word): NounEntry => [word.toLowerCase(), { kind: 'noun', table }]),
  );
}

/** The name of a table's name dimension also refers to its rows: "enterprise customers" are accounts. */
function nameDimensionNouns({ dimensions }: SemanticModel): NounEntry[] {
  return dimensions.flatMap(({ sql, table, names }) => {
    // A warehouse's table has a prefix: dim_store.
    const entity = pluralize.singular(table.toLowerCase().replace(/^(dim|t|tb|tbl)_/, ''));
    const columns = ['name', 'full_name', 'title', '名称', '姓名', `${entity}_name`, `${table}名称`];
    const words = columns.includes(sql.toLowerCase()) ? names.flatMap(dimensionForms) : [];
    return words.map((word): NounEntry => [word, { kind: 'noun', table }]);
  });
}

/** Categories also get a plural form ("comedies"). Long lists hold names, which do not. */
function storedForms(stored: readonly string[]): [string, string][] {
  const forms = stored.map((value): [string, string] => [value, value]);
  return stored.length > maxCategoryValues ? forms : [...forms, ...pluralForms(forms)];
}

function shortForms(stored: readonly string[], dimension: Dimension): [string, string][] {
  const kinds = allNames(dimension).filter((word) => /^\p{Script=Han}+$/u.test(word));
  const forms = stored.flatMap((value): [string, string][] => {
    const kind = kinds.find((word) => value.endsWith(word) && value.length >= word.length + 2);
    if (kind) return [[value.slice(0, -kind.length), value]];
    // A longer list shows by itself which endings are common; see `findNames`.
    const company =
      stored.length <= maxCategoryValues &&
      /^(.{3,}?)(?:(?:股份)?有限(?:责任)?公司|,? (?:Ltd|Inc|LLC)\.?)$/u.exec(value)?.[1];
    if (company) return [[company, value]];
    const short =
      /^(\p{Script=Han}{2,3}?)(?:省|市|[大地片战]?区|区域|(?:壮族|回族|维吾尔)?自治区|特别行政区|店|分公司|分行|办事处)$/u.exec(
        value,
      )?.[1];
    return short ? [[short, value]] : [];
  });
  // 上海 cannot stand for 上海店 if 上海二店 also exists. After sorting, values with the same prefix are adjacent.
  const sorted = forms.length > 0 ? stored.toSorted() : [];
  const neighbours = new Map(sorted.map((value, index) => [value, [sorted[index - 1], sorted[index + 1]]]));
  return forms.filter(([short, value]) => !neighbours.get(value)?.some((other) => other?.startsWith(short)));
}

function synonymForms(dimension: Dimension): [string, string][] {
  return Object.entries(dimension.values).flatMap(([value, words]) =>
    [value, ...words].map((word): [string, string] => [word, value]),
  );
}

const allNames = (named: NamedDefinition): string[] => [...named.names, named.name];
