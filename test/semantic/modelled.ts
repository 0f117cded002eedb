import { inlineYaml } from '../../src/base/config-file/yaml-file.js';
import { compileMetricQuery, finishMetricResult } from '../../src/semantic/compiler/compile.js';
import { loadSemanticModel } from '../../src/semantic/load/load-model.js';
import { detectTimeStorage } from '../../src/semantic/load/time/detect-time-storage.js';
import { type MetricQuery, metricQuerySchema } from '../../src/semantic/queries/metric-query.js';
import type { Dialect } from '../../src/sql/dialect.js';
import type { Schema } from '../../src/sql/schema.js';
import type { Calendar } from '../../src/text/periods/period.js';
import { createTestReader, type TestReaderOptions } from '../support/data-reader.js';
import type { TestDatabase } from '../support/databases.js';

export const calendar: Calendar = { today: '2025-03-12', timezone: 'UTC', weekStart: 1, fiscalYearStart: 1 };

export function modelFrom(yaml: string, schema: Schema, dialect: Dialect) {
  return loadSemanticModel(inlineYaml('model', yaml), schema, dialect);
}

export type Modelled = Awaited<ReturnType<typeof modelled>>;

/** Asks metric queries of a database as the product does: settled, seen as one person, and through the guard. */
export async function modelled(database: TestDatabase, yaml: string, options: TestReaderOptions = {}) {
  const loaded = modelFrom(yaml, await database.driver.introspect(), database.driver.dialect);
  const model = await detectTimeStorage(loaded, await createTestReader(database, { model: loaded }));
  const reader = await createTestReader(database, { ...options, model });
  const context = ({
    dataTimezone = 'UTC',
    firstDay,
    ...rest
  }: Partial<Calendar> & { dataTimezone?: string; firstDay?: string } = {}) => ({
    model: reader.model,
    schema: reader.schema,
    dialect: reader.dialect,
    calendar: { ...calendar, ...rest },
    dataTimezone,
    dataStart: () => firstDay,
  });
  const ask = async (query: MetricQuery, clock?: Parameters<typeof context>[0]) => {
    const compiled = compileMetricQuery(metricQuerySchema.parse(query), context(clock));
    return finishMetricResult(compiled, await reader.read(compiled.fetchSql, { maxRows: 20_000 }));
  };
  /** With measures as numbers, since engines differ in trailing zeros. */
  const rows = async (...question: Parameters<typeof ask>) => {
    const result = await ask(...question);
    return result.rows.map((row) =>
      row.map((cell, index) => (cell !== null && result.columns[index]?.type === 'number' ? Number(cell) : cell)),
    );
  };
  return { reader, context, ask, rows };
}

export function insert(table: string, rows: readonly object[]) {
  const cell = (value: unknown) => (typeof value === 'string' ? `'${value}'` : String(value));
  return `INSERT INTO ${table} VALUES ${rows.map((row) => `(${Object.values(row).map(cell).join(', ')})`).join(', ')};`;
}
