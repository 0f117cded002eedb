import type { FoundPeriod } from '../../time/find-periods.js';
import { type Atom, atomsOf } from './atoms.js';
import type { Lexicon } from './lexicon.js';
import { numbersAt } from './numbers.js';
import { phrasesAt } from './phrase-book.js';
import type { Meaning, Token } from './token.js';
import { vocabulary } from './vocabulary.js';

/** A token, and the index of the atom after it. */
export interface Step {
  readonly token: Token;
  readonly end: number;
}

// A question that is longer, or more ambiguous, than this is not a plain one.
export const longestQuestion = 300;
const mostReadings = 64;

/**
 * Every way to account for the whole text with as few phrases as possible, fillers left out.
 * Fewest phrases makes "net revenue" one metric and "New York" one city.
 */
export function readingsOf(text: string, lexicon: Lexicon, periods: readonly FoundPeriod[]): Token[][] {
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
export function stepsOf(text: string, lexicon: Lexicon, periods: readonly FoundPeriod[]): Step[][] {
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
      .map(({ to, period, relative }) =>
        step(start, atoms.findIndex((last) => last.to === to) + 1, { kind: 'period', period, relative }),
      )
      .filter(({ end }) => end > start),
  ]);
  return ordinary.map((steps, start) => [
    ...steps,
    ...lexicon.values.flatMap(({ dimension, stored, synonyms }) =>
      valuesAt([stored, synonyms], atoms, start).map(([end, values]) => {
        const found = step(start, end, { kind: 'value', dimension, values });
        const plain = isOrdinary(ordinary, start, end) && !isWrittenAsName(found.token, values);
        return plain ? step(start, end, { kind: 'code', dimension, values }) : found;
      }),
    ),
  ]);
}

/** Values that differ only in case or accents are one value to the asker. */
function valuesAt(books: Lexicon['values'][number]['stored'][], atoms: Atom[], start: number): [number, string[]][] {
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
      if (rival) return false;
      if (!['counted', 'term', 'dimension', 'noun'].includes(step.token.kind)) reached.add(step.end);
    }
  }
  return reached.has(end);
}

function isWrittenAsName(token: Token, values: readonly string[]): boolean {
  return token.from > 0 && /\p{Lu}/u.test(token.text) && values.includes(token.text);
}

function signatureOf(token: Token): string {
  const { metric, dimension, ...rest } = token as Token & { metric?: { name: string }; dimension?: { name: string } };
  return JSON.stringify([metric?.name, dimension?.name, rest]);
}
