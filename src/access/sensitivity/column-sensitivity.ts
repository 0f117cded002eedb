import { memoize } from '../../base/memoize.js';
import type { SemanticModel } from '../../semantic/model.js';
import { type ColumnVerdict, classifyColumn, classifyValues } from '../../semantic/sensitivity/classify-column.js';
import type { ValueVerdict } from '../../semantic/sensitivity/judge-values.js';
import { sensitivityOfName } from '../../semantic/sensitivity/name-words.js';
import type { Column, Table } from '../../sql/schema.js';

/** Judges a column by itself, whatever it may be computed from. */
export function columnSensitivity(table: Table, column: Column, model: SemanticModel): ColumnVerdict | undefined {
  const declared = isDeclaredSensitive(table, column, model);
  if (declared === false) return undefined;
  const values = model.valueVerdict?.(column);
  const verdict = model.uploaded ? judgeUploaded(column, values) : classifyColumn(table, column, values);
  return declared ? { sensitivity: verdict?.sensitivity ?? 'personal', basis: 'declared' } : verdict;
}

/** Nobody can unmask an upload's column, so what is personal only in some tables, such as an address, stays open. */
function judgeUploaded(column: Column, values: ValueVerdict | undefined): ColumnVerdict | undefined {
  const sensitivity = sensitivityOfName(column);
  if (sensitivity) return { sensitivity, basis: 'name' };
  return values === 'street addresses' ? undefined : classifyValues(column, values);
}

/**
 * The `sensitive` flag in the semantic model, if set. A view's column is sensitive if any sensitive column has the same
 * name.
 */
export function isDeclaredSensitive(table: Table, column: Column, model: SemanticModel): boolean | undefined {
  const { byTable, names } = declarations(model);
  const own = byTable.get(table.name)?.get(column.name);
  return own ?? (table.kind === 'view' && names.has(column.name.toLowerCase()) ? true : undefined);
}

const declarations = memoize((model: SemanticModel) => ({
  byTable: new Map(model.tables.map((table) => [table.name, new Map(table.columns.map((c) => [c.name, c.sensitive]))])),
  names: new Set(
    model.tables.flatMap((table) => table.columns.flatMap((c) => (c.sensitive ? c.name.toLowerCase() : []))),
  ),
}));
