import { setImmediate } from 'node:timers/promises';
import type { z } from 'zod';
import type { Embed } from '../catalog/embeddings.js';
import { keeping, within } from '../catalog/keeping.js';
import { digest, randomId } from '../digest.js';
import type { Log } from '../log.js';
import { Problem } from '../problem.js';
import type { Records } from '../store/records.js';
import type { Store } from '../store/store.js';
import { type Entry, type Passage, pairEntry, pairSchema, termEntry, termSchema } from './entry.js';
import { entriesIn, filesIn } from './folder.js';
import { postingsOf } from './keywords.js';
import { answerTo, type Found, lookUp } from './look-up.js';
import { type Meanings, openMeanings } from './meaning.js';
import { readDocument } from './read/document.js';
import { recallFrom } from './recall.js';

/** One agent's terms, pairs and documents. Whatever changes it throws a `Problem` for bad input, and changes nothing. */
export interface Knowledge {
  /** Only passages that bear on the question: at most `limit` (3), of about 160 tokens each. */
  recall(question: string, options?: { readonly limit?: number }): Promise<Passage[]>;
  /** What defines a thing that goes by any of these names. */
  lookUp(names: readonly string[]): Promise<Found>;
  /** The answer of a pair whose question this is. */
  answerTo(question: string): Promise<Passage | undefined>;
  list(): Promise<Listed[]>;
  add(name: string, bytes: Uint8Array): Promise<Listed>;
  addTerm(term: z.input<typeof termSchema>): Promise<Listed>;
  addPair(pair: z.input<typeof pairSchema>): Promise<Listed>;
  remove(name: string): Promise<void>;
  /** Reads, indexes and embeds now, so that the first question does not wait. */
  warm(): Promise<void>;
}

export interface Listed extends Omit<Entry, 'chunks'> {
  /** What comes from the folder can be changed only there. */
  readonly origin: 'folder' | 'uploaded';
  readonly passages: number;
}

interface KnowledgeParts {
  readonly agent: string;
  readonly folder?: string;
  readonly store: Store;
  readonly embed?: Embed;
  readonly log: Log;
}

interface Edition {
  readonly stamp: string;
  /** By the stamp of a file or the id of an upload, so that only what has changed is read and indexed again. */
  readonly parts: ReadonlyMap<string, readonly Entry[]>;
  readonly entries: readonly Entry[];
  readonly meanings?: Meanings;
}

/** How long a question waits for changed files to be read before it goes on with what was known. */
const patienceMs = 5000;

export function uploadedKnowledgeIn(store: Store, agent: string): Records<{ id: string; entry: Entry }> {
  return store.records(`knowledge:${digest(agent)}`);
}

export function openKnowledge({ agent, folder, store, embed, log }: KnowledgeParts): Knowledge {
  const uploads = uploadedKnowledgeIn(store, agent);
  const kept = keeping(store.entries, `knowledge:${agent}`, log);
  let edition: Edition = { stamp: '', parts: new Map(), entries: [] };
  let looking: Promise<unknown> = Promise.resolve();
  let queued: Promise<Edition> | undefined;
  let overdue = false;

  async function follow(): Promise<Edition> {
    const files = folder ? filesIn(folder) : [];
    const stamp = [await uploads.revision(), ...files.map((file) => file.stamp)].join('\n');
    if (stamp === edition.stamp) return edition;
    const parts = new Map<string, readonly Entry[]>();
    for (const { id, entry } of (await uploads.all()).values())
      parts.set(id, edition.parts.get(id) ?? (await indexed([entry])));
    for (const file of files)
      parts.set(file.stamp, edition.parts.get(file.stamp) ?? (await indexed(await entriesIn(file, kept))));
    const entries = [...parts.values()].flat();
    const meanings = embed && entries.length > 0 ? openMeanings(entries, embed, kept, log) : undefined;
    edition = { stamp, parts, entries, meanings };
    return edition;
  }

  async function indexed(entries: readonly Entry[]): Promise<readonly Entry[]> {
    for (const entry of entries) {
      if (entry.problem) log.warn({ agent, problem: entry.problem }, 'A file of knowledge is left out');
      postingsOf(entry);
    }
    await setImmediate();
    return entries;
  }

  /** One look at a time, begun after its callers asked, so that a change is seen by the very next question. */
  function latest(): Promise<Edition> {
    const look = (): Promise<Edition> => {
      queued = undefined;
      return follow().finally(() => {
        overdue = false;
      });
    };
    queued ??= looking.then(look, look);
    looking = queued;
    return queued;
  }

  async function current(): Promise<Edition> {
    if (overdue) return edition;
    const fresh = await within(patienceMs, latest());
    overdue = !fresh;
    return fresh ?? edition;
  }

  async function create(entry: Entry): Promise<Listed> {
    const taken = (await latest()).entries.some(({ name }) => keyOf(name) === keyOf(entry.name));
    if (taken || !(await uploads.create(keyOf(entry.name), { id: randomId(), entry })))
      throw new Problem('bad_request', `"${entry.name}" is already there. Remove it first, or choose another name.`);
    return listed(entry);
  }

  return {
    async recall(question, { limit = 3 } = {}) {
      const { entries, meanings } = await current();
      return entries.length > 0 ? recallFrom(question, entries, meanings, limit) : [];
    },
    lookUp: async (names) => lookUp(names, (await current()).entries),
    answerTo: async (question) => answerTo(question, (await current()).entries),
    list: async () => (await latest()).entries.map(listed),
    async add(path, bytes) {
      const name = (path.split(/[\\/]/).at(-1) ?? '').replace(/\p{C}/gu, '').trim();
      if (name.length > 200) throw new Problem('bad_file', 'A file’s name may be 200 characters long.');
      return create({
        kind: 'document',
        name,
        aliases: [],
        chunks: await readDocument(name, bytes.length, () => bytes),
      });
    },
    addTerm: async (term) => create(termEntry(checked(termSchema, term))),
    addPair: async (pair) => create(pairEntry(checked(pairSchema, pair))),
    async remove(name) {
      if (await uploads.remove(keyOf(name))) return;
      const file = (await latest()).entries.find((entry) => keyOf(entry.name) === keyOf(name))?.file;
      const cause = file ? `comes from ${file} in the agent’s folder, and can be removed only there` : 'is not there';
      throw new Problem('bad_request', `"${name}" ${cause}.`);
    },
    warm: async () => (await latest()).meanings?.fill(),
  };
}

function listed({ chunks, ...about }: Entry): Listed {
  return { ...about, origin: about.file ? 'folder' : 'uploaded', passages: chunks.length };
}

function keyOf(name: string): string {
  return digest(name.normalize('NFC').toLowerCase());
}

function checked<S extends z.ZodType>(schema: S, input: unknown): z.output<S> {
  const result = schema.safeParse(input);
  if (result.success) return result.data;
  throw new Problem('bad_request', result.error.issues.map(({ message }) => message).join(' '));
}
