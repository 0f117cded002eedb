import { isChinese, termsOf, wordsOf } from '../catalog/words.js';
import { memoize } from '../memoize.js';
import { phraseKey } from '../semantic/direct/atoms.js';
import { type Entry, type Passage, passageOf, titlesOf } from './entry.js';
import { keywordsOf, type Piece, postingsOf } from './keywords.js';
import { fitPassages } from './recall.js';
import type { Chunk } from './split.js';

export interface Found {
  /** The names of the stored term that was meant, if one was. */
  readonly term?: readonly string[];
  readonly passages: readonly Passage[];
}

/** How a line goes on after the name that it defines: "GMV: …", "GMV | …", "GMV means …", "客单价是指…". */
const defines = /[:：=|]| [-–—] |——| (?:is|are|means?|refers? to) |是?指|[是即]/;

/** What defines any of the names: a stored term, a section under that heading, or a line that begins by defining it. */
export function lookUp(names: readonly string[], entries: readonly Entry[]): Found {
  const keys = new Set(names.map(nameKey).filter(Boolean));
  const judged = new Map<string, boolean>();
  const isMeant = (name: string): boolean => {
    if (!judged.has(name)) judged.set(name, keys.has(nameKey(name)));
    return judged.get(name) === true;
  };
  const terms = entries.filter((entry) => entry.kind === 'term' && keysOf(entry).some((key) => keys.has(key)));
  const [sections, lines]: [Piece[], Piece[]] = [[], []];
  const wanted = names.map((name) => wordsOf(name).flatMap(keywordsOf));
  for (const entry of entries.filter(({ kind }) => kind === 'document')) {
    for (const chunk of holdingAny(wanted, entry)) {
      const text = chunk.text
        .split('\n')
        .flatMap((line) => definitionIn(line, isMeant) ?? [])
        .join('\n');
      if (titlesOf(entry, chunk).some(isMeant)) sections.push({ entry, chunk });
      else if (text) lines.push({ entry, chunk: { ...chunk, text } });
    }
  }
  const [term] = terms;
  const passages = [...terms.slice(0, 2).map(whole), ...fitPassages([...sections, ...lines], 3)];
  return { term: term && [term.name, ...term.aliases], passages };
}

/** The stored answer to this very question, however it is spaced, capitalised or punctuated. */
export function answerTo(question: string, entries: readonly Entry[]): Passage | undefined {
  const pairs = entries.filter(({ kind }) => kind === 'pair');
  const key = pairs.length > 0 && questionKey(question);
  const pair = key ? pairs.find((entry) => keysOf(entry).includes(key)) : undefined;
  return pair && whole(pair);
}

/** Equal for "Repeat customers" and "repeat_customer". */
export function nameKey(name: string): string {
  return wordsOf(phraseKey(name))
    .map((word) => (isChinese(word) ? word : (termsOf(word)[0] ?? word)))
    .join(' ');
}

function questionKey(question: string): string {
  return phraseKey(question.replace(/^\s*(?:please\b|请问)|[?!,。？！，、"'“”‘’]|\.(?!\d)/gi, ''));
}

const keysOf = memoize(({ kind, name, aliases }: Entry): string[] =>
  [name, ...aliases].map(kind === 'pair' ? questionKey : nameKey),
);

function whole(entry: Entry): Passage {
  return passageOf(entry, { headings: [], text: entry.text ?? '' });
}

function holdingAny(names: readonly (readonly string[])[], entry: Entry): Chunk[] {
  const postings = postingsOf(entry);
  const places = names.flatMap((terms) => {
    const [first = [], ...others] = terms.map((term) => new Set(postings.get(term)));
    return [...first].filter((at) => others.every((other) => other.has(at)));
  });
  return [...new Set(places)].sort((a, b) => a - b).map((at) => entry.chunks[at] as Chunk);
}

function definitionIn(line: string, isMeant: (name: string) => boolean): string | undefined {
  const [subject = '', rest] = line.slice(0, 100).split(defines);
  const names = subject.replace(/^(?:[-*+•]|\d+[.、)])? ?(?:(?:an?|the) )?/i, '').split(/[()（）/]/);
  return rest !== undefined && names.some(isMeant) ? line : undefined;
}
