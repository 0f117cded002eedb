import type { ConfigMistake } from '../../base/config-file/diagnostic.js';
import { Problem, problemMessage } from '../../base/problem.js';
import type { ProblemDetail } from '../../base/problems/definition.js';
import type { Dialect } from '../../sql/dialect.js';
import type { ColumnRef, Schema, Table } from '../../sql/schema.js';
import { type ModelExpression, referencedColumns } from '../expression.js';
import { findJoinPath, toOneSteps } from '../join-path.js';
import { parseRowExpression } from '../metrics/aggregate.js';
import type { SemanticModel } from '../model.js';
import { distinctColumns, resolveColumnRef } from '../schema-lookup.js';

/** The state shared while loading one model file. */
export interface ModelLoadContext {
  readonly schema: Schema;
  readonly dialect: Dialect;
  readonly mistakes: ConfigMistake[];
}

/**
 * Runs one check. A failure is recorded at `path` and loading continues, so that all mistakes are reported together.
 */
export function collectMistakes<T>(
  loadContext: ModelLoadContext,
  path: readonly PropertyKey[],
  check: () => T,
): T | undefined {
  try {
    return check();
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    const { code, parameters } = error.detail;
    const causes = code === 'several_mistakes' ? (parameters.causes as ProblemDetail[]) : [error.detail];
    loadContext.mistakes.push(...causes.map((cause) => ({ path, ...problemMessage(cause) })));
    return undefined;
  }
}

/** A column written outside SQL, where a name needs no quotes even if it holds a dot. */
export function parseColumnRef(schema: Schema, defaultTable: Table, written: string): ColumnRef {
  const isOwn = defaultTable.columns.some(({ name }) => name.toLowerCase() === written.toLowerCase());
  return resolveColumnRef(schema, defaultTable, isOwn ? [written] : written.split('.').map((part) => part.trim()));
}

/** The same, for a column of which each row of `table` must have at most one value. */
export function parseToOneColumn(
  written: string,
  table: Table,
  model: SemanticModel,
  { schema }: ModelLoadContext,
): ColumnRef {
  const ref = parseColumnRef(schema, table, written);
  requireToOnePath(model, table.name, ref);
  return ref;
}

function requireToOnePath(model: SemanticModel, table: string, ref: ColumnRef): void {
  const route = findJoinPath(model, table, ref.table);
  if (toOneSteps(route)) return;
  throw route.kind === 'ambiguous'
    ? new Problem('join_path_ambiguous', { from: table, to: ref.table, keys: route.keys.join(', ') })
    : new Problem('join_path_missing', { from: table, to: `${ref.table}.${ref.column}` });
}

/** The columns that an expression over `table` reads, each of which must have one value for a row. */
export function validateReferencedColumns(
  expression: ModelExpression,
  table: Table,
  model: SemanticModel,
): ColumnRef[] {
  const reads = distinctColumns(referencedColumns(expression));
  for (const ref of reads) requireToOnePath(model, table.name, ref);
  return reads;
}

/** The columns that a filter or a dimension's SQL reads. None if it is left out. */
export function validateRowExpression(
  sql: string | undefined,
  table: Table,
  model: SemanticModel,
  loadContext: ModelLoadContext,
): ColumnRef[] {
  return sql ? validateReferencedColumns(parseRowExpression(sql, table.name, loadContext), table, model) : [];
}
