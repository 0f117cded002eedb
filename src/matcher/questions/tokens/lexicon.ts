import pluralize from 'pluralize';
import { memoize } from '../../../base/memoize.js';
import type { ValueLookup } from '../../../catalog/value-lookup.js';
import type { Dimension, Metric, NamedDefinition, SemanticModel } from '../../../semantic/model.js';
import { phraseKey } from '../../../text/atoms.js';
import { isCountMetric, isQuantityMetric } from '../metric-traits.js';
import { buildPhraseIndex, type PhraseIndex } from './phrase-index.js';
import type { TokenMeaning } from './token.js';
import { lookUpVocabulary } from './vocabulary.js';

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
  /** True when there are so many values that they must be names. Some names are also common words. */
  readonly holdsNames: boolean;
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
      holdsNames: stored.values.length > maxCategoryValues,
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
        holdsNames: true,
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
    const entity = nouns.some(
      ([noun, meaning]) => meaning.kind === 'noun' && meaning.table === dimension.table && noun === word.toLowerCase(),
    );
    return [word, { kind: 'dimension', dimension, plural: isPlural(word), entity }];
  };
  const declared = [
    ...model.metrics.flatMap((metric) => metric.names.map((word): LexiconEntry => [word, { kind: 'metric', metric }])),
    ...model.dimensions.flatMap((dimension) => dimension.names.map((word) => dimensionPhrase(word, dimension))),
  ];
  const derived = [
    ...model.metrics.flatMap((metric) => allNames(metric).flatMap((word) => metricForms(word, metric))),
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
  return buildPhraseIndex([
    ...known,
    ...namesWithoutTablePrefix(model, nouns).filter(([word]) => !knownWords.has(word)),
  ]);
}

/** Beside a metric of the refunds table, "reason" is the "refund reason". */
function namesWithoutTablePrefix({ dimensions }: SemanticModel, nouns: readonly LexiconEntry[]): LexiconEntry[] {
  return dimensions.flatMap((dimension) => {
    const owners = nouns.filter(([, meaning]) => meaning.kind === 'noun' && meaning.table === dimension.table);
    return allNames(dimension)
      .map((word) => word.toLowerCase().replaceAll('_', ' '))
      .flatMap((word) => owners.flatMap(([owner]) => (word.startsWith(owner) ? [word.slice(owner.length)] : [])))
      .filter((rest) => /^( [a-z]{3}|\p{Script=Han}{2})/u.test(rest) && lookUpVocabulary(rest).length === 0)
      .flatMap((rest) => inflections(rest.trim()))
      .map(
        (word): LexiconEntry => [
          word,
          { kind: 'dimension', dimension, plural: isPlural(word), entity: false, clipped: true },
        ],
      );
  });
}

const isPlural = (word: string): boolean => isEnglish(word) && !pluralize.isSingular(word);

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
        `${pluralize.singular(table.toLowerCase())}_name`,
        `${table}名称`,
      ].includes(sql.toLowerCase()),
    )
    .flatMap(({ names, table }) =>
      names.flatMap(inflections).map((word): LexiconEntry => [word, { kind: 'noun', table }]),
    );
}

function metricForms(word: string, metric: Metric): LexiconEntry[] {
  const forms = (kind: 'metric' | 'countedNoun', words: readonly string[]): LexiconEntry[] =>
    words.map((form) => [form, { kind, metric }]);
  const sold = /^(.+) sold$/i.exec(word)?.[1];
  if (sold) {
    const verbs = ['sold', 'were sold', 'have been sold', 'did we sell', 'have we sold', 'we sold'];
    return forms(
      'metric',
      verbs.map((verb) => `${sold} ${verb}`),
    );
  }
  if (isCountMetric(metric)) {
    const things = /^(?:number of )?(.{2,}?)(?: count|_count|数量|笔数|总数|数|量)?$/i.exec(word)?.[1] ?? word;
    const unit = /^(\p{Script=Han})[数量]$/u.exec(word)?.[1];
    // The time column says what happened on that day: "tickets opened" are dated by `opened_at`.
    const verb =
      metric.kind === 'table' && /^([a-z]+ed)(?:_?(?:at|on|date|time))$/i.exec(metric.time?.column ?? '')?.[1];
    const dated = verb ? ['', 'were ', 'have been '].map((be) => `${things} ${be}${verb}`) : [];
    const done = verb ? questionForms(things, verb) : [];
    // "How many customers did we serve" for "customers served".
    const [, whom, pastVerb] = /^(.+s) ([a-z]{3,}ed)$/i.exec(word) ?? [];
    const served = pastVerb ? [`${whom} were ${pastVerb}`, ...questionForms(whom, pastVerb)] : [];
    const spaced = word.replace(/(?<=[a-z]{3})(?=(up|in|out)s$)/i, ' ');
    return [
      ...forms('metric', [
        word,
        spaced,
        ...dated,
        ...done,
        ...served,
        ...chineseHowManyForms(things),
        ...chineseHowOftenForms(word),
        ...(unit ? [`多少${unit}`, `几${unit}`] : []),
      ]),
      ...forms('countedNoun', [...inflections(things), ...predicateForms(things)]),
    ];
  }
  if (/^(expenses?|spend|spending|费用|支出|开支)$/i.test(word))
    return forms('metric', [...inflections(word), ...spendingForms(word)]);
  const units = isQuantityMetric(metric) && /^(.{2,})数$/.exec(word)?.[1];
  if (units) return [...forms('metric', [word]), ...forms('countedNoun', [units])];
  if (/^\p{Script=Han}+[时次件天]$/u.test(word)) return forms('metric', [word, `${word}数`]);
  const stem = /^(.{2,}?)(?:金额|总额|额)$/.exec(word)?.[1];
  return forms(
    'metric',
    stem
      ? ['额', '金额', '总额', '总金额', '多少钱', '了多少钱'].map((end) => stem + end)
      : [word, word.replace(/^average /i, 'avg ')].flatMap(inflections),
  );
}

function questionForms(things: string | undefined, verb: string): string[] {
  return [`${things} have we ${verb}`, ...[-1, -2].map((end) => `${things} did we ${verb.slice(0, end)}`)];
}

/** Chinese asks "how many" between the verb and its object: 新增了多少客户 for 新增客户数. */
function chineseHowManyForms(things: string): string[] {
  const [, verb, object] = /^(新增|新建|新签|新开|新?注册)(.{2,})$/.exec(things) ?? [];
  if (!verb) return [];
  const asks = [
    '多少',
    ...['个', '名', '位', '家', '笔'].flatMap((classifier) => [`多少${classifier}`, `几${classifier}`]),
  ];
  return ['', '了'].flatMap((done) => asks.map((ask) => verb + done + ask + object));
}

/** 到店了多少次 for 到店次数. */
function chineseHowOftenForms(word: string): string[] {
  const verb = /^(.{2,})次数$/.exec(word)?.[1];
  return verb ? ['多少次', '了多少次', '几次', '了几次'].map((end) => verb + end) : [];
}

/**
 * "Customers were active" for "active customers". "Orders were cancelled" is not generated, because it may refer to
 * another date.
 */
function predicateForms(things: string): string[] {
  const [, state, noun] = /^((?:in)?active|new|open|overdue)[ _]([a-z]+s)$/i.exec(things) ?? [];
  return state ? ['are', 'were'].map((be) => `${noun} ${be} ${state}`) : [];
}

function spendingForms(word: string): string[] {
  const verbs = ['spend', 'spending', 'spent', 'what did we spend', 'what have we spent'];
  return isEnglish(word) ? verbs : ['花了多少', '花了多少钱', `花了多少${word}`];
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
    const short = /^(\p{Script=Han}{2,3}?)(?:省|市|大区|地区|区域|区|自治区|店)$/u.exec(value)?.[1];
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

const isEnglish = (word: string): boolean => /[a-z]{2}$/i.test(word);

function inflections(word: string): string[] {
  return isEnglish(word) ? [word, pluralize.plural(word), pluralize.singular(word)] : [word];
}
