import type { Column, Table } from '../datasources/schema.js';
import { memoize } from '../memoize.js';
import type { SemanticModel } from '../semantic/model.js';
import { guessSensitivity, type Sensitivity } from './guess-sensitivity.js';

/** Personal columns are masked and secret ones hidden, unless a grant reveals them. */
export function sensitivityOf(table: Table, column: Column, model: SemanticModel): Sensitivity | undefined {
  const declared = declaredSensitive(table, column, model);
  if (declared === false) return undefined;
  return guessSensitivity(column) ?? (declared ? 'personal' : undefined);
}

/** What the model says. A view's column follows any sensitive column of the same name. */
export function declaredSensitive(table: Table, column: Column, model: SemanticModel): boolean | undefined {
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
