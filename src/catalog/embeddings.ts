import { digest } from '../digest.js';
import type { Log } from '../log.js';
import type { KeyValue } from '../store/key-value.js';
import type { Shelf } from './entries.js';
import { monthMs, within } from './keeping.js';
import { append } from './term-index.js';

export type Embed = (texts: string[]) => Promise<number[][]>;

export interface Embeddings {
  /** Embeds the tables that are new or changed. It never rejects. */
  fill(signal?: AbortSignal): Promise<void>;
  /** The cosine between the question and each table that has a vector so far. Nothing if the embedder fails. */
  similarities(question: string): Promise<Map<string, number> | undefined>;
}

/** One byte a dimension ranks as well as four. */
interface Vector {
  readonly bytes: Int8Array;
  readonly length: number;
}

const batchSize = 50;
const longestText = 1200;
/** How long a question waits for the embedder before it goes on with keywords. */
const patienceMs = 3000;
const restMs = 60_000;
/** With more tables than this still to embed, a question does not wait for them. */
const fewTables = 200;
/** If its vector changes, so has the embedding model, and the stored vectors are useless. */
const touchstone = 'orders of customers 客户订单';
const shards = [...'0123456789abcdef'];

export function openEmbeddings(
  items: readonly { readonly name: string; readonly text: string }[],
  embed: Embed,
  store: KeyValue,
  now: () => number,
  log: Log,
): Embeddings {
  const tables = items.map(({ name, text }) => ({ name, key: digest(text), text: text.slice(0, longestText) }));
  const vectors = new Map<string, Vector>();
  let restUntil = 0;
  let loading: Promise<string> | undefined;
  let filling: Promise<void> | undefined;

  async function vectorsOf(texts: string[]): Promise<Vector[]> {
    const raw = await embed(texts);
    if (raw.length !== texts.length)
      throw new Error(`The embedder gave ${raw.length} vectors for ${texts.length} texts.`);
    return raw.map(quantize);
  }

  function failed(error: unknown): undefined {
    log.warn({ err: error }, 'Embedding failed; recall goes by keywords for now');
    restUntil = now() + restMs;
    return undefined;
  }

  /** Loads the vectors that this embedder made before, and returns the name under which they are kept. */
  async function load(): Promise<string> {
    const [[fresh], known] = await Promise.all([vectorsOf([touchstone]), store.get<string>('touchstone')]);
    const mark = known !== undefined && fresh && cosine(decode(known), fresh) > 0.99 ? known : encode(fresh);
    await store.set('touchstone', mark, monthMs);
    const edition = `vectors:${digest(mark)}`;
    for (const shard of shards) {
      const kept = await store.get<[string, string][]>(`${edition}:${shard}`);
      for (const [key, text] of kept ?? []) vectors.set(key, decode(text));
    }
    return edition;
  }

  function loaded(): Promise<string> {
    loading ??= load().catch((error: unknown) => {
      loading = undefined;
      throw error;
    });
    return loading;
  }

  async function embedMissing(signal?: AbortSignal): Promise<void> {
    const edition = await loaded();
    const byShard = new Map<string, typeof tables>();
    for (const table of tables) append(byShard, tables.length > fewTables ? table.key.slice(0, 1) : '0').push(table);
    for (const [shard, members] of byShard) {
      const missing = members.filter(({ key }) => !vectors.has(key));
      if (missing.length === 0) continue;
      for (let from = 0; from < missing.length; from += batchSize) {
        if (signal?.aborted) return;
        const batch = missing.slice(from, from + batchSize);
        const made = await vectorsOf(batch.map(({ text }) => text));
        for (const [at, { key }] of batch.entries()) vectors.set(key, made[at] as Vector);
      }
      await store.set(
        `${edition}:${shard}`,
        members.map(({ key }) => [key, encode(vectors.get(key))]),
        monthMs,
      );
    }
  }

  function fill(signal?: AbortSignal): Promise<void> {
    filling ??= embedMissing(signal).catch((error: unknown) => {
      filling = undefined;
      failed(error);
    });
    return filling;
  }

  async function ready(): Promise<void> {
    await loaded();
    const filled = fill();
    if (tables.filter(({ key }) => !vectors.has(key)).length <= fewTables) await within(patienceMs - 500, filled);
  }

  return {
    fill,
    async similarities(question: string): Promise<Map<string, number> | undefined> {
      if (now() < restUntil) return undefined;
      const made = await within(patienceMs, Promise.all([vectorsOf([question]), ready()])).catch(failed);
      const asked = made?.[0][0];
      if (asked === undefined) return now() < restUntil ? undefined : failed(new Error('The embedder is too slow.'));
      const similar = new Map<string, number>();
      for (const { name, key } of tables) {
        const vector = vectors.get(key);
        if (vector) similar.set(name, cosine(asked, vector));
      }
      return similar;
    },
  };
}

/** A table as it is embedded: names and descriptions only, so that no stored value goes to the embedder. */
export function shelfText({ table, described, named }: Shelf): { name: string; text: string } {
  const about = [
    ...(described?.names ?? []),
    table.comment,
    described?.description,
    ...named.flatMap(({ names }) => names),
  ];
  const columns = table.columns.map(({ name, comment }) => (comment ? `${name} (${comment.slice(0, 40)})` : name));
  const text = `${[table.name, ...about.filter(Boolean)].join(', ')}: ${columns.join(', ')}`.replace(/_+/g, ' ');
  return { name: table.name, text };
}

function quantize(raw: readonly number[]): Vector {
  const largest = raw.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  return measured(new Int8Array(raw.map((value) => Math.round((127 * value) / largest))));
}

function measured(bytes: Int8Array): Vector {
  return { bytes, length: Math.sqrt(dot(bytes, bytes)) };
}

function cosine(a: Vector, b: Vector): number {
  return a.bytes.length === b.bytes.length ? dot(a.bytes, b.bytes) / (a.length * b.length || 1) : 0;
}

function dot(a: Int8Array, b: Int8Array): number {
  let sum = 0;
  for (let at = 0; at < a.length; at++) sum = (sum + (a[at] as number) * (b[at] as number)) | 0;
  return sum;
}

function encode(vector: Vector | undefined): string {
  return Buffer.from(vector?.bytes ?? []).toString('base64');
}

function decode(text: string): Vector {
  return measured(new Int8Array(Buffer.from(text, 'base64')));
}
