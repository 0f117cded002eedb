import { Problem } from '../../base/problem.js';
import type { Dialect } from '../../sql/dialect.js';
import type { Result } from '../../sql/result.js';
import type { Schema } from '../../sql/schema.js';
import { writeIdentifier, writeTableName } from '../compiler/sql/identifiers.js';
import type { SemanticModel, TimeColumn } from '../model.js';
import { columnByRef, requireTable } from '../schema-lookup.js';

interface TimeSampleReader {
  readonly dialect: Dialect;
  readonly schema: Schema;
  read(sql: string): Promise<Result>;
}

const sampleSize = 200;

/** The numeric formats cannot be confused: the epochs cover 1973 to 2286, when seconds never have eight digits. */
const storagePatterns: readonly (readonly [TimeColumn['storage'], RegExp])[] = [
  ['yyyymmdd', /^[129]\d{3}(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])$/],
  ['yyyymm', /^(19|2\d|99)\d\d(0[1-9]|1[0-2])$/],
  ['month', /^\d{4}-(0[1-9]|1[0-2])$/],
  ['epoch', /^\d{9,10}(\.\d+)?$/],
  ['epoch_ms', /^\d{12,13}(\.\d+)?$/],
  ['date', /^\d{4}-\d\d-\d\d$/],
  ['text', /^\d{4}-\d\d-\d\d([ T]\d\d:\d\d(:\d\d(\.\d+)?)?)?$/],
  ['zoned_text', /^\d{4}-\d\d-\d\d[ T]\d\d:\d\d:\d\d(\.\d+)?(Z| ?[+-]\d\d:\d\d)$/],
];

/** 2026030108 and 202603010800 have the length of epochs, from 2030 on. */
const compactDateTimePattern = /^(19|20)\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])([01]\d|2[0-3])([0-5]\d)?$/;

/**
 * Samples each time column whose type does not show its storage format. Mixed formats make it `unknown`, so periods on
 * it are rejected. `reader` should see every row. No value is kept.
 */
export async function detectTimeStorage(model: SemanticModel, reader: TimeSampleReader): Promise<SemanticModel> {
  const detections = new Map<string, Promise<TimeColumn>>();
  const withDetectedStorage = async <T extends { readonly time?: TimeColumn }>(owner: T): Promise<T> => {
    const { time } = owner;
    if (!time?.unsettled) return owner;
    const key = JSON.stringify([time.table, time.column]);
    if (!detections.has(key)) detections.set(key, detectColumnStorage(time, reader));
    return { ...owner, time: await detections.get(key) };
  };
  const [tables, metrics] = await Promise.all([
    Promise.all(model.tables.map(withDetectedStorage)),
    Promise.all(model.metrics.map((metric) => (metric.kind === 'table' ? withDetectedStorage(metric) : metric))),
  ]);
  return { ...model, tables, metrics };
}

async function detectColumnStorage(time: TimeColumn, reader: TimeSampleReader): Promise<TimeColumn> {
  const values = await sampleTimeValues(time, reader);
  if (values.length === 0) return time;
  const [shape = 'unknown'] = storagePatterns.find(([, pattern]) => values.every((value) => pattern.test(value))) ?? [];
  const isMisleading =
    shape.startsWith('epoch') &&
    (/char|text|clob/.test(columnByRef(reader.schema, time).nativeType) ||
      values.every((value) => compactDateTimePattern.test(value)));
  return { table: time.table, column: time.column, storage: isMisleading ? 'unknown' : shape };
}

async function sampleTimeValues(time: TimeColumn, reader: TimeSampleReader): Promise<string[]> {
  const { schema, dialect } = reader;
  try {
    const name = writeIdentifier(time.column, dialect);
    // Read it as text, because a driver may reformat time values and the stored format is needed here.
    const stored = dialect.hasDynamicTypes ? `'' || ${name}` : name;
    const isSetSql =
      columnByRef(schema, time).type === 'number' && !dialect.hasDynamicTypes
        ? `${name} > 0`
        : `${stored} NOT IN ('', '0', '-1')`;
    const table = writeTableName(requireTable(schema, time.table), reader);
    const { rows } = await reader.read(
      `SELECT ${stored} FROM ${table} WHERE ${isSetSql} ${dialect.limitClause(sampleSize)}`,
    );
    return rows.map(([value]) => value ?? '');
  } catch (error) {
    // One unreadable column must not make the whole model fail.
    if (error instanceof Problem) return [];
    throw error;
  }
}
