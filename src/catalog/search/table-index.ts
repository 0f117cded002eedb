import { createHash } from 'node:crypto';
import type { KeyValueStore } from '../../store/key-value.js';
import { monthMs } from '../cache-store.js';
import { type IndexedTable, tableEntryLabels } from './indexed-table.js';
import {
  buildTermIndex,
  deserializeTermIndex,
  type SerializedTermIndex,
  serializeTermIndex,
  type TermIndex,
  type WeightedLabel,
} from './term-index.js';

/** Increase this when words, labels or their weights are computed differently. */
const indexFormatVersion = 1;

/** The stored index if it was made from the same names and comments, and otherwise a new one, which replaces it. */
export async function loadTableIndex(
  indexedTables: readonly IndexedTable[],
  modelVersion: string,
  store: KeyValueStore,
): Promise<TermIndex> {
  const hash = createHash('sha256').update(`${indexFormatVersion} ${modelVersion}`);
  for (const { table, fields } of indexedTables) {
    let text = `\n${table.name}\t${table.comment}\t${fields.length}`;
    for (const { name, comment } of table.columns) text += `\t${name}\t${comment ?? ''}`;
    hash.update(text);
  }
  const version = hash.digest('hex');
  const stored = await store.get<SerializedTermIndex & { version: string }>('index');
  if (stored?.version === version) return deserializeTermIndex(stored);
  const index = buildTermIndex(allEntryLabels(indexedTables));
  await store.set('index', { version, ...serializeTermIndex(index) }, monthMs);
  return index;
}

function* allEntryLabels(indexedTables: readonly IndexedTable[]): Generator<WeightedLabel[]> {
  for (const indexedTable of indexedTables) yield* tableEntryLabels(indexedTable);
}
