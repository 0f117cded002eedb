import { problemMessage } from '../../../base/problem.js';
import type { ColumnRef, Table } from '../../../sql/schema.js';
import type { MetricPart, SemanticModel, TimeColumn } from '../../model.js';
import { findTableModel } from '../../model-lookup.js';
import { holdsDates } from '../../time-storage.js';
import type { ModelLoadContext } from '../load-context.js';
import type { MetricEntry } from '../model-file.js';
import { readTimeColumn } from './time-column.js';

/** A metric's entry, where it is in the file, and its table. */
export interface MetricPlace {
  readonly path: readonly string[];
  readonly entry: MetricEntry;
  readonly table: Table;
}

/** `reads` are the columns that the rule needs beside `time`. */
type MetricTiming = Pick<MetricPart, 'time' | 'timeRule' | 'reads'>;

/** A metric's time column, and which rows count for a period. `key` is the table's key. */
export function readTiming(
  place: MetricPlace,
  key: readonly string[],
  model: SemanticModel,
  loadContext: ModelLoadContext,
): MetricTiming {
  const { path, entry, table } = place;
  if (entry.includesEnd && entry.between?.length !== 2)
    loadContext.mistakes.push({ path: [...path, 'includesEnd'], ...problemMessage('includes_end_needs_between') });
  if (entry.between) return readBetween(place, entry.between, model, loadContext);
  const time = readTimeColumn(place, model, loadContext) ?? findTableModel(model, table.name)?.time;
  if (entry.overTime && !time && !entry.time)
    loadContext.mistakes.push({ path: [...path, 'overTime'], ...problemMessage('over_time_needs_time') });
  if (entry.overTime !== 'last') return { time, timeRule: { kind: entry.overTime ?? 'within' }, reads: [] };
  const snapshotOf = time && snapshotEntityKey(table, key, time);
  const reads = (snapshotOf ?? []).map((column) => ({ table: table.name, column }));
  return { time, timeRule: { kind: 'last', snapshotOf }, reads };
}

function readBetween(
  { path, entry, table }: MetricPlace,
  columns: readonly string[],
  model: SemanticModel,
  loadContext: ModelLoadContext,
): MetricTiming {
  for (const key of (['time', 'overTime', 'covers'] as const).filter((each) => entry[each]))
    loadContext.mistakes.push({ path: [...path, key], ...problemMessage('between_key_not_allowed', { key }) });
  const [time, until] = columns.map((column) =>
    readTimeColumn(
      { path, entry: { time: column, storage: entry.storage }, table, key: 'between' },
      model,
      loadContext,
    ),
  );
  const reads: ColumnRef[] = until ? [{ table: until.table, column: until.column }] : [];
  return { time, timeRule: { kind: 'open', until, includesEnd: entry.includesEnd }, reads };
}

/** The other columns of a unique key that includes the time column. Only when that column has a time of day. */
function snapshotEntityKey(table: Table, key: readonly string[], time: TimeColumn): string[] | undefined {
  if (time.table !== table.name || holdsDates(time)) return undefined;
  return [key, ...table.uniqueKeys]
    .find((each) => each.includes(time.column))
    ?.filter((column) => column !== time.column);
}
