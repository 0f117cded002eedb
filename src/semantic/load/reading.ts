import type { Mistake } from '../../config/diagnostic.js';
import type { Dialect } from '../../datasources/dialect.js';
import type { ColumnRef, Schema, Table } from '../../datasources/schema.js';
import { Problem } from '../../problem.js';
import { decline, refNamed } from '../lookup.js';
import type { SemanticModel } from '../model.js';
import { routeBetween, toOneSteps } from '../route.js';

/** The reading of one model file. */
export interface Reading {
  readonly schema: Schema;
  readonly dialect: Dialect;
  readonly mistakes: Mistake[];
}

/** Runs one check. Its failure is noted at `path` and the reading goes on, so that all mistakes are told at once. */
export function attempt<T>(reading: Reading, path: readonly PropertyKey[], check: () => T): T | undefined {
  try {
    return check();
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    reading.mistakes.push(...error.message.split('\n').map((message) => ({ path, message })));
    return undefined;
  }
}

/** A column written outside SQL, where a name needs no quotes even if it holds a dot. */
export function refWritten(schema: Schema, home: Table, written: string): ColumnRef {
  const isOwn = home.columns.some(({ name }) => name.toLowerCase() === written.toLowerCase());
  return refNamed(schema, home, isOwn ? [written] : written.split('.').map((part) => part.trim()));
}

/** Each row of `table` must have at most one value of the column. */
export function checkReach(model: SemanticModel, table: string, ref: ColumnRef): void {
  const route = routeBetween(model, table, ref.table);
  if (toOneSteps(route)) return;
  decline(
    route.kind === 'ambiguous'
      ? `${table} reaches ${ref.table} in more than one way (${route.keys.join(', ')}).`
      : `No many-to-one join leads from ${table} to ${ref.table}.${ref.column}. If a foreign key is missing, add it under joins.`,
  );
}
