import type { Reader } from '../access/access.js';
import { Problem } from '../problem.js';
import { columnAt, tableNamed } from './lookup.js';
import type { SemanticModel, TimeColumn } from './model.js';
import { writeName, writeTable } from './sql/names.js';

const SAMPLE_SIZE = 200;

/** No value fits two of these: the epochs run from 1973 to 2286, and seconds never have eight digits in that time. */
const shapes: readonly (readonly [TimeColumn['storage'], RegExp])[] = [
  ['yyyymmdd', /^[129]\d{3}(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])$/],
  ['epoch', /^\d{9,10}(\.\d+)?$/],
  ['epoch_ms', /^\d{12,13}(\.\d+)?$/],
  ['date', /^\d{4}-\d\d-\d\d$/],
  ['text', /^\d{4}-\d\d-\d\d([ T]\d\d:\d\d(:\d\d(\.\d+)?)?)?$/],
  ['zoned_text', /^\d{4}-\d\d-\d\d[ T]\d\d:\d\d:\d\d(\.\d+)?(Z| ?[+-]\d\d:\d\d)$/],
];

/** 2026030108 and 202603010800 have the length of epochs, from 2030 on. */
const clockDigits = /^(19|20)\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])([01]\d|2[0-3])([0-5]\d)?$/;

/**
 * Looks at some values of each time column whose type does not say how it stores time. Values of no one shape make it
 * `unknown`, so that periods on it are declined. `reader` should see every row; no value is kept.
 */
export async function settleTimes(model: SemanticModel, reader: Reader): Promise<SemanticModel> {
  const settling = new Map<string, Promise<TimeColumn>>();
  const settle = async <T extends { readonly time?: TimeColumn }>(owner: T): Promise<T> => {
    const { time } = owner;
    if (!time?.unsettled) return owner;
    const key = JSON.stringify([time.table, time.column]);
    if (!settling.has(key)) settling.set(key, settled(time, reader));
    return { ...owner, time: await settling.get(key) };
  };
  const [tables, metrics] = await Promise.all([
    Promise.all(model.tables.map(settle)),
    Promise.all(model.metrics.map((metric) => (metric.kind === 'table' ? settle(metric) : metric))),
  ]);
  return { ...model, tables, metrics };
}

async function settled(time: TimeColumn, reader: Reader): Promise<TimeColumn> {
  const values = await sample(time, reader);
  if (values.length === 0) return time;
  const [shape = 'unknown'] = shapes.find(([, pattern]) => values.every((value) => pattern.test(value))) ?? [];
  const isMisleading =
    shape.startsWith('epoch') &&
    (/char|text|clob/.test(columnAt(reader.schema, time).nativeType) ||
      values.every((value) => clockDigits.test(value)));
  return { table: time.table, column: time.column, storage: isMisleading ? 'unknown' : shape };
}

async function sample(time: TimeColumn, reader: Reader): Promise<string[]> {
  const { schema, dialect } = reader;
  try {
    const name = writeName(time.column, dialect);
    // A driver may tidy what it takes for a time, and the stored spelling is what matters here.
    const stored = dialect.looseTypes ? `'' || ${name}` : name;
    const set =
      columnAt(schema, time).type === 'number' && !dialect.looseTypes
        ? `${name} > 0`
        : `${stored} NOT IN ('', '0', '-1')`;
    const table = writeTable(tableNamed(schema, time.table), reader);
    const { rows } = await reader.read(`SELECT ${stored} FROM ${table} WHERE ${set} LIMIT ${SAMPLE_SIZE}`);
    return rows.map(([value]) => value ?? '');
  } catch (error) {
    // One column that cannot be read must not take the rest of the model with it.
    if (error instanceof Problem) return [];
    throw error;
  }
}
