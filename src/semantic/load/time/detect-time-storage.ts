import { metricParts, replaceParts } from '../../metrics/metric-parts.js';
import type { MetricPart, SemanticModel, TableModel, TimeColumn } from '../../model.js';
import { columnByRef } from '../../schema-lookup.js';
import { detectSummedText } from '../detect-summed-text.js';
import { detectCovers } from './detect-covers.js';
import { detectTimeArithmetic } from './detect-time-arithmetic.js';
import { contradictsStorage, isPlaceholderTime, storageOfValues } from './stored-time-format.js';
import { readTimeValues, type TimeValueReader } from './time-values.js';

const sampleSize = 200;
/** Without an index the extremes take a scan, which must not hold up the start. */
const extremesTimeoutMs = 2000;

/**
 * Looks at each time column for what its type does not show: its storage format, and the span that a row stands for.
 * Mixed formats make it `unknown`, so periods on it are rejected. `reader` should see every row. No value is kept.
 */
export async function detectTimeStorage(model: SemanticModel, reader: TimeValueReader): Promise<SemanticModel> {
  const parts = metricParts(model.metrics);
  const isSnapshot = ({ table, column }: TimeColumn): boolean =>
    parts.some(({ time, isLevel }) => isLevel && time?.table === table && time.column === column);
  const detect = async (time: TimeColumn): Promise<TimeColumn> =>
    detectCovers(time.unsettled || time.declared ? await detectStorage(time, reader) : time, isSnapshot(time), reader);
  const detections = new Map<string, Promise<TimeColumn>>();
  const withDetectedStorage = async <T extends { readonly time?: TimeColumn }>(owner: T): Promise<T> => {
    const { time } = owner;
    if (!time) return owner;
    const key = JSON.stringify([time.table, time.column, time.storage, time.covers]);
    if (!detections.has(key)) detections.set(key, detect(time));
    return { ...owner, time: await detections.get(key) };
  };
  const withDetectedTimes = async (table: TableModel): Promise<TableModel> => {
    const others = table.otherTimes?.map((time) =>
      time.unsettled || time.declared ? detectStorage(time, reader) : time,
    );
    const [owner, otherTimes] = await Promise.all([withDetectedStorage(table), others && Promise.all(others)]);
    return { ...owner, ...(otherTimes && { otherTimes }) };
  };
  const withDetectedRule = async (part: MetricPart): Promise<MetricPart> => {
    const detected = await withDetectedStorage(part);
    const { time, timeRule } = detected;
    if (!time || timeRule.kind !== 'open' || !timeRule.until) return detected;
    const until = timeRule.until.unsettled ? await detectStorage(timeRule.until, reader) : timeRule.until;
    // While no row has ended, only the start shows the format.
    const storage = until.unsettled && until.storage === 'unknown' ? time.storage : until.storage;
    return { ...detected, timeRule: { ...timeRule, until: { ...until, storage } } };
  };
  const [tables, detected, dimensions] = await Promise.all([
    Promise.all(model.tables.map(withDetectedTimes)),
    Promise.all(parts.map(withDetectedRule)),
    Promise.all(
      model.dimensions.map(async (each) =>
        each.relative ? { ...each, relative: await withDetectedStorage(each.relative) } : each,
      ),
    ),
  ]);
  const sequences = await Promise.all(
    (model.sequences ?? []).map(async ({ steps: [first, ...others], ...sequence }) => ({
      ...sequence,
      steps: await Promise.all([withDetectedStorage(first), ...others.map(withDetectedStorage)]),
    })),
  );
  const timed = await detectTimeArithmetic(
    { ...model, sequences, tables, dimensions, metrics: replaceParts(model.metrics, detected) },
    reader,
  );
  return detectSummedText(timed, reader);
}

/** The values win over the file, because a wrong `storage` would give wrong numbers with no error. */
async function detectStorage(time: TimeColumn, reader: TimeValueReader): Promise<TimeColumn> {
  const values = await sampleTimeValues(time, reader);
  if (values.length === 0 || (time.declared && !contradictsStorage(values, time.storage))) return time;
  const found = storageOfValues(values);
  const isMisleading =
    found.startsWith('epoch') && /char|text|clob|string/.test(columnByRef(reader.schema, time).nativeType);
  return {
    table: time.table,
    column: time.column,
    covers: time.covers,
    storage: isMisleading ? 'unknown' : found,
    ...(time.declared && { contradicted: true }),
  };
}

/** The first rows, and the lowest and highest value, which show a format that changed later on. */
async function sampleTimeValues(time: TimeColumn, reader: TimeValueReader): Promise<string[]> {
  const [sample = [], extremes = []] = await Promise.all([
    readTimeValues(
      time,
      reader,
      ({ name, rows, asStored }) => `SELECT ${asStored(name)} ${rows} ${reader.dialect.limitClause(sampleSize)}`,
    ),
    readTimeValues(
      time,
      reader,
      ({ name, scannedRows, asStored }) =>
        `SELECT ${['MIN', 'MAX'].map((pick) => asStored(`(SELECT ${pick}(${name}) ${scannedRows})`)).join(', ')}`,
      extremesTimeoutMs,
    ),
  ]);
  return [
    ...sample,
    ...extremes.filter((value) => !isPlaceholderTime(value) && storageOfValues([value]) !== 'unknown'),
  ];
}
