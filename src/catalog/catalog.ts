import { setTimeout as sleep } from 'node:timers/promises';
import type { Reader } from '../access/access.js';
import type { Schema } from '../datasources/schema.js';
import type { Log } from '../log.js';
import { memoize } from '../memoize.js';
import type { SemanticModel } from '../semantic/model.js';
import type { KeyValue } from '../store/key-value.js';
import { type Embed, openEmbeddings, shelfText } from './embeddings.js';
import { shelvesOf } from './entries.js';
import { keeping } from './keeping.js';
import { type Library, recall, sampleTable } from './recall.js';
import type { Recalled, RecallOptions } from './recalled.js';
import { sampleCache } from './sample-cache.js';
import { type Sampler, samplerOf } from './sampler.js';
import { loadTableIndex } from './table-index.js';
import { openValueHints } from './value-hints.js';
import type { Values } from './values.js';
import { viewOf } from './view.js';

export interface CatalogParts {
  /** The whole schema and model, not one person's view of them. */
  readonly schema: Schema;
  readonly model: SemanticModel;
  readonly store: KeyValue;
  /** Names what is kept in the store. It must differ between agents, and change when the datasource does. */
  readonly key: string;
  readonly embed?: Embed;
  readonly log: Log;
  readonly now?: () => number;
}

/** Finds what a question is about. Whatever it returns is within the reader's view, and read as that reader. */
export interface Catalog {
  valuesFor(reader: Reader): Values;
  recall(question: string, reader: Reader, options?: RecallOptions): Promise<Recalled>;
  /** Indexes, embeds and samples ahead of questions, one read at a time. Abort it on closing or reopening. */
  warm(reader: Reader, signal?: AbortSignal): Promise<void>;
}

/** Warming saves its findings this often, in tables. */
const savedEvery = 1000;

/** Opening does no work: a direct answer needs only values, and the index is made for the first recall. */
export async function openCatalog(parts: CatalogParts): Promise<Catalog> {
  const { schema, model, log, now = Date.now } = parts;
  const store = keeping(parts.store, parts.key, log);
  const sampler = samplerOf(schema, model, sampleCache(store, now, log));
  let opening: Promise<Library> | undefined;
  const library = (): Promise<Library> => {
    opening ??= openLibrary({ ...parts, store }, sampler, now);
    return opening;
  };
  return {
    valuesFor: sampler.valuesFor,
    recall: async (question, reader, options = {}) => recall(question, reader, options, await library()),
    warm: async (reader, signal) => warm(reader, await library(), signal),
  };
}

async function openLibrary(
  { schema, model, store, embed, log }: CatalogParts,
  sampler: Sampler,
  now: () => number,
): Promise<Library> {
  const shelves = shelvesOf(schema, model);
  const [index, hints] = await Promise.all([loadTableIndex(shelves, model.version, store), openValueHints(store)]);
  const views = memoize((seen: Schema) => memoize((known: SemanticModel) => viewOf(shelves, seen, known)));
  return {
    index,
    hints,
    sampler,
    embeddings: embed && openEmbeddings(shelves.map(shelfText), embed, store, now, log),
    viewFor: (reader) => views(reader.schema)(reader.model),
  };
}

async function warm(reader: Reader, library: Library, signal?: AbortSignal): Promise<void> {
  const embedding = library.embeddings?.fill(signal);
  const values = library.sampler.valuesFor(reader);
  // A view may do any amount of work before its first row, so it is sampled only when a question needs it.
  const tables = library.viewFor(reader).tables.filter(({ kind }) => kind === 'table');
  const reads = [
    ...reader.model.dimensions.map((dimension) => () => values.ofDimension(dimension)),
    ...tables.map((table) => () => sampleTable(table, reader, library)),
  ];
  for (const [at, read] of reads.entries()) {
    if (signal?.aborted) return;
    const start = performance.now();
    await read();
    // Resting as long as each read took leaves the database and this process idle half the time.
    await sleep(performance.now() - start);
    if ((at + 1) % savedEvery === 0) await library.hints.save();
  }
  await Promise.all([library.hints.save(), embedding]);
}
