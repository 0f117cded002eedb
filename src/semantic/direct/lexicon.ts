import pluralize from 'pluralize';
import type { Values } from '../../catalog/values.js';
import { memoize } from '../../memoize.js';
import type { Dimension, Metric, Named, SemanticModel } from '../model.js';
import { phraseKey } from './atoms.js';
import { countsRows, countsThings } from './metric-traits.js';
import { type PhraseBook, phraseBook } from './phrase-book.js';
import type { Meaning } from './token.js';
import { meaningsOf } from './vocabulary.js';

/** The words that one semantic model and its stored values add to the vocabulary. */
export interface Lexicon {
  readonly names: PhraseBook<Meaning>;
  readonly values: readonly ValueBook[];
}

export interface ValueBook {
  readonly dimension: Dimension;
  /** So many values are names, of which some are everyday words by chance. */
  readonly ofNames: boolean;
  readonly stored: PhraseBook<string>;
  readonly synonyms: PhraseBook<string>;
  /** Places as people say them: 上海 for 上海市, 海淀 for the 校区 named 海淀校区. */
  readonly shortened: PhraseBook<string>;
}

const mostKinds = 50;
/** As in 各国 and 哪家店. */
const stubs = new Map([
  ['国家', ['国']],
  ['省份', ['省']],
  ['门店', ['店']],
  ['店铺', ['店']],
]);

type Phrase = readonly [string, Meaning];

const namesOf = memoize(nameBook);
const storedOf = memoize((stored: readonly string[]) => phraseBook(storedForms(stored)));
const shortenedOf = memoize((dimension: Dimension) =>
  memoize((stored: readonly string[]) => phraseBook(shortForms(stored, dimension))),
);
const declaredOf = memoize((dimension: Dimension) => phraseBook(synonymsOf(dimension)));

export async function lexiconOf(model: SemanticModel, values: Values): Promise<Lexicon> {
  const books = model.dimensions.map(async (dimension): Promise<ValueBook> => {
    const stored = await values.ofDimension(dimension);
    return {
      dimension,
      ofNames: stored.values.length > mostKinds,
      stored: storedOf(stored.values),
      synonyms: declaredOf(dimension),
      shortened: shortenedOf(dimension)(stored.values),
    };
  });
  return { names: namesOf(model), values: await Promise.all(books) };
}

function nameBook(model: SemanticModel): PhraseBook<Meaning> {
  const nouns = nounsOf(model);
  const dimensionPhrase = (word: string, dimension: Dimension): Phrase => {
    const entity = nouns.some(
      ([noun, meaning]) => meaning.kind === 'noun' && meaning.table === dimension.table && noun === word.toLowerCase(),
    );
    return [word, { kind: 'dimension', dimension, plural: isPlural(word), entity }];
  };
  const declared = [
    ...model.metrics.flatMap((metric) => metric.names.map((word): Phrase => [word, { kind: 'metric', metric }])),
    ...model.dimensions.flatMap((dimension) => dimension.names.map((word) => dimensionPhrase(word, dimension))),
  ];
  const derived = [
    ...model.metrics.flatMap((metric) => wordsOf(metric).flatMap((word) => metricForms(word, metric))),
    ...model.dimensions.flatMap((dimension) =>
      wordsOf(dimension)
        .flatMap((word) => [...inflections(word), ...(stubs.get(word) ?? [])])
        .map((word) => dimensionPhrase(word, dimension)),
    ),
  ];
  const terms = model.terms.flatMap((term) =>
    term.names.flatMap(inflections).map((word): Phrase => [word, { kind: 'term' }]),
  );
  // A form that code derived never competes with a declared name of the same kind.
  const taken = new Set(declared.map(([word, { kind }]) => `${kind} ${phraseKey(word)}`));
  const free = ([word, { kind }]: Phrase): boolean => !taken.has(`${kind} ${phraseKey(word)}`);
  const known = [...declared, ...derived.filter(free), ...nouns, ...thingsNamed(model), ...terms];
  const spoken = new Set(known.map(([word]) => word.toLowerCase()));
  return phraseBook([...known, ...clippedNames(model, nouns).filter(([word]) => !spoken.has(word))]);
}

/** Beside a metric of the refunds table, "reason" is the "refund reason". */
function clippedNames({ dimensions }: SemanticModel, nouns: readonly Phrase[]): Phrase[] {
  return dimensions.flatMap((dimension) => {
    const owners = nouns.filter(([, meaning]) => meaning.kind === 'noun' && meaning.table === dimension.table);
    return wordsOf(dimension)
      .map((word) => word.toLowerCase().replaceAll('_', ' '))
      .flatMap((word) => owners.flatMap(([owner]) => (word.startsWith(owner) ? [word.slice(owner.length)] : [])))
      .filter((rest) => /^( [a-z]{3}|\p{Script=Han}{2})/u.test(rest) && meaningsOf(rest).length === 0)
      .flatMap((rest) => inflections(rest.trim()))
      .map(
        (word): Phrase => [
          word,
          { kind: 'dimension', dimension, plural: isPlural(word), entity: false, clipped: true },
        ],
      );
  });
}

const isPlural = (word: string): boolean => isEnglish(word) && !pluralize.isSingular(word);

function nounsOf(model: SemanticModel): Phrase[] {
  const tables = new Set([
    ...model.tables.map(({ name }) => name),
    ...[...model.dimensions, ...model.metrics].flatMap((each) => ('table' in each ? [each.table] : [])),
  ]);
  return [...tables].flatMap((table) =>
    [...(table.includes('_') ? [] : [table]), ...(model.tables.find(({ name }) => name === table)?.names ?? [])]
      .flatMap(inflections)
      .map((word): Phrase => [word.toLowerCase(), { kind: 'noun', table }]),
  );
}

/** A dimension that holds its table's names is a word for the rows too: "enterprise customers" are accounts. */
function thingsNamed(model: SemanticModel): Phrase[] {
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
    .flatMap(({ names, table }) => names.flatMap(inflections).map((word): Phrase => [word, { kind: 'noun', table }]));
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
    const unit = /^(\p{Script=Han})[数量]$/u.exec(word)?.[1];
    // The time column says what happened on that day: "tickets opened" are dated by `opened_at`.
    const verb =
      metric.kind === 'table' && /^([a-z]+ed)(?:_?(?:at|on|date|time))$/i.exec(metric.time?.column ?? '')?.[1];
    const dated = verb ? ['', 'were ', 'have been '].map((be) => `${things} ${be}${verb}`) : [];
    const done = verb ? asked(things, verb) : [];
    // "How many customers did we serve" for "customers served".
    const [, whom, deed] = /^(.+s) ([a-z]{3,}ed)$/i.exec(word) ?? [];
    const served = deed ? [`${whom} were ${deed}`, ...asked(whom, deed)] : [];
    const spaced = word.replace(/(?<=[a-z]{3})(?=(up|in|out)s$)/i, ' ');
    return [
      ...forms('metric', [
        word,
        spaced,
        ...dated,
        ...done,
        ...served,
        ...asSentence(things),
        ...asTimes(word),
        ...(unit ? [`多少${unit}`, `几${unit}`] : []),
      ]),
      ...forms('counted', [...inflections(things), ...asPredicate(things)]),
    ];
  }
  if (/^(expenses?|spend|spending|费用|支出|开支)$/i.test(word))
    return forms('metric', [...inflections(word), ...spending(word)]);
  const units = countsThings(metric) && /^(.{2,})数$/.exec(word)?.[1];
  if (units) return [...forms('metric', [word]), ...forms('counted', [units])];
  if (/^\p{Script=Han}+[时次件天]$/u.test(word)) return forms('metric', [word, `${word}数`]);
  const stem = /^(.{2,}?)(?:金额|总额|额)$/.exec(word)?.[1];
  return forms(
    'metric',
    stem
      ? ['额', '金额', '总额', '总金额', '多少钱', '了多少钱'].map((end) => stem + end)
      : [word, word.replace(/^average /i, 'avg ')].flatMap(inflections),
  );
}

function asked(things: string | undefined, verb: string): string[] {
  return [`${things} have we ${verb}`, ...[-1, -2].map((end) => `${things} did we ${verb.slice(0, end)}`)];
}

/** Chinese asks "how many" between the verb and its object: 新增了多少客户 for 新增客户数. */
function asSentence(things: string): string[] {
  const [, verb, object] = /^(新增|新建|新签|新开|新?注册)(.{2,})$/.exec(things) ?? [];
  if (!verb) return [];
  const asks = ['多少', ...['个', '名', '位', '家', '笔'].flatMap((piece) => [`多少${piece}`, `几${piece}`])];
  return ['', '了'].flatMap((done) => asks.map((ask) => verb + done + ask + object));
}

/** 到店了多少次 for 到店次数. */
function asTimes(word: string): string[] {
  const verb = /^(.{2,})次数$/.exec(word)?.[1];
  return verb ? ['多少次', '了多少次', '几次', '了几次'].map((end) => verb + end) : [];
}

/** "Customers were active" for "active customers". "Orders were cancelled" may go by another day, so it is not made. */
function asPredicate(things: string): string[] {
  const [, state, noun] = /^((?:in)?active|new|open|overdue)[ _]([a-z]+s)$/i.exec(things) ?? [];
  return state ? ['are', 'were'].map((be) => `${noun} ${be} ${state}`) : [];
}

function spending(word: string): string[] {
  const verbs = ['spend', 'spending', 'spent', 'what did we spend', 'what have we spent'];
  return isEnglish(word) ? verbs : ['花了多少', '花了多少钱', `花了多少${word}`];
}

/** Kinds of thing are spoken of in the plural too ("comedies"). Long lists are of names, which are not. */
function storedForms(stored: readonly string[]): [string, string][] {
  if (stored.length > mostKinds) return stored.map((value) => [value, value]);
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
  const kinds = wordsOf(dimension).filter((word) => /^\p{Script=Han}+$/u.test(word));
  const forms = stored.flatMap((value): [string, string][] => {
    const kind = kinds.find((word) => value.endsWith(word) && value.length >= word.length + 2);
    if (kind) return [[value.slice(0, -kind.length), value]];
    const short = /^(\p{Script=Han}{2,3}?)(?:省|市|大区|地区|区域|区|自治区|店)$/u.exec(value)?.[1];
    return short ? [[short, value]] : [];
  });
  // 上海 is not 上海店 where there is a 上海二店 too. In order, the values that begin alike are neighbours.
  const sorted = forms.length > 0 ? stored.toSorted() : [];
  const neighbours = new Map(sorted.map((value, index) => [value, [sorted[index - 1], sorted[index + 1]]]));
  return forms.filter(([short, value]) => !neighbours.get(value)?.some((other) => other?.startsWith(short)));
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
