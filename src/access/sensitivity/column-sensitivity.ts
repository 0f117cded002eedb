import { memoize } from '../../base/memoize.js';
import { guessSensitivity, type Sensitivity } from '../../semantic/infer/guess-sensitivity.js';
import type { SemanticModel } from '../../semantic/model.js';
import type { Column, Table } from '../../sql/schema.js';

/** Personal columns are masked and secret ones hidden, unless a grant reveals them. */
export function columnSensitivity(table: Table, column: Column, model: SemanticModel): Sensitivity | undefined {
  const declared = isDeclaredSensitive(table, column, model);
  if (declared === false) return undefined;
  return guessSensitivity(column) ?? (declared ? 'personal' : undefined);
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
