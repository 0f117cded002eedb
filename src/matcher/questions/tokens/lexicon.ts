import pluralize from 'pluralize';
import { memoize } from '../../../base/memoize.js';
import type { ValueLookup } from '../../../catalog/value-lookup.js';
import type { Dimension, NamedDefinition, SemanticModel } from '../../../semantic/model.js';
import { phraseKey } from '../../../text/atoms.js';
import { isGrammarWord } from '../grammar/grammars.js';
import { inflections, metricForms, shortMetricNames } from './metric-forms.js';
import { buildPhraseIndex, type PhraseIndex } from './phrase-index.js';
import type { TokenMeaning } from './token.js';

/** The words that one semantic model and its stored values add to the vocabulary. */
export interface Lexicon {
  readonly names: PhraseIndex<TokenMeaning>;
  readonly values: readonly DimensionValueIndex[];
}

/** Words of a message, and the stored values of one dimension that they stand for. */
export interface ExtraValue {
  readonly dimension: string;
  readonly text: string;
  /** Several are spellings of one value. For a choice between values, give an entry for each. */
  readonly values: readonly string[];
}

export interface DimensionValueIndex {
  readonly dimension: Dimension;
  readonly stored: PhraseIndex<string>;
  readonly synonyms: PhraseIndex<string>;
  /** Short forms of place names: 上海 for 上海市, and 海淀 for 海淀校区 in a dimension named 校区. */
  readonly shortened: PhraseIndex<string>;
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

type LexiconEntry = readonly [string, TokenMeaning];

const getNameIndex = memoize(buildNameIndex);
const getStoredValueIndex = memoize((stored: readonly string[]) => buildPhraseIndex(storedForms(stored)));
const getShortFormIndex = memoize((dimension: Dimension) =>
  memoize((stored: readonly string[]) => buildPhraseIndex(shortForms(stored, dimension))),
);
const getSynonymIndex = memoize((dimension: Dimension) => buildPhraseIndex(synonymForms(dimension)));

export async function buildLexicon(
  model: SemanticModel,
  values: ValueLookup,
  extraValues: readonly ExtraValue[] = [],
): Promise<Lexicon> {
  const valueIndexes = model.dimensions.map(async (dimension): Promise<DimensionValueIndex> => {
    const stored = await values.ofDimension(dimension);
    return {
      dimension,
      stored: getStoredValueIndex(stored.values),
      synonyms: getSynonymIndex(dimension),
      shortened: getShortFormIndex(dimension)(stored.values),
    };
  });
  const extraIndexes = extraValues.flatMap(({ dimension: name, text, values: found }) =>
    model.dimensions
      .filter((dimension) => dimension.name === name)
      .map((dimension) => ({
        dimension,
        stored: buildPhraseIndex(found.map((value) => [text, value] as const)),
        synonyms: new Map(),
        shortened: new Map(),
      })),
  );
  return { names: getNameIndex(model), values: [...(await Promise.all(valueIndexes)), ...extraIndexes] };
}

function buildNameIndex(model: SemanticModel): PhraseIndex<TokenMeaning> {
  const nouns = tableNouns(model);
  const dimensionPhrase = (word: string, dimension: Dimension): LexiconEntry => {
    // One character may be the end of a name that is not a stored value.
    const entity =
      word.length === 1 ||
      nouns.some(
        ([noun, meaning]) =>
          meaning.kind === 'noun' && meaning.table === dimension.table && noun === word.toLowerCase(),
      );
    return [word, { kind: 'dimension', dimension, plural: isPlural(word), entity }];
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
        .flatMap((word) => [...inflections(word), ...(shortDimensionNames.get(word) ?? [])])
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
  const entries = [...known, ...clippedDimensionNames(model).filter(([word]) => !knownWords.has(word))];
  const identify = ([word, meaning]: LexiconEntry): string =>
    JSON.stringify([phraseKey(word), meaning], (key, part) =>
      key === 'metric' || key === 'dimension' ? part.name : part,
    );
  return buildPhraseIndex(new Map(entries.map((entry) => [identify(entry), entry])).values());
}

/** Beside a metric of the refunds table, "reason" is the "refund reason", and 原因 is 退款原因. */
function clippedDimensionNames({ dimensions }: SemanticModel): LexiconEntry[] {
  return dimensions.flatMap((dimension) =>
    [
      ...new Set(
        allNames(dimension).flatMap(
          (word) => /(?<=[ _])[a-z]{3,}$|(?<=..)\p{Script=Han}{2}$/u.exec(word.toLowerCase()) ?? [],
        ),
      ),
    ]
      .filter((rest) => !isGrammarWord(rest))
      .flatMap(inflections)
      .map(
        (word): LexiconEntry => [
          word,
          { kind: 'dimension', dimension, plural: isPlural(word), entity: false, clipped: true },
        ],
      ),
  );
}

const isPlural = (word: string): boolean => /[a-z]{2}$/i.test(word) && !pluralize.isSingular(word);

function tableNouns(model: SemanticModel): LexiconEntry[] {
  const tables = new Set([
    ...model.tables.map(({ name }) => name),
    ...[...model.dimensions, ...model.metrics].flatMap((each) => ('table' in each ? [each.table] : [])),
  ]);
  return [...tables].flatMap((table) =>
    [...(table.includes('_') ? [] : [table]), ...(model.tables.find(({ name }) => name === table)?.names ?? [])]
      .flatMap(inflections)
      .map((word): LexiconEntry => [word.toLowerCase(), { kind: 'noun', table }]),
  );
}

/** The name of a table's name dimension also refers to its rows: "enterprise customers" are accounts. */
function nameDimensionNouns(model: SemanticModel): LexiconEntry[] {
  return model.dimensions
    .filter(({ sql, table }) =>
      [
        'name',
        'full_name',
        'title',
        '名称',
        '姓名',
        // A warehouse's table has a prefix: dim_store.
        `${pluralize.singular(table.toLowerCase().replace(/^(dim|t|tb|tbl)_/, ''))}_name`,
        `${table}名称`,
      ].includes(sql.toLowerCase()),
    )
    .flatMap(({ names, table }) =>
      names.flatMap(inflections).map((word): LexiconEntry => [word, { kind: 'noun', table }]),
    );
}

/** Categories also get a plural form ("comedies"). Long lists hold names, which do not. */
function storedForms(stored: readonly string[]): [string, string][] {
  if (stored.length > maxCategoryValues) return stored.map((value) => [value, value]);
  const known = new Set(stored.map((value) => value.toLowerCase()));
  return stored.flatMap((value): [string, string][] => {
    const plural = /[A-Za-z][a-z]{3}$/.test(value) ? pluralize.plural(value) : value;
    return known.has(plural.toLowerCase())
      ? [[value, value]]
      : [
          [value, value],
          [plural, value],
        ];
  });
}

function shortForms(stored: readonly string[], dimension: Dimension): [string, string][] {
  const kinds = allNames(dimension).filter((word) => /^\p{Script=Han}+$/u.test(word));
  const forms = stored.flatMap((value): [string, string][] => {
    const kind = kinds.find((word) => value.endsWith(word) && value.length >= word.length + 2);
    if (kind) return [[value.slice(0, -kind.length), value]];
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
