import { setImmediate } from 'node:timers/promises';
import type { z } from 'zod';
import type { Who } from '../access/grants/who.js';
import type { KnowledgeAccess } from '../access/visibility/knowledge-access.js';
import { invalidInputProblem } from '../base/config-file/schema-issue.js';
import { digest, randomId } from '../base/digest.js';
import { createLock } from '../base/lock.js';
import type { Log } from '../base/log.js';
import { Problem } from '../base/problem.js';
import { resolveWithin } from '../base/resolve-within.js';
import { createCacheStore } from '../catalog/cache-store.js';
import type { Embed } from '../catalog/search/embeddings.js';
import type { RecordStore } from '../store/records.js';
import type { Store } from '../store/store.js';
import {
  createQuestionAnswerEntry,
  createTermEntry,
  entryReference,
  findTakenName,
  type KnowledgeEntry,
  type KnowledgeReference,
  knowledgeTermSchema,
  type Passage,
  questionAnswerSchema,
} from './entry.js';
import { listKnowledgeFiles, loadFileEntries } from './folder.js';
import { getPostings } from './keyword-search.js';
import { findStoredAnswer, type KnowledgeLookupResult, lookUpDefinition } from './look-up.js';
import { readDocument } from './read/document.js';
import {
  configuredReaderRules,
  entryTarget,
  type KnowledgeReaders,
  type KnowledgeTarget,
  type ReaderRule,
  type ReaderRules,
  resolveReaderRules,
  targetKey,
} from './readers.js';
import { recallPassages } from './recall.js';
import { openSemanticSearch, type SemanticSearch } from './semantic-search.js';

/** The part of an agent's knowledge that one person may read. The rest has no effect on any result. */
export interface ReadableKnowledge {
  /** Only passages relevant to the question: at most `limit` (default 3), of about 160 tokens each. */
  recall(question: string, options?: { readonly limit?: number }): Promise<Passage[]>;
  /** Finds the definition of any of these names. */
  lookUp(names: readonly string[]): Promise<KnowledgeLookupResult>;
  /** The stored answer to exactly this question. */
  findAnswer(question: string): Promise<Passage | undefined>;
  has(reference: KnowledgeReference): Promise<boolean>;
}

/**
 * One agent's terms, question-answer pairs and documents. On bad input, a write method throws a `Problem` and changes
 * nothing.
 */
export interface Knowledge {
  readableWith(access: KnowledgeAccess): ReadableKnowledge;
  /** Every entry, whoever may read it. Only for admins. */
  list(): Promise<KnowledgeListItem[]>;
  /** The folders, the files that hold several entries, and the rules that name nothing. Only for admins. */
  listFolders(): Promise<(KnowledgeReaders & { readonly missing: boolean })[]>;
  /** With no `who`, the target follows its folder or the default again. */
  setWho(target: KnowledgeTarget, who: readonly string[] | undefined, revision?: string): Promise<void>;
  add(name: string, bytes: Uint8Array, who?: Who): Promise<KnowledgeListItem>;
  /** With `replaces`, the new entry takes the place of that uploaded one. */
  addTerm(term: z.input<typeof knowledgeTermSchema>, replaces?: SeenEntry): Promise<KnowledgeListItem>;
  addPair(pair: z.input<typeof questionAnswerSchema>, replaces?: SeenEntry): Promise<KnowledgeListItem>;
  remove(name: string, revision: string): Promise<void>;
  /** Reads, indexes and embeds now, so that the first question does not wait. */
  warm(): Promise<void>;
}

export interface KnowledgeListItem extends Omit<KnowledgeEntry, 'chunks' | 'who'>, KnowledgeReaders {
  /** What comes from the folder can be changed only there. */
  readonly origin: 'folder' | 'uploaded';
  readonly passages: number;
}

/** An uploaded entry as an admin saw it. If it has changed since, nothing is done. */
export interface SeenEntry {
  readonly name: string;
  readonly revision: string;
}

interface KnowledgeDependencies {
  readonly agent: string;
  readonly folder?: string;
  /** The config's `who` for paths inside the folder. */
  readonly whoByPath?: Readonly<Record<string, Who>>;
  readonly store: Store;
  readonly embed?: Embed;
  readonly log: Log;
}

interface KnowledgeSnapshot {
  readonly stamp: string;
  /** Keyed by file fingerprint or upload id, so that only changed sources are read and indexed again. */
  readonly entriesBySource: ReadonlyMap<string, readonly KnowledgeEntry[]>;
  readonly entries: readonly KnowledgeEntry[];
  readonly rules: ReaderRules;
  /** The revisions of the uploads and console rules, by target. */
  readonly revisions: ReadonlyMap<string, string>;
  readonly readers: ReadonlyMap<KnowledgeEntry, KnowledgeReaders>;
  readonly semanticSearch?: SemanticSearch;
}

/** How long a question waits for changed files to be read before it uses the previous snapshot. */
const reloadTimeoutMs = 5000;

export function uploadedKnowledgeRecords(
  store: Store,
  agent: string,
): RecordStore<{ id: string; entry: KnowledgeEntry }> {
  return store.records(`knowledge:${digest(agent)}`);
}

/** The `who` that admins set in the console for what the folder holds. */
export function knowledgeRuleRecords(store: Store, agent: string): RecordStore<ReaderRule> {
  return store.records(`knowledge-who:${digest(agent)}`);
}

export function openKnowledge({ agent, folder, whoByPath, store, embed, log }: KnowledgeDependencies): Knowledge {
  const uploads = uploadedKnowledgeRecords(store, agent);
  const consoleRules = knowledgeRuleRecords(store, agent);
  const cache = createCacheStore(store.entries, `knowledge:${agent}`, log);
  let snapshot: KnowledgeSnapshot = {
    stamp: '',
    entriesBySource: new Map(),
    entries: [],
    rules: resolveReaderRules([], []),
    revisions: new Map(),
    readers: new Map(),
  };
  const runExclusive = createLock();
  let queued: Promise<KnowledgeSnapshot> | undefined;
  let overdue = false;

  async function reloadIfChanged(): Promise<KnowledgeSnapshot> {
    const files = folder ? listKnowledgeFiles(folder) : [];
    const stamp = [
      await uploads.revision(),
      await consoleRules.revision(),
      ...files.map((file) => file.fingerprint),
    ].join('\n');
    if (stamp === snapshot.stamp) return snapshot;
    const entriesBySource = new Map<string, readonly KnowledgeEntry[]>();
    const uploaded = [...(await uploads.allVersioned()).values()];
    const storedRules = [...(await consoleRules.allVersioned()).values()];
    const revisions = new Map([
      ...uploaded.map(({ value, revision }) => [targetKey(entryTarget(value.entry)), revision] as const),
      ...storedRules.map(({ value, revision }) => [targetKey(value), revision] as const),
    ]);
    for (const { id, entry } of uploaded.map(({ value }) => value))
      entriesBySource.set(id, snapshot.entriesBySource.get(id) ?? (await indexEntries([entry])));
    for (const file of files)
      entriesBySource.set(
        file.fingerprint,
        snapshot.entriesBySource.get(file.fingerprint) ?? (await indexEntries(await loadFileEntries(file, cache))),
      );
    const entries = [...entriesBySource.values()].flat();
    const semanticSearch = embed && entries.length > 0 ? openSemanticSearch(entries, embed, cache, log) : undefined;
    const rules = resolveReaderRules(entries, [
      ...storedRules.map(({ value }) => value),
      ...configuredReaderRules(whoByPath),
    ]);
    if (rules.orphans.length > 0)
      log.warn(
        { agent, paths: rules.orphans.map(({ path }) => path) },
        'A `who` names nothing in the knowledge folder, so what may have been renamed is withheld',
      );
    const readers = new Map(entries.map((entry) => [entry, readersOfEntry(entry, rules)]));
    snapshot = { stamp, entriesBySource, entries, rules, revisions, readers, semanticSearch };
    return snapshot;
  }

  async function indexEntries(entries: readonly KnowledgeEntry[]): Promise<readonly KnowledgeEntry[]> {
    for (const entry of entries) {
      if (entry.problem) log.warn({ agent, problem: entry.problem }, 'A file of knowledge is left out');
      getPostings(entry);
    }
    await setImmediate();
    return entries;
  }

  /**
   * Runs one reload at a time. Each starts after its callers asked for it, so the next question always sees a change.
   */
  function queueReload(): Promise<KnowledgeSnapshot> {
    const runReload = (): Promise<KnowledgeSnapshot> => {
      queued = undefined;
      return reloadIfChanged().finally(() => {
        overdue = false;
      });
    };
    queued ??= runExclusive(runReload);
    return queued;
  }

  async function getSnapshot(): Promise<KnowledgeSnapshot> {
    if (overdue) return snapshot;
    const fresh = await resolveWithin(reloadTimeoutMs, queueReload());
    overdue = !fresh;
    return fresh ?? snapshot;
  }

  async function create(entry: KnowledgeEntry, replaces?: SeenEntry): Promise<KnowledgeListItem> {
    const others = (await queueReload()).entries.filter(
      ({ name, file }) => file !== undefined || !replaces || entryKey(name) !== entryKey(replaces.name),
    );
    const taken = findTakenName(entry, others);
    if (taken) throw new Problem('entry_name_taken', { name: taken });
    await store.transaction(async (transaction) => {
      const records = uploadedKnowledgeRecords(transaction, agent);
      if (replaces && !(await records.removeUnchanged(entryKey(replaces.name), replaces.revision)))
        throw new Problem('changed_meanwhile');
      if (!(await records.create(entryKey(entry.name), { id: randomId(), entry })))
        throw new Problem('entry_name_taken', { name: entry.name });
    });
    return toListItem(entry, readersOfEntry(entry, snapshot.rules));
  }

  function readableWith(access: KnowledgeAccess): ReadableKnowledge {
    const readable = ({ readers }: KnowledgeSnapshot): KnowledgeEntry[] => {
      const byDefault = access(undefined);
      return [...readers].flatMap(([entry, { who }]) => ((who ? access(who) : byDefault) ? [entry] : []));
    };
    return {
      async recall(question, { limit = 3 } = {}) {
        const current = await getSnapshot();
        const entries = readable(current);
        return entries.length > 0 ? recallPassages(question, entries, current.semanticSearch, limit) : [];
      },
      lookUp: async (names) => lookUpDefinition(names, readable(await getSnapshot())),
      findAnswer: async (question) => findStoredAnswer(question, readable(await getSnapshot())),
      has: async (reference) => readable(await getSnapshot()).some((entry) => entryReference(entry) === reference),
    };
  }

  return {
    readableWith,
    async list() {
      const current = await queueReload();
      return [...current.readers].map(([entry, readers]) => toListItem(entry, withRevision(readers, current)));
    },
    async listFolders() {
      const current = await queueReload();
      const { containers, orphans, readersOf } = current.rules;
      return [
        ...containers.map((target) => ({ ...withRevision(readersOf(target), current), missing: false })),
        ...orphans.map(({ path, name }) => ({ ...withRevision(readersOf({ path, name }), current), missing: true })),
      ];
    },
    async setWho({ path, name }, who, revision) {
      if (path !== undefined) {
        const key = digest(targetKey({ path, name }));
        if (await writeRule(consoleRules, key, who && { path, name, who }, revision)) return;
        throw new Problem('changed_meanwhile');
      }
      const key = entryKey(name ?? '');
      const upload = await uploads.get(key);
      if (!upload) throw new Problem('entry_missing', { name: name ?? '' });
      const changed = { id: randomId(), entry: { ...upload.entry, who: who && [...who] } };
      if (!(await uploads.replace(key, changed, revision ?? ''))) throw new Problem('changed_meanwhile');
    },
    async add(path, bytes, who) {
      const name = (path.split(/[\\/]/).at(-1) ?? '').replace(/\p{C}/gu, '').trim();
      if (name.length > 200) throw new Problem('document_name_too_long');
      return create({
        kind: 'document',
        name,
        aliases: [],
        who,
        chunks: await readDocument(name, bytes.length, () => bytes),
      });
    },
    addTerm: async (term, replaces) => create(createTermEntry(parseInput(knowledgeTermSchema, term)), replaces),
    addPair: async (pair, replaces) =>
      create(createQuestionAnswerEntry(parseInput(questionAnswerSchema, pair)), replaces),
    async remove(name, revision) {
      if (await uploads.removeUnchanged(entryKey(name), revision)) return;
      if (await uploads.get(entryKey(name))) throw new Problem('changed_meanwhile');
      const file = (await queueReload()).entries.find((entry) => entryKey(entry.name) === entryKey(name))?.file;
      throw file ? new Problem('entry_in_folder', { name, file }) : new Problem('entry_missing', { name });
    },
    warm: async () => (await queueReload()).semanticSearch?.embedMissing(),
  };
}

/** False if the stored rule is not at `revision`. With no revision, there must be no stored rule. */
async function writeRule(
  rules: RecordStore<ReaderRule>,
  key: string,
  rule?: ReaderRule,
  revision?: string,
): Promise<boolean> {
  if (revision === undefined) return rule ? rules.create(key, rule) : !(await rules.get(key));
  return rule ? rules.replace(key, rule, revision) : rules.removeUnchanged(key, revision);
}

function withRevision(readers: KnowledgeReaders, { revisions }: KnowledgeSnapshot): KnowledgeReaders {
  return { ...readers, revision: revisions.get(targetKey(readers.target)) };
}

/** An entry's own `who` comes before any rule. */
function readersOfEntry(entry: KnowledgeEntry, rules: ReaderRules): KnowledgeReaders {
  const target = entryTarget(entry);
  if (entry.who === undefined) return rules.readersOf(target);
  const who = [entry.who].flat();
  return { target, who, rule: { ...target, who, fixed: entry.file !== undefined } };
}

function toListItem({ chunks, who: _, ...about }: KnowledgeEntry, readers: KnowledgeReaders): KnowledgeListItem {
  return { ...about, ...readers, origin: about.file ? 'folder' : 'uploaded', passages: chunks.length };
}

function entryKey(name: string): string {
  return digest(name.normalize('NFC').toLowerCase());
}

function parseInput<S extends z.ZodType>(schema: S, input: unknown): z.output<S> {
  const result = schema.safeParse(input);
  if (result.success) return result.data;
  throw invalidInputProblem(result.error);
}
