import type { AccessPolicy, TablePolicy } from '../../guard/policy.js';
import { findTable } from '../../sql/names.js';
import type { Schema, Table } from '../../sql/schema.js';

/** The schema without the tables and columns that the person may not see, and without the keys that name them. */
export function visibleSchema(policy: AccessPolicy): Schema {
  const tables = policy.schema.tables.flatMap((table) => {
    const granted = policy.forTable(table);
    return granted ? visibleTable(granted, policy) : [];
  });
  return { ...policy.schema, tables };
}

function visibleTable(granted: TablePolicy, { schema, forTable }: AccessPolicy): Table {
  // Definitions can name hidden columns.
  const { definition: _definition, generated: _generated, ...table } = granted.table;
  return {
    ...table,
    columns: granted.columns
      .filter(({ present }) => present !== false)
      .map(({ column, unmasked, sensitive }) => {
        if (unmasked !== true) return { ...column, masked: true };
        return sensitive ? { ...column, revealed: true } : column;
      }),
    primaryKey: areColumnsVisible(granted, table.primaryKey) ? table.primaryKey : [],
    uniqueKeys: table.uniqueKeys.filter((key) => areColumnsVisible(granted, key)),
    foreignKeys: table.foreignKeys.filter((key) => {
      const parent = findTable(schema, key.table);
      return areColumnsVisible(granted, key.columns) && areColumnsVisible(parent && forTable(parent), key.references);
    }),
  };
}

function areColumnsVisible(granted: TablePolicy | undefined, names: readonly string[]): boolean {
  return !!granted && !granted.columns.some(({ column, present }) => present === false && names.includes(column.name));
}
