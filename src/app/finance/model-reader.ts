import type { DataReader } from '../../access/access.js';
import { unrestrictedAccess } from '../../access/people/roster.js';
import { createDataReader } from '../../agent/agent.js';
import type { Datasource } from '../../datasources/datasource.js';
import { type CompileContext, compileMetricQuery, finishMetricResult } from '../../semantic/compiler/compile.js';
import { loadSemanticModel } from '../../semantic/load/load-model.js';
import type { CheckEntry } from '../../semantic/load/model-file.js';
import { detectTimeStorage } from '../../semantic/load/time/detect-time-storage.js';
import type { SemanticModel } from '../../semantic/model.js';
import { type ExactDecimal, parseDecimal } from '../../text/exact-decimal.js';
import { addDays } from '../../text/periods/days.js';
import type { Calendar, PeriodOccurrence } from '../../text/periods/period.js';

/** A model that need not be saved yet, with all of its rows. What it reads is shown to admins only. */
export interface ModelReader extends CompileContext, Pick<DataReader, 'read'> {
  /** The same data under another model's table filters. */
  withModel(model: SemanticModel): ModelReader;
}

/** `to` is the last day. */
export type DayRange = Pick<CheckEntry, 'from' | 'to'>;

export async function openModelReader(
  file: string | undefined,
  datasource: Datasource,
  calendar: Calendar,
): Promise<ModelReader> {
  const schema = await datasource.schema();
  const { dialect, timezone: dataTimezone } = datasource;
  const withModel = (model: SemanticModel): ModelReader => {
    const { read } = createDataReader(unrestrictedAccess(schema, model, dialect), datasource);
    return { schema, dialect, model, calendar, dataTimezone, read, withModel };
  };
  const declared = withModel(loadSemanticModel(file, schema, dialect));
  return withModel(await detectTimeStorage(declared.model, declared));
}

export function toHalfOpen({ from, to }: DayRange): PeriodOccurrence {
  return { start: from, end: addDays(to, 1) };
}

/** The number that a question for this metric and these days gets. */
export async function readMetricValue(
  reader: ModelReader,
  metric: string,
  days: DayRange,
): Promise<ExactDecimal | undefined> {
  const compiled = compileMetricQuery({ metrics: [metric], period: toHalfOpen(days) }, reader);
  const { rows } = finishMetricResult(compiled, await reader.read(compiled.fetchSql, { fresh: true }));
  return parseDecimal(rows[0]?.[0]) ?? undefined;
}
