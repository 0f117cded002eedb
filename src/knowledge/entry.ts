import { z } from 'zod';
import { type Who, whoSchema } from '../access/grants/who.js';
import { schemaMessage } from '../base/config-file/schema-issue.js';
import { digest } from '../base/digest.js';
import { memoize } from '../base/memoize.js';
import type { ProblemDetail } from '../base/problems/definition.js';
import type { EntryPart } from '../base/problems/knowledge.js';
import { phraseKey } from '../text/atoms.js';
import { type DocumentChunk, splitIntoChunks } from './chunking.js';

/** One thing that an agent knows: a document, a term, or a question with its answer. */
export interface KnowledgeEntry {
  readonly kind: 'document' | 'term' | 'pair';
  /** The file's name, the term's first name, or the question. */
  readonly name: string;
  /** The file of the agent's folder that it comes from. */
  readonly file?: string;
  /** A term's other names, or other ways to ask the question. */
  readonly aliases: readonly string[];
  /** The whole meaning or answer. */
  readonly text?: string;
  readonly chunks: readonly DocumentChunk[];
  /** The `who` that it was written or uploaded with. */
  readonly who?: Who;
  /** Why a file of the folder could not be read. */
  readonly problem?: string;
  readonly detail?: ProblemDetail;
}

/** Names an entry in every process, for as long as its place and its text stay the same. */
export type KnowledgeReference = string;

export const entryReference = memoize(
  ({ kind, file, name, aliases, chunks }: KnowledgeEntry): KnowledgeReference =>
    digest(kind, file, name, aliases, chunks),
);

/** What is quoted from an entry. */
export interface Passage {
  readonly reference: KnowledgeReference;
  /** Such as `finance.md › Refunds` or `handbook.pdf › p. 3`. */
  readonly source: string;
  readonly text: string;
}

const requiredText = (part: EntryPart, max: number): z.ZodString =>
  z
    .string({ error: schemaMessage('entry_part_not_text', { part }) })
    .trim()
    .min(1, schemaMessage('entry_part_missing', { part }))
    .max(max, schemaMessage('entry_part_too_long', { part, max }));

export const knowledgeTermSchema = z.strictObject({
  names: z
    .array(requiredText('name', 100))
    .min(1, schemaMessage('entry_part_missing', { part: 'name' }))
    .max(20),
  means: requiredText('meaning', 2000),
  who: whoSchema.optional(),
});

export const questionAnswerSchema = z.strictObject({
  question: requiredText('question', 300),
  also: z.array(requiredText('question', 300)).max(20).default([]),
  answer: requiredText('answer', 2000),
  who: whoSchema.optional(),
});

export function createTermEntry({ names, means, who }: z.output<typeof knowledgeTermSchema>): KnowledgeEntry {
  const [name = '', ...aliases] = names;
  return { kind: 'term', name, aliases, who, text: means, chunks: splitIntoChunks([{ text: means }]) };
}

export function createQuestionAnswerEntry({
  question,
  also,
  answer,
  who,
}: z.output<typeof questionAnswerSchema>): KnowledgeEntry {
  return {
    kind: 'pair',
    name: question,
    aliases: also,
    who,
    text: answer,
    chunks: splitIntoChunks([{ text: answer }]),
  };
}

/** The first of an entry's names that one of the others has, as any of its names. */
export function findTakenName(entry: KnowledgeEntry, others: readonly KnowledgeEntry[]): string | undefined {
  const taken = new Set(others.flatMap(({ name, aliases }) => [name, ...aliases].map(phraseKey)));
  return [entry.name, ...entry.aliases].find((name) => taken.has(phraseKey(name)));
}

/** The names that say what a chunk is about: its heading, or the names of its entry. */
export function chunkTitles(entry: KnowledgeEntry, chunk: DocumentChunk): readonly string[] {
  if (entry.kind !== 'document') return [entry.name, ...entry.aliases];
  const heading = chunk.headings.at(-1) ?? entry.name.replace(/^.*\/|\.\w+$/g, '');
  // The heading "2.1 Average order value (AOV)" gives two titles.
  return heading
    .replace(/^(?:\d+(?:\.\d+)*[.、)\s]|[(（]?[一二三四五六七八九十]+[、)）]|第.{1,4}[章节条])/, '')
    .split(/[()（）/]| · /)
    .filter((title) => title.trim());
}

export function toPassage(entry: KnowledgeEntry, { headings, page, text }: DocumentChunk): Passage {
  const { kind, name, file } = entry;
  const sourcePath = kind === 'document' ? [name, headings.at(-1), page && `p. ${page}`] : [file, name];
  return { reference: entryReference(entry), source: sourcePath.filter(Boolean).join(' › '), text };
}
