import { ownPart } from '../../../semantic/metrics/metric-parts.js';
import type { MetricQuery } from '../../../semantic/queries/metric-query.js';
import { splitIntoAtoms, type TextAtom } from '../../../text/atoms.js';
import { monthNames } from '../../../text/periods/days.js';
import type { Calendar } from '../../../text/periods/period.js';
import type { TokenizedQuestion } from '../grammar/derive.js';
import { isGrammarWord, isNamedLikeGrain } from '../grammar/grammars.js';
import { isCountMetric, isStatusDimension } from '../metric-traits.js';
import { classifyByDictionary } from './dictionary.js';
import type { Lexicon } from './lexicon.js';
import { findNumbersAt } from './numbers.js';
import { findPeriodTokens } from './periods.js';
import { findPhrasesAt } from './phrase-index.js';
import { findTimePartValues } from './time-parts.js';
import {
  filterByKind,
  type OfKind,
  type PlacedMeaning,
  type QuestionToken,
  type TokenMeaning,
  type ValueClass,
} from './token.js';

type ValueToken = OfKind<QuestionToken, 'value'>;

// A longer question goes to the model.
export const maxDirectQuestionLength = 300;

// 渠道包含直播和官网 lists values, so with no quotes only a name can contain text.
const textPattern =
  /(?<=["“「])[^"“”「」]+(?=["”」])|(?<=\bcontain(?:s|ing)? )[\p{L}\p{N}]+|(?<=名[称字]?[里中]?(?:不?(?:包含|含有|带有|[带含](?!有))|(?<=[里中])有))[^的和或与、"“”「」\s]+?(?=字?样?的)/giu;

/** Everything in a text that could fill a slot of the grammar. */
export function tokenizeQuestion(
  text: string,
  lexicon: Lexicon,
  calendar: Calendar,
  previous?: MetricQuery,
): TokenizedQuestion {
  const atoms = splitIntoAtoms(text);
  const withText = (placed: PlacedMeaning): QuestionToken => {
    const span = atoms.filter(({ from, to }) => from >= placed.from && to <= placed.to);
    return { ...placed, text: text.slice(placed.from, placed.to), key: span.map(({ key }) => key).join(' ') };
  };
  const find = (at: (start: number) => { end: number; meaning: TokenMeaning }[]): QuestionToken[] =>
    atoms.flatMap(({ from }, start) =>
      (isInsideWord(text, from) ? [] : at(start)).map(({ end, meaning }) =>
        withText({ ...meaning, from, to: atoms[end - 1]?.to ?? from }),
      ),
    );
  const named = find((start) => [
    ...[...findPhrasesAt(lexicon.names, atoms, start)].flatMap(({ end, entries }) =>
      entries.map((meaning) => ({ end, meaning })),
    ),
    ...findValuesAt(lexicon, atoms, start),
  ]).concat(findTimePartValues(text, lexicon.timeParts).map(withText));
  const found = [
    ...named,
    ...findValueQualifiers(named, text).map(withText),
    ...findPeriodTokens(text, named, calendar, previous?.period).map(withText),
    ...find((start) => [...findNumbersAt(atoms, start)]),
    ...[...text.matchAll(textPattern)].map(({ 0: words, index }) =>
      withText({ kind: 'text', from: index, to: index + words.length }),
    ),
  ];
  const discussed = [...(previous?.by ?? []), ...(previous?.filters ?? []).map(({ field }) => field)];
  const all = found.map((token): QuestionToken => {
    if (token.kind !== 'value') return token;
    const isPeriod = filterByKind(found, 'period').some(
      (each) => isSameSpan(each, token) && isNamedLikeGrain(token.dimension),
    );
    const topical = discussed.includes(token.dimension.name) || undefined;
    return { ...token, isPeriod, topical, class: isPeriod ? 'name' : classifyValue(token, found, text) };
  });
  const tokens = all.filter((inner) => !all.some((outer) => outranks(outer, inner, text)));
  // "45 minutes" is also one number, in the unit of a metric or a column.
  const measured = filterByKind(tokens, 'number').flatMap((number) =>
    filterByKind(tokens, 'unit')
      .filter(({ from }) => !number.unit && from >= number.to && !text.slice(number.to, from).trim())
      .map(({ unit, to }) => withText({ ...number, unit, to })),
  );
  return { text, atoms, tokens: [...tokens, ...measured] };
}

/** Values that differ only in case or accents are one value to the asker. */
function findValuesAt(lexicon: Lexicon, atoms: TextAtom[], start: number): { end: number; meaning: TokenMeaning }[] {
  return lexicon.values.flatMap(({ dimension, index }) =>
    [...findPhrasesAt(index, atoms, start)].map(({ end, entries }) => {
      const whole = entries.filter(({ shortened }) => !shortened);
      const values = [...new Set((whole.length > 0 ? whole : entries).map(({ value }) => value))];
      const meaning = { kind: 'value', dimension, values, class: 'word' } as const;
      return { end, meaning: whole.length > 0 ? meaning : { ...meaning, shortened: true } };
    }),
  );
}

/** The "s" of "Ann's" and the "m" of "I'm" are not the stored codes S and M. */
const isInsideWord = (text: string, at: number): boolean =>
  at > 1 && /^[a-z\d]['’][a-z]/i.test(text.slice(at - 2, at + 1));

/** Where "repeat order" is a kind of order, "repeat orders" is that value, and then the metric that counts orders. */
function findValueQualifiers(named: readonly QuestionToken[], text: string): PlacedMeaning[] {
  return filterByKind(named, 'value').flatMap((value) =>
    filterByKind(named, 'metric', 'countedNoun')
      .filter(({ from, to }) => value.plural && from > value.from && to === value.to)
      .filter(({ metric }) => isCountMetric(metric) && ownPart(metric)?.table === value.dimension.table)
      .slice(0, 1)
      .map(({ from }) => ({ ...value, class: 'name' as const, to: text.slice(0, from).trimEnd().length })),
  );
}

const isSameSpan = (a: QuestionToken, b: QuestionToken): boolean => a.from === b.from && a.to === b.to;

function classifyValue(value: ValueToken, tokens: readonly QuestionToken[], text: string): ValueClass {
  if (value.class === 'name' || isWrittenAsName(value, text)) return 'name';
  if (isGrammarWord(value.text) || filterByKind(tokens, 'period', 'number').some((each) => isSameSpan(each, value)))
    return 'value';
  if (/^[a-z ]+$/.test(value.key) && value.key.split(' ').every(isGrammarWord)) return 'word';
  const periods = filterByKind(tokens, 'period');
  // No command or adjective has a date in it: 明日之星.
  const holdsPeriod = periods.some(({ from, to }) => value.from <= from && to <= value.to);
  if (holdsPeriod || (!value.shortened && value.values.some((each) => Object.hasOwn(value.dimension.values, each))))
    return 'name';
  const found = classifyByDictionary(value.text);
  // A command comes first, so 快递 is none in 上个月快递收入.
  if (found === 'rareVerb') return periods.some(({ to }) => to === value.from) ? 'thing' : 'word';
  // "Cancelled" cannot be a command, as "cancel" can.
  return found === 'word' && isStatusDimension(value.dimension) && /ed$|^已/.test(value.key) ? 'thing' : found;
}

/** In quotes, or with capitals that the sentence does not call for: those it is stored with, or any after "for". */
function isWrittenAsName({ text: written, from, to, values, dimension }: ValueToken, text: string): boolean {
  const spellings = values.flatMap((value) => [
    value,
    ...(Object.hasOwn(dimension.values, value) ? (dimension.values[value] ?? []) : []),
  ]);
  const before = text.slice(0, from);
  if (/["“「]$/.test(before) && /^["”」]/.test(text.slice(to))) return true;
  const isSpelled = spellings.some((each) => each.includes(written)) || /\b(for|from|in|on|via) $/.test(before);
  if (!isSpelled || !/\p{Lu}/u.test(written) || !/[\p{Ll}\p{Script=Han}]/u.test(text)) return false;
  // "May's tickets" may be a person's, but tickets "in May" are the month's.
  if (monthNames.includes(written)) return !/\b(in|during|since) $/i.test(before);
  return (
    /^.+\p{Lu}/u.test(written) || !/(^|[.?!:])\s*$/.test(before) || /^(['’]s\b|\s*\p{Script=Han})/u.test(text.slice(to))
  );
}

/** A longer name is never read as its parts, so "net revenue" is one metric and "New York" one city. */
function outranks(outer: QuestionToken, inner: QuestionToken, text: string): boolean {
  if (outer.from > inner.from || outer.to < inner.to) return false;
  if (['vagueTime', 'text', 'column', 'dateVerb', 'unit', 'goalStem'].includes(outer.kind)) return false;
  if (inner.kind === 'text' || (outer.kind === 'value' && outer.plural)) return false;
  if (isSameSpan(outer, inner)) return 'shortened' in inner && !('shortened' in outer);
  // Periods overlap only where a name runs into one, and then the grammar chooses.
  if (outer.kind === 'period' && inner.kind === 'period') return false;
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
