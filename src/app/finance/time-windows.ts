import type { CompileContext } from '../../semantic/compiler/compile.js';
import { sameZone } from '../../semantic/compiler/sql/zone-shift.js';
import { detectTimeStorage } from '../../semantic/load/time/detect-time-storage.js';
import { readTimeColumn } from '../../semantic/load/time/time-column.js';
import type { TimeColumn } from '../../semantic/model.js';
import { requireTable } from '../../semantic/schema-lookup.js';
import type { ColumnRef, Table } from '../../sql/schema.js';
import type { DefinitionChange } from './definition.js';
import type { ModelReader } from './model-reader.js';

/** One way to tell which period a row belongs to. */
export interface TimeWindow {
  readonly time: TimeColumn;
  /** As a metric's `time`. */
  readonly name: string;
  readonly context: CompileContext;
  readonly cost: number;
  readonly change?: DefinitionChange;
}

const maxTimeColumns = 6;
/** Where reports are cut when it is not the configured zone. */
const usualZones = ['UTC', 'Asia/Shanghai'];

/** `own` is the date that is in use, which costs nothing. A partitioned table can be read by that one alone. */
export async function findTimeWindows(
  table: Table,
  own: TimeColumn | undefined,
  candidates: readonly ColumnRef[],
  reader: ModelReader,
): Promise<TimeWindow[]> {
  const others = candidates.filter((ref) => ref.table !== own?.table || ref.column !== own.column);
  const times = [own ?? [], await detectTimes(others.slice(0, maxTimeColumns - 1), reader)]
    .flat()
    .filter(({ storage }) => storage !== 'unknown');
  const windows = times.map((time, index): TimeWindow => {
    const name = time.table === table.name ? time.column : `${time.table}.${time.column}`;
    const change = index > 0 ? ({ kind: 'time', text: name } as const) : undefined;
    return { time, name, context: reader, cost: Math.min(index, time.table === table.name ? 1 : 2), change };
  });
  return table.partitioning ? windows.slice(0, 1) : [...windows, ...windows.slice(0, 1).flatMap(inOtherZones)];
}

async function detectTimes(refs: readonly ColumnRef[], reader: ModelReader): Promise<TimeColumn[]> {
  const { model, schema, dialect } = reader;
  const known = model.tables.flatMap(({ time, otherTimes = [] }) => [time ?? [], otherTimes].flat());
  const times = refs.map(async (ref) => {
    const found = known.find(({ table, column }) => table === ref.table && column === ref.column);
    if (found) return found;
    const place = { path: [], entry: { time: ref.column }, table: requireTable(schema, ref.table) };
    const time = readTimeColumn(place, model, { schema, dialect, mistakes: [] });
    const tables = [{ name: ref.table, names: [], key: [], columns: [], otherTimes: time && [time] }];
    const detected = await detectTimeStorage({ ...model, tables, metrics: [], dimensions: [], sequences: [] }, reader);
    return detected.tables[0]?.otherTimes ?? [];
  });
  return (await Promise.all(times)).flat();
}

function inOtherZones(window: TimeWindow): TimeWindow[] {
  const { context, time } = window;
  const variant = (kind: DefinitionChange['kind'], text: string, zones: Partial<CompileContext>): TimeWindow => ({
    ...window,
    context: { ...context, ...zones },
    cost: 2,
    change: { kind, text },
  });
  if (time.storage === 'datetime' || time.storage === 'text')
    return [...new Set(['UTC', context.calendar.timezone])]
      .filter((zone) => !sameZone(zone, context.dataTimezone))
      .map((dataTimezone) => variant('data_timezone', dataTimezone, { dataTimezone }));
  return (/^(epoch|zoned)/.test(time.storage) ? usualZones : [])
    .filter((zone) => !sameZone(zone, context.calendar.timezone))
    .map((timezone) => variant('timezone', timezone, { calendar: { ...context.calendar, timezone } }));
}
