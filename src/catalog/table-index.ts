import { createHash } from 'node:crypto';
import type { KeyValue } from '../store/key-value.js';
import { labelsOn, type Shelf } from './entries.js';
import { monthMs } from './keeping.js';
import { buildIndex, restoreIndex, type SavedIndex, saveIndex, type TermIndex } from './term-index.js';

/** Raise it when words, labels or their weights are made differently. */
const format = 1;

/** The stored index if it was made from the same names and comments, and otherwise a new one, which replaces it. */
export async function loadTableIndex(
  shelves: readonly Shelf[],
  modelVersion: string,
  store: KeyValue,
): Promise<TermIndex> {
  const hash = createHash('sha256').update(`${format} ${modelVersion}`);
  for (const { table, named } of shelves) {
    let text = `\n${table.name}\t${table.comment}\t${named.length}`;
    for (const { name, comment } of table.columns) text += `\t${name}\t${comment ?? ''}`;
    hash.update(text);
  }
  const version = hash.digest('hex');
  const kept = await store.get<SavedIndex & { version: string }>('index');
  if (kept?.version === version) return restoreIndex(kept);
  const index = buildIndex(entriesOn(shelves));
  await store.set('index', { version, ...saveIndex(index) }, monthMs);
  return index;
}

function* entriesOn(shelves: readonly Shelf[]): Generator<ReturnType<typeof labelsOn>[number]> {
  for (const shelf of shelves) yield* labelsOn(shelf);
}
