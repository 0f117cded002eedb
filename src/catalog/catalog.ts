import { setTimeout as sleep } from 'node:timers/promises';
import type { DataReader } from '../access/access.js';
import type { Log } from '../base/log.js';
import { memoize } from '../base/memoize.js';
import type { SemanticModel } from '../semantic/model.js';
import type { Schema } from '../sql/schema.js';
import type { KeyValueStore } from '../store/key-value.js';
import { createCacheStore } from './cache-store.js';
import { createDefinitionFilter, type DefinitionFilter } from './definitions/visible-definitions.js';
import { createValueSearch } from './lookups/value-search.js';
import { createProbeCache } from './profile/probe-cache.js';
import { createProfiler, type Profiler } from './profile/profiler.js';
import { planPrefix } from './recall/prefix-plan.js';
import { type CatalogIndexes, recallFromCatalog, recordValueHints } from './recall/recall.js';
import type { RecallOptions, RecallResult } from './recall/recall-result.js';
import { createSampleCache } from './samples/sample-cache.js';
import { createValueSampler, type ValueSampler } from './samples/sampler.js';
import { openValueHints } from './samples/value-hints.js';
import { buildCatalogView } from './search/catalog-view.js';
import { type Embed, openEmbeddings } from './search/embeddings.js';
import { listIndexedTables, tableEmbeddingText } from './search/indexed-table.js';
import { loadTableIndex } from './search/table-index.js';
import type { ValueSource } from './value-lookup.js';

export interface CatalogDependencies {
  /** The whole schema and model, not one person's view of them. */
  readonly schema: Schema;
  readonly model: SemanticModel;
  readonly store: KeyValueStore;
  /**
   * Prefix for this catalog's entries in the store. It must differ between agents, and change when the datasource
   * changes.
   */
  readonly key: string;
  readonly embed?: Embed;
  readonly log: Log;
  readonly now?: () => number;
}

/**
 * Finds the tables, metrics and values that a question is about. Returns only what the reader may see, and queries with
 * the reader's permissions.
 */
export interface Catalog {
  valuesFor(reader: DataReader): ValueSource;
  readonly cachedValuesFor: ValueSampler['cachedValuesFor'];
  readonly filterDefinitions: DefinitionFilter;
  recall(question: string, reader: DataReader, options?: RecallOptions): Promise<RecallResult>;
  /** Indexes, embeds and samples ahead of questions, one read at a time. Abort it on closing or reopening. */
  warm(reader: DataReader, signal?: AbortSignal): Promise<void>;
  /** Profiles the tables of the reader's prompt prefix, or reads again what is due. */
  profileAhead(reader: DataReader, contextTokens: number, signal?: AbortSignal): Promise<void>;
  readonly finishProfiles: Profiler['finishProfiles'];
}

/** During warm-up, value hints are saved after this many reads. */
const saveHintsEveryReads = 1000;

/** Opening is cheap: a direct answer needs only stored values, so the index is built on the first recall. */
export async function openCatalog(dependencies: CatalogDependencies): Promise<Catalog> {
  const { log, now = Date.now } = dependencies;
  const store = createCacheStore(dependencies.store, dependencies.key, log);
  const cache = createSampleCache(store, now, log);
  const sampler = createValueSampler(cache);
  const profiler = createProfiler(createProbeCache(store, now, log), dependencies.model);
  const searchAs = createValueSearch(now);
  let opening: Promise<CatalogIndexes> | undefined;
  const indexes = (): Promise<CatalogIndexes> => {
    opening ??= openCatalogIndexes({ ...dependencies, store }, { sampler, profiler }, now);
    return opening;
  };
  return {
    valuesFor(reader) {
      const samples = sampler.valuesFor(reader);
      return { ...samples, ...searchAs(reader, samples) };
    },
    cachedValuesFor: sampler.cachedValuesFor,
    filterDefinitions: createDefinitionFilter(dependencies.model, sampler, cache),
    recall: async (question, reader, options = {}) => recallFromCatalog(question, reader, options, await indexes()),
    warm: async (reader, signal) => warm(reader, await indexes(), signal),
    async profileAhead(reader, contextTokens, signal) {
      // A view may do any amount of work before its first row, so it is read only when a question needs it.
      const tables = planPrefix(reader, contextTokens).tables.filter(({ kind }) => kind === 'table');
      await profiler.profileAhead(tables, reader.model.joins, reader, signal);
    },
    finishProfiles: profiler.finishProfiles,
  };
}

async function openCatalogIndexes(
  { schema, model, store, embed, log }: CatalogDependencies,
  readers: Pick<CatalogIndexes, 'sampler' | 'profiler'>,
  now: () => number,
): Promise<CatalogIndexes> {
  const indexedTables = listIndexedTables(schema, model);
  const [index, hints] = await Promise.all([
    loadTableIndex(indexedTables, model.version, store),
    openValueHints(store),
  ]);
  const views = memoize((visibleSchema: Schema) =>
    memoize((visibleModel: SemanticModel) => buildCatalogView(indexedTables, visibleSchema, visibleModel)),
  );
  return {
    index,
    hints,
    ...readers,
    embeddings: embed && openEmbeddings(indexedTables.map(tableEmbeddingText), embed, store, now, log),
    viewFor: (reader) => views(reader.schema)(reader.model),
  };
}

async function warm(reader: DataReader, indexes: CatalogIndexes, signal?: AbortSignal): Promise<void> {
  const embedding = indexes.embeddings?.embedMissing(signal);
  const values = indexes.sampler.valuesFor(reader);
  const tables = indexes.viewFor(reader).tables.filter(({ kind }) => kind === 'table');
  const reads = [
    ...reader.model.dimensions.map((dimension) => () => values.ofDimension(dimension)),
    ...tables.map((table) => async () => {
      const profile = await indexes.profiler.readFirstRows(table, reader, signal);
      if (profile) recordValueHints(profile, reader, indexes);
    }),
  ];
  for (const [at, read] of reads.entries()) {
    if (signal?.aborted) return;
    const start = performance.now();
    await read();
    // Sleep as long as the read took, so that the database and this process are idle half the time.
    await sleep(performance.now() - start);
    if ((at + 1) % saveHintsEveryReads === 0) await indexes.hints.save();
  }
  await Promise.all([indexes.hints.save(), embedding]);
}
