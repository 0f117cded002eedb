import type { Sensitivity } from '../../semantic/infer/guess-sensitivity.js';
import type { SemanticModel } from '../../semantic/model.js';
import type { Dialect } from '../../sql/dialect.js';
import type { ColumnRef, Schema, Table } from '../../sql/schema.js';
import { getAgentAccessRules } from '../agent-rules.js';
import { isDeclaredSensitive } from '../sensitivity/column-sensitivity.js';
import { defaultGrants, type Grant } from './grant.js';

interface AccessReport {
  readonly grants: readonly GrantReport[];
  /** Columns that count as sensitive because of their names alone. */
  readonly guessed: readonly (ColumnRef & { readonly sensitivity: Sensitivity })[];
}

interface GrantReport {
  readonly who: readonly string[];
  /** Tables and views of which it gives every row. */
  readonly unrestricted: readonly string[];
  /** Tables whose rows it limits, and the tables whose rules do that. */
  readonly limited: readonly { readonly table: string; readonly by: readonly string[] }[];
  /** Tables that the grant's `tables: "*"` does not include. */
  readonly leftOut: readonly string[];
  /** Sensitive columns that it shows unmasked. */
  readonly revealed: readonly ColumnRef[];
}

/** Describes the effect of each grant, for an admin to review. */
export function describeGrants(
  grants: readonly Grant[] | undefined,
  schema: Schema,
  model: SemanticModel,
  dialect: Dialect,
): AccessReport {
  const rulebook = getAgentAccessRules(schema, model, dialect);
  const sensitive = schema.tables.flatMap((table) =>
    table.columns.flatMap((column, at) => {
      const sensitivity = rulebook.sensitivities(table)[at];
      return sensitivity ? { table, column, sensitivity, ref: { table: table.name, column: column.name } } : [];
    }),
  );
  return {
    grants: (grants ?? defaultGrants).map((grant) => {
      const { tables, limitedBy, hides, reveals } = rulebook.resolveGrant(grant);
      const grantedTables = schema.tables.filter((table) => tables.has(table));
      return {
        who: [grant.who].flat(),
        unrestricted: tableNames(grantedTables.filter((table) => !limitedBy.has(table))),
        limited: grantedTables.flatMap((table) => {
          const by = limitedBy.get(table);
          return by ? { table: table.name, by: tableNames(by) } : [];
        }),
        leftOut: [grant.tables].flat().includes('*')
          ? tableNames(schema.tables.filter((table) => !tables.has(table)))
          : [],
        revealed: sensitive
          .filter(({ table, column }) => tables.has(table) && reveals(column) && !hides(table, column))
          .map(({ ref }) => ref),
      };
    }),
    guessed: sensitive
      .filter(({ table, column }) => isDeclaredSensitive(table, column, model) === undefined)
      .map(({ ref, sensitivity }) => ({ ...ref, sensitivity })),
  };
}

function tableNames(tables: readonly Table[]): string[] {
  return tables.map((table) => table.name);
}
