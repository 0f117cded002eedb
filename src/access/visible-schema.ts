import type { Schema, Table } from '../datasources/schema.js';
import { findTable } from '../guard/names.js';
import type { Policy, TablePolicy } from '../guard/policy.js';

/** The schema without the tables and columns that the person may not see, and without the keys that name them. */
export function visibleSchema(policy: Policy): Schema {
  const tables = policy.schema.tables.flatMap((table) => {
    const granted = policy.forTable(table);
    return granted ? visibleTable(granted, policy) : [];
  });
  return { ...policy.schema, tables };
}

function visibleTable(granted: TablePolicy, { schema, forTable }: Policy): Table {
  const { table } = granted;
  return {
    ...table,
    columns: granted.columns
      .filter(({ present }) => present !== false)
      .map(({ column, clear }) => (clear === true ? column : { ...column, masked: true })),
    primaryKey: shows(granted, table.primaryKey) ? table.primaryKey : [],
    uniqueKeys: table.uniqueKeys.filter((key) => shows(granted, key)),
    foreignKeys: table.foreignKeys.filter((key) => {
      const parent = findTable(schema, key.table);
      return shows(granted, key.columns) && shows(parent && forTable(parent), key.references);
    }),
  };
}

function shows(granted: TablePolicy | undefined, names: readonly string[]): boolean {
  return !!granted && !granted.columns.some(({ column, present }) => present === false && names.includes(column.name));
}
