import type { Dialect } from '../../datasources/dialect.js';
import type { Column, Table } from '../../datasources/schema.js';
import { columnAt, decline } from '../lookup.js';
import type { SemanticModel, TimeColumn } from '../model.js';
import type { TableEntry } from './model-file.js';
import { attempt, checkReach, type Reading, refWritten } from './reading.js';

type Hint = TableEntry['storage'];

/** The time column that a table's or metric's entry names. */
export function readTime(
  { path, entry, table }: { path: readonly string[]; entry: Pick<TableEntry, 'time' | 'storage'>; table: Table },
  model: SemanticModel,
  reading: Reading,
): TimeColumn | undefined {
  return attempt(reading, [...path, entry.time ? 'time' : 'storage'], () => {
    if (!entry.time) return entry.storage && decline('storage describes a time column, and there is no time here.');
    const ref = refWritten(reading.schema, table, entry.time);
    checkReach(model, table.name, ref);
    return { ...ref, ...storageOf(columnAt(reading.schema, ref), entry.storage, reading.dialect) };
  });
}

/** A hint is given once, and holds wherever the column is named. */
export function settledLike(
  time: TimeColumn | undefined,
  others: readonly (TimeColumn | undefined)[],
): TimeColumn | undefined {
  if (!time?.unsettled) return time;
  return (
    others.find((other) => other?.table === time.table && other.column === time.column && !other.unsettled) ?? time
  );
}

function storageOf(column: Column, hint: Hint, dialect: Dialect): Pick<TimeColumn, 'storage' | 'unsettled'> {
  const { name, type, nativeType } = column;
  if (type === 'boolean') decline(`${name} is ${nativeType}, which cannot hold a time.`);
  if (hint) {
    const fits = hint === 'yyyymmdd' ? ['number', 'text'] : [hint.startsWith('epoch') ? 'number' : 'text'];
    if (!dialect.looseTypes && !fits.includes(type))
      decline(`${name} is ${nativeType}, so its storage is not ${hint}.`);
    return { storage: hint };
  }
  if (type === 'number') return { storage: 'unknown', unsettled: true };
  if (type === 'text' || dialect.looseTypes) return { storage: type === 'date' ? 'date' : 'text', unsettled: true };
  if (type === 'date') return { storage: 'date' };
  // Where zones have no names (MySQL), TIMESTAMP is the zoned type and DATETIME the plain one.
  const zoned = dialect.time.zones.kind === 'named' ? /with time zone|timestamptz/ : /^timestamp/;
  return { storage: zoned.test(nativeType) ? 'zoned' : 'datetime' };
}
