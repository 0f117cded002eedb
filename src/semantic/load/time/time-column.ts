import { throwProblem } from '../../../base/problem.js';
import type { Dialect } from '../../../sql/dialect.js';
import type { Column, Table } from '../../../sql/schema.js';
import type { SemanticModel, TimeColumn } from '../../model.js';
import { columnByRef } from '../../schema-lookup.js';
import { collectMistakes, type ModelLoadContext, parseToOneColumn } from '../load-context.js';
import type { TableEntry } from '../model-file.js';

type TimeEntry = Pick<TableEntry, 'time' | 'storage' | 'covers'>;
type StorageHint = TableEntry['storage'];

/** The time column that a table's or metric's entry names. Mistakes are reported at `key`, if one is given. */
export function readTimeColumn(
  { path, entry, table, key: ownKey }: { path: readonly PropertyKey[]; entry: TimeEntry; table: Table; key?: string },
  model: SemanticModel,
  loadContext: ModelLoadContext,
): TimeColumn | undefined {
  const key = (['time', 'storage', 'covers'] as const).find((each) => entry[each]);
  if (!key) return undefined;
  return collectMistakes(loadContext, [...path, ownKey ?? key], () => {
    if (!entry.time) return throwProblem('storage_without_time', { key });
    const ref = parseToOneColumn(entry.time, table, model, loadContext);
    const storage = resolveTimeStorage(columnByRef(loadContext.schema, ref), entry.storage, loadContext.dialect);
    return { ...ref, ...storage, ...(entry.covers && { covers: entry.covers }) };
  });
}

/** A table's other date columns: those of a date type, and those to which its entry gives a `storage`. */
export function readOtherTimes(
  { path, entry, table }: { path: readonly string[]; entry: TableEntry; table: Table },
  own: TimeColumn | undefined,
  loadContext: ModelLoadContext,
): TimeColumn[] {
  return table.columns.flatMap((column) => {
    const [written = '', notes] =
      Object.entries(entry.columns).find(([name]) => name.toLowerCase() === column.name.toLowerCase()) ?? [];
    const isOwn = own?.table === table.name && own.column === column.name;
    const isDate = (own || notes) && (column.type === 'date' || column.type === 'datetime');
    if (isOwn || !(isDate || notes?.storage)) return [];
    const storage = collectMistakes(loadContext, [...path, 'columns', written, 'storage'], () =>
      resolveTimeStorage(column, notes?.storage, loadContext.dialect),
    );
    return storage ? [{ table: table.name, column: column.name, ...storage }] : [];
  });
}

/** `storage` and `covers` need to be set only once. They apply wherever the same column is used. */
export function inheritTimeStorage(
  time: TimeColumn | undefined,
  others: readonly (TimeColumn | undefined)[],
): TimeColumn | undefined {
  if (!time) return undefined;
  const same = [time, ...others].filter((other) => other?.table === time.table && other.column === time.column);
  const covers = same.find((other) => other?.covers)?.covers;
  return { ...(same.find((other) => !other?.unsettled) ?? time), ...(covers && { covers }) };
}

function resolveTimeStorage(
  column: Column,
  hint: StorageHint,
  dialect: Dialect,
): Pick<TimeColumn, 'storage' | 'unsettled' | 'declared'> {
  const { name, type, nativeType } = column;
  if (type === 'boolean') throwProblem('column_cannot_hold_time', { column: name, type: nativeType });
  if (hint) {
    const fits = hint.startsWith('yyyymm') ? ['number', 'text'] : [hint.startsWith('epoch') ? 'number' : 'text'];
    if (!dialect.hasDynamicTypes && !fits.includes(type))
      throwProblem('storage_does_not_fit', { column: name, type: nativeType, storage: hint });
    return { storage: hint, declared: true };
  }
  if (type === 'number') return { storage: 'unknown', unsettled: true };
  if (type === 'text' || dialect.hasDynamicTypes)
    return { storage: type === 'date' ? 'date' : 'text', unsettled: true };
  if (type === 'date') return { storage: 'date' };
  // Where zones have no names (MySQL), TIMESTAMP is the zoned type and DATETIME the plain one.
  const zoned = dialect.time.zones.kind === 'named' ? /with time zone|timestamptz/ : /^timestamp/;
  return { storage: zoned.test(nativeType) ? 'zoned' : 'datetime' };
}
