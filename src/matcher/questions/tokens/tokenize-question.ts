import type { MetricQuery } from '../../../semantic/metric-query.js';
import { splitIntoAtoms, type TextAtom } from '../../../text/atoms.js';
import { monthNames } from '../../../text/periods/days.js';
import { findPeriods, type PeriodMention } from '../../../text/periods/find-periods.js';
import type { Calendar } from '../../../text/periods/period.js';
import type { TokenizedQuestion } from '../grammar/derive.js';
import { isGrammarWord, isNamedLikeGrain } from '../grammar/grammars.js';
import { isStatusDimension } from '../metric-traits.js';
import { type ClosingPeriod, findClosingPeriods } from './closing-periods.js';
import { classifyByDictionary } from './dictionary.js';
import type { Lexicon } from './lexicon.js';
import { findNumbersAt } from './numbers.js';
import { findPhrasesAt, type PhraseIndex } from './phrase-index.js';
import { filterByKind, type OfKind, type QuestionToken, type TokenMeaning, type ValueClass } from './token.js';

type ValueToken = OfKind<QuestionToken, 'value'>;

// A longer question goes to the model.
export const maxDirectQuestionLength = 300;

// "2025 year over year" does not name "2025 year".
const grainOverGrain = /\b(day|week|month|quarter|year)[ -](?:over|on)[ -]\1\b/gi;
const mask = (words: string): string => '§'.repeat(words.length);

const maskToken = (text: string, { from, to }: QuestionToken): string =>
  text.slice(0, from) + mask(text.slice(from, to)) + text.slice(to);

/** Everything in a text that could fill a slot of the grammar, and the phrases about time that were not understood. */
export function tokenizeQuestion(
  text: string,
  lexicon: Lexicon,
  calendar: Calendar,
  previous?: MetricQuery,
): TokenizedQuestion & { readonly unresolved: readonly PeriodMention[] } {
  const atoms = splitIntoAtoms(text);
  const token = (from: number, to: number, meaning: TokenMeaning): QuestionToken => {
    const span = atoms.filter((atom) => atom.from >= from && atom.to <= to);
    return { ...meaning, text: text.slice(from, to), key: span.map(({ key }) => key).join(' '), from, to };
  };
  const find = (at: (start: number) => { end: number; meaning: TokenMeaning }[]): QuestionToken[] =>
    atoms.flatMap(({ from }, start) =>
      at(start).map(({ end, meaning }) => token(from, atoms[end - 1]?.to ?? from, meaning)),
    );

  const names = find((start) =>
    [...findPhrasesAt(lexicon.names, atoms, start)].flatMap(({ end, entries }) =>
      entries.map((meaning) => ({ end, meaning })),
    ),
  );
  const values = filterByKind(
    find((start) => findValuesAt(lexicon, atoms, start)),
    'value',
  );
  // In 今年双11活动 and "the Black Friday campaign", the name of a day is the name of a campaign.
  const masked = values
    .filter((value) => /\p{L}/u.test(value.text) && !isNamedLikeGrain(value.dimension))
    .filter((value) =>
      filterByKind(names, 'dimension').some(
        ({ dimension, from }) =>
          dimension === value.dimension && from >= value.to && !text.slice(value.to, from).trim(),
      ),
    )
    .reduce(maskToken, text);
  const { periods, unresolved } = findPeriodsBeside(
    [...names, ...values],
    masked.replace(grainOverGrain, mask),
    (rest) => findPeriods(rest, calendar, previous?.period),
  );
  const dated = [...periods, ...findClosingPeriods(unresolved, calendar)].map(
    ({ from, to, period, relative, closing }: ClosingPeriod) =>
      token(from, to, { kind: 'period', period, relative, closing }),
  );
  const others = [...names, ...dated, ...find((start) => [...findNumbersAt(atoms, start)])];

  const discussed = [...(previous?.by ?? []), ...(previous?.filters ?? []).map(({ field }) => field)];
  const classified = values
    .filter(
      (value) =>
        !value.shortened ||
        ![...others, ...values].some((other) => isSameSpan(other, value) && !('shortened' in other)),
    )
    .map((value) => ({
      ...value,
      class: classifyValue(value, others, text),
      ...(discussed.includes(value.dimension.name) && { topical: true as const }),
    }));
  const all = [...others, ...classified];
  return { text, atoms, unresolved, tokens: all.filter((inner) => !all.some((outer) => outranks(outer, inner, text))) };
}

/** A period must not take the start of a name if what is left means nothing: 11月30+逾期率 is not about November 30. */
function findPeriodsBeside(
  known: readonly QuestionToken[],
  text: string,
  find: (text: string) => ReturnType<typeof findPeriods>,
): ReturnType<typeof findPeriods> {
  const found = find(text);
  const cut = filterByKind(known, 'metric', 'value').filter((name) =>
    [...found.periods, ...found.unresolved].some(
      ({ from, to }) =>
        from < name.from &&
        name.from < to &&
        to < name.to &&
        !known.some((next) => next.from === to) &&
        !isGrammarWord(text.slice(to, name.to)),
    ),
  );
  return cut.length > 0 ? find(cut.reduce(maskToken, text)) : found;
}

/** Values that differ only in case or accents are one value to the asker. */
function findValuesAt(lexicon: Lexicon, atoms: TextAtom[], start: number): { end: number; meaning: TokenMeaning }[] {
  return lexicon.values.flatMap(({ dimension, stored, synonyms, shortened }) => {
    const [declared = [], whole = [], short = []] = [synonyms, stored, shortened].map((book: PhraseIndex<string>) => [
      ...findPhrasesAt(book, atoms, start),
    ]);
    return [...new Set([...declared, ...whole, ...short].map(({ end }) => end))].map((end) => {
      const ending = (found: typeof whole): string[] => found.flatMap((each) => (each.end === end ? each.entries : []));
      const values = [...new Set([...ending(whole), ...ending(declared)])];
      const meaning: TokenMeaning = {
        kind: 'value',
        dimension,
        class: values.some((value) => Object.hasOwn(dimension.values, value)) ? 'name' : 'word',
        ...(values.length > 0 ? { values } : { values: ending(short), shortened: true }),
      };
      return { end, meaning };
    });
  });
}

const isSameSpan = (a: QuestionToken, b: QuestionToken): boolean => a.from === b.from && a.to === b.to;

/** A value that the model file declares comes in as a `name`. */
function classifyValue(value: ValueToken, others: readonly QuestionToken[], text: string): ValueClass {
  const rivals = others.filter((other) => isSameSpan(other, value)).map(({ kind }) => kind);
  if (isWrittenAsName(value, text) || (rivals.includes('period') && isNamedLikeGrain(value.dimension))) return 'name';
  if (isGrammarWord(value.text) || rivals.includes('period') || rivals.includes('number')) return 'value';
  if (/^[a-z ]+$/.test(value.key) && value.key.split(' ').every(isGrammarWord)) return 'word';
  if (value.class === 'name') return 'name';
  const found = classifyByDictionary(value.text);
  // A command comes first, so 快递 is none in 上个月快递收入.
  const followsPeriod = filterByKind(others, 'period').some(({ to }) => to === value.from);
  if (found === 'rareVerb') return followsPeriod ? 'thing' : 'word';
  // "Cancelled" cannot be a command, as "cancel" can.
  return found === 'word' && isStatusDimension(value.dimension) && /ed$|^已/.test(value.key) ? 'thing' : found;
}

/** In quotes, or with the capitals that it is stored with where the sentence does not call for them. */
function isWrittenAsName({ text: written, from, to, values, dimension }: ValueToken, text: string): boolean {
  const spellings = values.flatMap((value) => [
    value,
    ...(Object.hasOwn(dimension.values, value) ? (dimension.values[value] ?? []) : []),
  ]);
  const before = text.slice(0, from);
  if (/["“「]$/.test(before) && /^["”」]/.test(text.slice(to))) return true;
  if (
    !/\p{Lu}/u.test(written) ||
    !spellings.some((spelling) => spelling.includes(written)) ||
    !/[\p{Ll}\p{Script=Han}]/u.test(text)
  )
    return false;
  // "May's tickets" may be a person's, but tickets "in May" are the month's.
  if (monthNames.includes(written)) return !/\b(in|during|since) $/i.test(before);
  return (
    /^.+\p{Lu}/u.test(written) || !/(^|[.?!:])\s*$/.test(before) || /^(['’]s\b|\s*\p{Script=Han})/u.test(text.slice(to))
  );
}

/** A longer name is never read as its parts, so "net revenue" is one metric and "New York" one city. */
function outranks(outer: QuestionToken, inner: QuestionToken, text: string): boolean {
  if (outer.from > inner.from || outer.to < inner.to || isSameSpan(outer, inner)) return false;
  if (outer.kind === 'value' && (outer.class === 'word' || outer.class === 'value')) return 'shortened' in inner;
  // 各菜品销量 and 菜品销量前十 split by 菜品, although 菜品销量 is a name of 销量.
  if (outer.kind === 'metric' && inner.kind === 'dimension') {
    const after = text.slice(outer.to);
    const ranks =
      /^的? ?(排[名行])?(前|top)/i.test(after) || (/^的?排[名行]/.test(after) && !/[各每按分哪]/.test(text));
    return !ranks && !/[各每]个?$/.test(text.slice(0, inner.from));
  }
  const meant = (token: QuestionToken): unknown =>
    ('metric' in token && token.metric) || (token.kind === 'dimension' && token.dimension);
  return !meant(outer) || meant(outer) !== meant(inner);
}
