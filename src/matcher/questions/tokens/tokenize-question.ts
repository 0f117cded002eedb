import { splitIntoAtoms, type TextAtom } from '../../../text/atoms.js';
import { monthNames } from '../../../text/periods/days.js';
import type { ClosingPeriod } from './closing-periods.js';
import type { DimensionValueIndex, Lexicon } from './lexicon.js';
import { findNumbersAt } from './numbers.js';
import { findPhrasesAt, type PhraseIndex } from './phrase-index.js';
import type { QuestionToken, TokenMeaning } from './token.js';
import { getBuiltInVocabulary, isNamedLikeGrain } from './vocabulary.js';

/** A token, and the index of the atom after it. */
interface TokenMatch {
  readonly token: QuestionToken;
  readonly end: number;
}

// A question that is longer or more ambiguous than this goes to the model.
export const maxDirectQuestionLength = 300;
const maxTokenizations = 64;
// These are filler before the metric, but not after it: "how many seats do we need" is a different question.
const requestVerbs =
  /\b(need|want|send|provide|report on|check|pull|fetch|grab|know|display|view|calculate|compute|ok(ay)?)\b|需 要|想 要|提 供/;
// Filler words that may also mean a department or status, if such a value is stored.
const ambiguousFillers =
  /^(it|data|view|display|check|quick|received|placed|issued|handled|recorded|logged|report|summary|overview|收 到|数 据|统 计|展 示)$/;
// "Lost revenue" is not the revenue of the band or the film called Lost.
const modifiers =
  /^(\w{3,}ed|lost|won|paid|live|active|open|future|direct|online|digital|organic|local|domestic|foreign|international|real|actual|potential|pending|missing|recurring|outstanding|extra|core|retail|wholesale|cash|credit|season|holiday)$/;

/**
 * Every way to split the whole text into the fewest known phrases, with fillers removed. Using the fewest phrases makes
 * "net revenue" one metric and "New York" one city.
 */
export function tokenizeQuestion(text: string, lexicon: Lexicon, periods: readonly ClosingPeriod[]): QuestionToken[][] {
  const steps = findTokenMatches(text, lexicon, periods);
  const cost = [...steps.map(() => Number.POSITIVE_INFINITY), 0];
  const tails = [...steps.map(() => new Map<string, QuestionToken[]>()), new Map<string, QuestionToken[]>([['', []]])];
  for (let start = steps.length - 1; start >= 0; start--) {
    const here = steps[start] ?? [];
    const costOf = ({ end }: TokenMatch): number => 1 + (cost[end] ?? 0);
    cost[start] = Math.min(...here.map(costOf));
    for (const { token, end } of here.filter((step) => costOf(step) === cost[start])) {
      for (const [signature, tail] of tails[end] ?? []) {
        if (token.kind === 'filler') tails[start]?.set(signature, tail);
        else tails[start]?.set(`${tokenSignature(token)};${signature}`, [token, ...tail]);
      }
    }
    if ((tails[start]?.size ?? 0) > maxTokenizations) return [];
  }
  return [...(tails[0]?.values() ?? [])];
}

/** For each atom of the text, every known phrase that begins there. */
export function findTokenMatches(text: string, lexicon: Lexicon, periods: readonly ClosingPeriod[]): TokenMatch[][] {
  const atoms = splitIntoAtoms(text);
  const step = (start: number, end: number, meaning: TokenMeaning): TokenMatch => {
    const span = atoms.slice(start, end);
    const [from, to] = [span[0]?.from ?? 0, span.at(-1)?.to ?? 0];
    const key = span.map((atom) => atom.key).join(' ');
    return { end, token: { ...meaning, text: text.slice(from, to), key, from, to } };
  };
  const ordinary = atoms.map((atom, start) => [
    ...[lexicon.names, getBuiltInVocabulary()].flatMap((book) =>
      [...findPhrasesAt(book, atoms, start)].flatMap(({ end, entries }) =>
        entries.map((entry) => step(start, end, entry)),
      ),
    ),
    ...Array.from(findNumbersAt(atoms, start), ({ end, meaning }) => step(start, end, meaning)),
    ...periods
      .filter(({ from }) => from === atom.from)
      .map(({ to, period, relative, closing }) =>
        step(start, atoms.findIndex((last) => last.to === to) + 1, { kind: 'period', period, relative, closing }),
      )
      .filter(({ end }) => end > start),
  ]);
  return ordinary.map((steps, start) => {
    const valueSteps = (selectIndexes: (book: DimensionValueIndex) => PhraseIndex<string>[]): TokenMatch[] =>
      lexicon.values.flatMap((book) =>
        findValuesAt(selectIndexes(book), atoms, start).map(([end, values]) => {
          const found = step(start, end, { kind: 'value', dimension: book.dimension, values });
          const dated =
            steps.some((each) => each.end === end && each.token.kind === 'period') && isNamedLikeGrain(book.dimension);
          const everyday =
            isMadeOfCommonWords(ordinary, start, end) || (book.holdsNames && modifiers.test(found.token.key));
          const plain = !dated && everyday && !isWrittenAsName(found.token, values, text);
          return plain ? step(start, end, { kind: 'code', dimension: book.dimension, values }) : found;
        }),
      );
    const whole = valueSteps(({ stored, synonyms }) => [stored, synonyms]);
    const asked = ordinary
      .slice(0, start)
      .some((earlier) => earlier.some(({ token }) => ['metric', 'countedNoun', 'howmuch'].includes(token.kind)));
    const late = asked && !/^([,.?!]|and|you|please)$/.test(atoms[start - 1]?.key ?? '');
    const meant = steps.filter((each) => !yieldsToValue(each, whole, text) && !(late && isRequestVerb(each.token)));
    const short = valueSteps(({ shortened }) => [shortened]).filter(({ end }) =>
      [...steps, ...whole].every((other) => other.end !== end),
    );
    return [...meant, ...whole, ...short];
  });
}

/**
 * Capitals distinguish the IT department from the pronoun. If "New" is a stored value, "new tickets" may mean that
 * value, so "new" is not read as "newly created".
 */
function yieldsToValue({ token, end }: TokenMatch, values: readonly TokenMatch[], text: string): boolean {
  return values.some(
    (value) => value.end === end && (token.kind === 'new' || (token.kind === 'filler' && isAcronym(value.token, text))),
  );
}

const isRequestVerb = ({ kind, key }: QuestionToken): boolean => kind === 'filler' && requestVerbs.test(key);

/** Values that differ only in case or accents are one value to the asker. */
function findValuesAt(books: PhraseIndex<string>[], atoms: TextAtom[], start: number): [number, string[]][] {
  const byEnd = new Map<number, string[]>();
  for (const { end, entries } of books.flatMap((book) => [...findPhrasesAt(book, atoms, start)])) {
    byEnd.set(end, [...new Set([...(byEnd.get(end) ?? []), ...entries])]);
  }
  return [...byEnd];
}

/** Whether the text is also made of common words, like the state IN and the song "Show Me". */
function isMadeOfCommonWords(ordinary: readonly (readonly TokenMatch[])[], start: number, end: number): boolean {
  const reached = new Set([start]);
  for (let index = start; index < end; index++) {
    if (!reached.has(index)) continue;
    for (const step of ordinary[index] ?? []) {
      // A value spelled like a name in the semantic model stays a possible interpretation.
      const rival = index === start && step.end === end && ['metric', 'dimension', 'noun'].includes(step.token.kind);
      if (rival || (index === start && step.end === end && ambiguousFillers.test(step.token.key))) return false;
      // "No" and "show" mean nothing together as separate words, so "no show" is the stored value.
      if (step.token.kind === 'vague' && (index > start || step.end < end)) continue;
      if (!['countedNoun', 'term', 'dimension', 'noun'].includes(step.token.kind)) reached.add(step.end);
    }
  }
  return reached.has(end);
}

function isWrittenAsName(token: QuestionToken, values: readonly string[], text: string): boolean {
  // "May's tickets" may be a person's, but tickets "in May" are the month's.
  if (/^['’]s\b/.test(text.slice(token.to))) return !/^(it|what|let|how|who|that|there)$/.test(token.key);
  if (/\b(in|during|since) $/i.test(text.slice(0, token.from)) && monthNames.includes(token.text)) return false;
  const capital = token.from > 0 || isAcronym(token, text) || monthNames.includes(token.text);
  return capital && /\p{Lu}/u.test(token.text) && values.includes(token.text);
}

function isAcronym(token: QuestionToken, text: string): boolean {
  const stored = (token.kind === 'value' || token.kind === 'code') && token.values.includes(token.text);
  return stored && /^\p{Lu}{2,}$/u.test(token.text) && /[\p{Ll}\p{Script=Han}]/u.test(text);
}

function tokenSignature(token: QuestionToken): string {
  const { metric, dimension, ...rest } = token as QuestionToken & {
    metric?: { name: string };
    dimension?: { name: string };
  };
  return JSON.stringify([metric?.name, dimension?.name, rest]);
}
