import { digest } from '../../base/digest.js';
import { groupBy } from '../../base/group-by.js';
import type { Log } from '../../base/log.js';
import { resolveWithin } from '../../base/resolve-within.js';
import type { KeyValueStore } from '../../store/key-value.js';
import { monthMs } from '../cache-store.js';

export type Embed = (texts: string[]) => Promise<number[][]>;

/** The vectors of some named texts, such as tables or chunks of knowledge. */
export interface Embeddings {
  /** Embeds the items that are new or changed. It never rejects. */
  embedMissing(signal?: AbortSignal): Promise<void>;
  /**
   * The cosine similarity between the question and each item that has a vector so far. Undefined if the embedder
   * fails.
   */
  similarities(question: string): Promise<Map<string, number> | undefined>;
}

/** One byte per dimension ranks as well as a four-byte float. */
interface QuantizedVector {
  readonly bytes: Int8Array;
  readonly length: number;
}

const batchSize = 50;
const maxTextLength = 1200;
/** How long a question waits for the embedder before it falls back to keyword search. */
const timeoutMs = 3000;
const cooldownMs = 60_000;
/** With more items than this still to embed, a question does not wait for them. */
const maxItemsToAwait = 200;
/** If the vector of this text changes, the embedding model has changed and the stored vectors are invalid. */
const fingerprintText = 'orders of customers 客户订单';
const shards = [...'0123456789abcdef'];

export function openEmbeddings(
  sources: readonly { readonly name: string; readonly text: string }[],
  embed: Embed,
  store: KeyValueStore,
  now: () => number,
  log: Log,
): Embeddings {
  const items = sources.map(({ name, text }) => ({ name, key: digest(text), text: text.slice(0, maxTextLength) }));
  const vectors = new Map<string, QuantizedVector>();
  let cooldownUntil = 0;
  let loading: Promise<string> | undefined;
  let filling: Promise<void> | undefined;

  async function embedTexts(texts: string[]): Promise<QuantizedVector[]> {
    const raw = await embed(texts);
    if (raw.length !== texts.length)
      throw new Error(`The embedder gave ${raw.length} vectors for ${texts.length} texts.`);
    return raw.map(quantize);
  }

  function startCooldown(error: unknown): undefined {
    log.warn({ err: error }, 'Embedding failed; recall goes by keywords for now');
    cooldownUntil = now() + cooldownMs;
    return undefined;
  }

  /** Loads the stored vectors of this embedding model, and returns their key prefix. */
  async function load(): Promise<string> {
    const [[fresh], known] = await Promise.all([embedTexts([fingerprintText]), store.get<string>('touchstone')]);
    const fingerprint = known !== undefined && fresh && cosine(decode(known), fresh) > 0.99 ? known : encode(fresh);
    await store.set('touchstone', fingerprint, monthMs);
    const keyPrefix = `vectors:${digest(fingerprint)}`;
    for (const shard of shards) {
      const stored = await store.get<[string, string][]>(`${keyPrefix}:${shard}`);
      for (const [key, text] of stored ?? []) vectors.set(key, decode(text));
    }
    return keyPrefix;
  }

  function loadOnce(): Promise<string> {
    loading ??= load().catch((error: unknown) => {
      loading = undefined;
      throw error;
    });
    return loading;
  }

  async function embedMissing(signal?: AbortSignal): Promise<void> {
    const keyPrefix = await loadOnce();
    const byShard = groupBy(items, ({ key }) => (items.length > maxItemsToAwait ? key.slice(0, 1) : '0'));
    for (const [shard, members] of byShard) {
      const missing = members.filter(({ key }) => !vectors.has(key));
      if (missing.length === 0) continue;
      for (let from = 0; from < missing.length; from += batchSize) {
        if (signal?.aborted) return;
        const batch = missing.slice(from, from + batchSize);
        const made = await embedTexts(batch.map(({ text }) => text));
        for (const [at, { key }] of batch.entries()) vectors.set(key, made[at] as QuantizedVector);
      }
      await store.set(
        `${keyPrefix}:${shard}`,
        members.map(({ key }) => [key, encode(vectors.get(key))]),
        monthMs,
      );
    }
  }

  function fill(signal?: AbortSignal): Promise<void> {
    filling ??= embedMissing(signal).catch((error: unknown) => {
      filling = undefined;
      startCooldown(error);
    });
    return filling;
  }

  async function waitForVectors(): Promise<void> {
    await loadOnce();
    const filled = fill();
    if (items.filter(({ key }) => !vectors.has(key)).length <= maxItemsToAwait)
      await resolveWithin(timeoutMs - 500, filled);
  }

  return {
    embedMissing: fill,
    async similarities(question: string): Promise<Map<string, number> | undefined> {
      if (now() < cooldownUntil) return undefined;
      const made = await resolveWithin(timeoutMs, Promise.all([embedTexts([question]), waitForVectors()])).catch(
        startCooldown,
      );
      const questionVector = made?.[0][0];
      if (questionVector === undefined)
        return now() < cooldownUntil ? undefined : startCooldown(new Error('The embedder is too slow.'));
      const similar = new Map<string, number>();
      for (const { name, key } of items) {
        const vector = vectors.get(key);
        if (vector) similar.set(name, cosine(questionVector, vector));
      }
      return similar;
    },
  };
}

function quantize(raw: readonly number[]): QuantizedVector {
  const largest = raw.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  return withLength(new Int8Array(raw.map((value) => Math.round((127 * value) / largest))));
}

function withLength(bytes: Int8Array): QuantizedVector {
  return { bytes, length: Math.sqrt(dot(bytes, bytes)) };
}

function cosine(a: QuantizedVector, b: QuantizedVector): number {
  return a.bytes.length === b.bytes.length ? dot(a.bytes, b.bytes) / (a.length * b.length || 1) : 0;
}

function dot(a: Int8Array, b: Int8Array): number {
  let sum = 0;
  for (let at = 0; at < a.length; at++) sum = (sum + (a[at] as number) * (b[at] as number)) | 0;
  return sum;
}

function encode(vector: QuantizedVector | undefined): string {
  return Buffer.from(vector?.bytes ?? []).toString('base64');
}

function decode(text: string): QuantizedVector {
  return withLength(new Int8Array(Buffer.from(text, 'base64')));
}
