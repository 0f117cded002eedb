import { z } from 'zod';
import { type Chunk, split } from './split.js';

/** One thing that an agent knows: a document, a term, or a question with its answer. */
export interface Entry {
  readonly kind: 'document' | 'term' | 'pair';
  /** The file's name, the term's first name, or the question. */
  readonly name: string;
  /** The file of the agent's folder that it comes from. */
  readonly file?: string;
  /** A term's other names, or other ways to ask the question. */
  readonly aliases: readonly string[];
  /** The whole meaning or answer. */
  readonly text?: string;
  readonly chunks: readonly Chunk[];
  /** Why a file of the folder could not be read. */
  readonly problem?: string;
}

/** What is quoted from an entry. */
export interface Passage {
  /** Such as `finance.md › Refunds` or `handbook.pdf › p. 3`. */
  readonly source: string;
  readonly text: string;
}

const words = (what: string, longest: number): z.ZodString =>
  z
    .string({ error: `Give ${what} as text.` })
    .trim()
    .min(1, `Give ${what}.`)
    .max(longest, `Keep ${what} within ${longest} characters.`);

export const termSchema = z.strictObject({
  names: z.array(words('the term’s name', 100)).min(1, 'Give the term’s name.').max(20),
  means: words('the meaning', 2000),
});

export const pairSchema = z.strictObject({
  question: words('the question', 300),
  also: z.array(words('the question', 300)).max(20).default([]),
  answer: words('the answer', 2000),
});

export function termEntry({ names, means }: z.output<typeof termSchema>): Entry {
  const [name = '', ...aliases] = names;
  return { kind: 'term', name, aliases, text: means, chunks: split([{ text: means }]) };
}

export function pairEntry({ question, also, answer }: z.output<typeof pairSchema>): Entry {
  return { kind: 'pair', name: question, aliases: also, text: answer, chunks: split([{ text: answer }]) };
}

/** What a chunk is about, in so many words. */
export function titlesOf(entry: Entry, chunk: Chunk): readonly string[] {
  if (entry.kind !== 'document') return [entry.name, ...entry.aliases];
  const heading = chunk.headings.at(-1) ?? entry.name.replace(/^.*\/|\.\w+$/g, '');
  // "2.1 Average order value (AOV)" goes by either name.
  return heading
    .replace(/^(?:\d+(?:\.\d+)*[.、)\s]|[(（]?[一二三四五六七八九十]+[、)）]|第.{1,4}[章节条])/, '')
    .split(/[()（）/]| · /)
    .filter((title) => title.trim());
}

export function passageOf({ kind, name, file }: Entry, { headings, page, text }: Chunk): Passage {
  const place = kind === 'document' ? [name, headings.at(-1), page && `p. ${page}`] : [file, name];
  return { source: place.filter(Boolean).join(' › '), text };
}
