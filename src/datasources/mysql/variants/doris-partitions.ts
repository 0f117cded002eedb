import type { PartitionValues } from '../../partitions.js';
import type { RawRows } from '../../sessions/engine.js';

/**
 * Where each partition starts, from the rows of SHOW PARTITIONS. Its columns differ between the servers and their
 * storage modes, but the state is always followed by the partition columns, and those by the range or the list.
 */
export function parsePartitions(rows: RawRows): PartitionValues {
  const partitions = rows.flatMap((row) => {
    const stateAt = row.indexOf('NORMAL', 2);
    // With shared storage, StarRocks puts another version before the visible one.
    const visibleVersion = /^\d+$/.test(row[3] ?? '') ? row[3] : row[2];
    // Dynamic partitions are made days ahead, and stay at version 1 until they are loaded.
    if (stateAt < 0 || !row[stateAt + 1] || visibleVersion === '1') return [];
    // `[types: [DATE]; keys: [2026-03-01]; ..types: …)`, `(('2026-03-01', 'east'))` or `[["2026-03-01"]]`
    const [, first = ''] = /[[(]([^[\]()]+)[\])]/.exec((row[stateAt + 2] ?? '').replace(/types: \[.*?\]/g, '')) ?? [];
    return { columns: splitList(row[stateAt + 1] ?? ''), values: splitList(first) };
  });
  return (partitions[0]?.columns ?? []).map((name, at) => [name, partitions.map(({ values }) => values[at] ?? null)]);
}

function splitList(text: string): string[] {
  return text.split(',').map((item) => item.replace(/^[\s'"`]+|[\s'"`]+$/g, ''));
}
