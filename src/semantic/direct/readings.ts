import { monthNames } from '../../time/days.js';
import { type Atom, atomsOf } from './atoms.js';
import type { ClosingPeriod } from './closing-periods.js';
import type { Lexicon, ValueBook } from './lexicon.js';
import { numbersAt } from './numbers.js';
import { type PhraseBook, phrasesAt } from './phrase-book.js';
import type { Meaning, Token } from './token.js';
import { isNamedLikeGrain, vocabulary } from './vocabulary.js';

/** A token, and the index of the atom after it. */
interface Step {
  readonly token: Token;
  readonly end: number;
}

// A question that is longer, or more ambiguous, than this is not a plain one.
export const longestQuestion = 300;
const mostReadings = 64;
// Polite before the metric, but "how many seats do we need" is another question.
const openers =
  /\b(need|want|send|provide|report on|check|pull|fetch|grab|know|display|view|calculate|compute|ok(ay)?)\b|需 要|想 要|提 供/;
// Everyday words that are as likely to mean the department or status of that name, where there is one.
const tellingFillers =
  /^(it|data|view|display|check|quick|received|placed|issued|handled|recorded|logged|report|summary|overview|收 到|数 据|统 计|展 示)$/;
// "Lost revenue" is not the revenue of the band or the film called Lost.
const modifiers =
  /^(\w{3,}ed|lost|won|paid|live|active|open|future|direct|online|digital|organic|local|domestic|foreign|international|real|actual|potential|pending|missing|recurring|outstanding|extra|core|retail|wholesale|cash|credit|season|holiday)$/;

/**
 * Every way to account for the whole text with as few phrases as possible, fillers left out.
 * Fewest phrases makes "net revenue" one metric and "New York" one city.
 */
export function readingsOf(text: string, lexicon: Lexicon, periods: readonly ClosingPeriod[]): Token[][] {
  const steps = stepsOf(text, lexicon, periods);
  const cost = [...steps.map(() => Number.POSITIVE_INFINITY), 0];
  const tails = [...steps.map(() => new Map<string, Token[]>()), new Map<string, Token[]>([['', []]])];
  for (let start = steps.length - 1; start >= 0; start--) {
    const here = steps[start] ?? [];
    const costOf = ({ end }: Step): number => 1 + (cost[end] ?? 0);
    cost[start] = Math.min(...here.map(costOf));
    for (const { token, end } of here.filter((step) => costOf(step) === cost[start])) {
      for (const [signature, tail] of tails[end] ?? []) {
        if (token.kind === 'filler') tails[start]?.set(signature, tail);
        else tails[start]?.set(`${signatureOf(token)};${signature}`, [token, ...tail]);
      }
    }
    if ((tails[start]?.size ?? 0) > mostReadings) return [];
  }
  return [...(tails[0]?.values() ?? [])];
}

/** For each atom of the text, every known phrase that begins there. */
export function stepsOf(text: string, lexicon: Lexicon, periods: readonly ClosingPeriod[]): Step[][] {
  const atoms = atomsOf(text);
  const step = (start: number, end: number, meaning: Meaning): Step => {
    const span = atoms.slice(start, end);
    const [from, to] = [span[0]?.from ?? 0, span.at(-1)?.to ?? 0];
    const key = span.map((atom) => atom.key).join(' ');
    return { end, token: { ...meaning, text: text.slice(from, to), key, from, to } };
  };
  const ordinary = atoms.map((atom, start) => [
    ...[lexicon.names, vocabulary()].flatMap((book) =>
      [...phrasesAt(book, atoms, start)].flatMap(({ end, entries }) => entries.map((entry) => step(start, end, entry))),
    ),
    ...Array.from(numbersAt(atoms, start), ({ end, meaning }) => step(start, end, meaning)),
    ...periods
      .filter(({ from }) => from === atom.from)
      .map(({ to, period, relative, closing }) =>
        step(start, atoms.findIndex((last) => last.to === to) + 1, { kind: 'period', period, relative, closing }),
      )
      .filter(({ end }) => end > start),
  ]);
  return ordinary.map((steps, start) => {
    const valueSteps = (booksOf: (book: ValueBook) => PhraseBook<string>[]): Step[] =>
      lexicon.values.flatMap((book) =>
        valuesAt(booksOf(book), atoms, start).map(([end, values]) => {
          const found = step(start, end, { kind: 'value', dimension: book.dimension, values });
          const dated =
            steps.some((each) => each.end === end && each.token.kind === 'period') && isNamedLikeGrain(book.dimension);
          const everyday = isOrdinary(ordinary, start, end) || (book.ofNames && modifiers.test(found.token.key));
          const plain = !dated && everyday && !isWrittenAsName(found.token, values, text);
          return plain ? step(start, end, { kind: 'code', dimension: book.dimension, values }) : found;
        }),
      );
    const whole = valueSteps(({ stored, synonyms }) => [stored, synonyms]);
    const asked = ordinary
      .slice(0, start)
      .some((earlier) => earlier.some(({ token }) => ['metric', 'counted', 'howmuch'].includes(token.kind)));
    const late = asked && !/^([,.?!]|and|you|please)$/.test(atoms[start - 1]?.key ?? '');
    const meant = steps.filter((each) => !givesWay(each, whole, text) && !(late && isOpener(each.token)));
    const short = valueSteps(({ shortened }) => [shortened]).filter(({ end }) =>
      [...steps, ...whole].every((other) => other.end !== end),
    );
    return [...meant, ...whole, ...short];
  });
}

/** Capitals tell the IT department from the pronoun. Where "New" is stored, new tickets may or may not be those. */
function givesWay({ token, end }: Step, values: readonly Step[], text: string): boolean {
  return values.some(
    (value) =>
      value.end === end && (token.kind === 'added' || (token.kind === 'filler' && isAcronym(value.token, text))),
  );
}

const isOpener = ({ kind, key }: Token): boolean => kind === 'filler' && openers.test(key);

/** Values that differ only in case or accents are one value to the asker. */
function valuesAt(books: PhraseBook<string>[], atoms: Atom[], start: number): [number, string[]][] {
  const byEnd = new Map<number, string[]>();
  for (const { end, entries } of books.flatMap((book) => [...phrasesAt(book, atoms, start)])) {
    byEnd.set(end, [...new Set([...(byEnd.get(end) ?? []), ...entries])]);
  }
  return [...byEnd];
}

/** Whether the stretch is also made of everyday words, as the state IN and the song "Show Me" are. */
function isOrdinary(ordinary: readonly (readonly Step[])[], start: number, end: number): boolean {
  const reached = new Set([start]);
  for (let index = start; index < end; index++) {
    if (!reached.has(index)) continue;
    for (const step of ordinary[index] ?? []) {
      // A value that is spelled like one of the model's names is a real rival to it.
      const rival = index === start && step.end === end && ['metric', 'dimension', 'noun'].includes(step.token.kind);
      if (rival || (index === start && step.end === end && tellingFillers.test(step.token.key))) return false;
      // No question is made of "no" and "show", so together they are the value.
      if (step.token.kind === 'vague' && (index > start || step.end < end)) continue;
      if (!['counted', 'term', 'dimension', 'noun'].includes(step.token.kind)) reached.add(step.end);
    }
  }
  return reached.has(end);
}

function isWrittenAsName(token: Token, values: readonly string[], text: string): boolean {
  // "May's tickets" may be a person's, but tickets "in May" are the month's.
  if (/^['’]s\b/.test(text.slice(token.to))) return !/^(it|what|let|how|who|that|there)$/.test(token.key);
  if (/\b(in|during|since) $/i.test(text.slice(0, token.from)) && monthNames.includes(token.text)) return false;
  const capital = token.from > 0 || isAcronym(token, text) || monthNames.includes(token.text);
  return capital && /\p{Lu}/u.test(token.text) && values.includes(token.text);
}

function isAcronym(token: Token, text: string): boolean {
  const stored = (token.kind === 'value' || token.kind === 'code') && token.values.includes(token.text);
  return stored && /^\p{Lu}{2,}$/u.test(token.text) && /[\p{Ll}\p{Script=Han}]/u.test(text);
}

function signatureOf(token: Token): string {
  const { metric, dimension, ...rest } = token as Token & { metric?: { name: string }; dimension?: { name: string } };
  return JSON.stringify([metric?.name, dimension?.name, rest]);
}
