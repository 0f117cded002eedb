import { memoize } from '../base/memoize.js';
import { phraseKey } from '../text/atoms.js';
import { isChineseWord, splitSearchWords, toSearchTerms } from '../text/search-terms.js';
import type { DocumentChunk } from './chunking.js';
import { chunkTitles, type KnowledgeEntry, type Passage, toPassage } from './entry.js';
import { type EntryChunk, getPostings, toKeywords } from './keyword-search.js';
import { fitPassagesToBudget } from './recall.js';

export interface KnowledgeLookupResult {
  /** The names of the stored term that was meant, if one was. */
  readonly term?: readonly string[];
  readonly passages: readonly Passage[];
}

/** What follows the name in a line that defines it: "GMV: …", "GMV | …", "GMV means …", "客单价是指…". */
const definitionSeparator = /[:：=|]| [-–—] |——| (?:is|are|means?|refers? to) |是?指|[是即]/;

/** What defines any of the names: a stored term, a section under that heading, or a line that begins by defining it. */
export function lookUpDefinition(names: readonly string[], entries: readonly KnowledgeEntry[]): KnowledgeLookupResult {
  const keys = new Set(names.map(termLookupKey).filter(Boolean));
  const matchCache = new Map<string, boolean>();
  const isRequestedName = (name: string): boolean => {
    if (!matchCache.has(name)) matchCache.set(name, keys.has(termLookupKey(name)));
    return matchCache.get(name) === true;
  };
  const terms = entries.filter((entry) => entry.kind === 'term' && entryKeys(entry).some((key) => keys.has(key)));
  const [sections, lines]: [EntryChunk[], EntryChunk[]] = [[], []];
  const wanted = names.map((name) => splitSearchWords(name).flatMap(toKeywords));
  for (const entry of entries.filter(({ kind }) => kind === 'document')) {
    for (const chunk of chunksContainingAny(wanted, entry)) {
      const text = chunk.text
        .split('\n')
        .flatMap((line) => matchDefinitionLine(line, isRequestedName) ?? [])
        .join('\n');
      if (chunkTitles(entry, chunk).some(isRequestedName)) sections.push({ entry, chunk });
      else if (text) lines.push({ entry, chunk: { ...chunk, text } });
    }
  }
  const [term] = terms;
  const passages = [...terms.slice(0, 2).map(wholeEntryPassage), ...fitPassagesToBudget([...sections, ...lines], 3)];
  return { term: term && [term.name, ...term.aliases], passages };
}

/** The stored answer to this very question, however it is spaced, capitalised or punctuated. */
export function findStoredAnswer(question: string, entries: readonly KnowledgeEntry[]): Passage | undefined {
  const pairs = entries.filter(({ kind }) => kind === 'pair');
  const key = pairs.length > 0 && questionKey(question);
  const pair = key ? pairs.find((entry) => entryKeys(entry).includes(key)) : undefined;
  return pair && wholeEntryPassage(pair);
}

/** Equal for "Repeat customers" and "repeat_customer". */
export function termLookupKey(name: string): string {
  return splitSearchWords(phraseKey(name))
    .map((word) => (isChineseWord(word) ? word : (toSearchTerms(word)[0] ?? word)))
    .join(' ');
}

function questionKey(question: string): string {
  return phraseKey(question.replace(/^\s*(?:please\b|请问)|[?!,。？！，、"'“”‘’]|\.(?!\d)/gi, ''));
}

const entryKeys = memoize(({ kind, name, aliases }: KnowledgeEntry): string[] =>
  [name, ...aliases].map(kind === 'pair' ? questionKey : termLookupKey),
);

function wholeEntryPassage(entry: KnowledgeEntry): Passage {
  return toPassage(entry, { headings: [], text: entry.text ?? '' });
}

function chunksContainingAny(names: readonly (readonly string[])[], entry: KnowledgeEntry): DocumentChunk[] {
  const postings = getPostings(entry);
  const chunkIndexes = names.flatMap((terms) => {
    const [first = [], ...others] = terms.map((term) => new Set(postings.get(term)));
    return [...first].filter((at) => others.every((other) => other.has(at)));
  });
  return [...new Set(chunkIndexes)].sort((a, b) => a - b).map((at) => entry.chunks[at] as DocumentChunk);
}

function matchDefinitionLine(line: string, isRequestedName: (name: string) => boolean): string | undefined {
  const [subject = '', rest] = line.slice(0, 100).split(definitionSeparator);
  const names = subject.replace(/^(?:[-*+•]|\d+[.、)])? ?(?:(?:an?|the) )?/i, '').split(/[()（）/]/);
  return rest !== undefined && names.some(isRequestedName) ? line : undefined;
}
