import type { Dialect } from '../datasources/dialect.js';
import type { ColumnRef, Schema, Table } from '../datasources/schema.js';
import type { SemanticModel } from '../semantic/model.js';
import { defaultGrants, type Grant } from './grant.js';
import type { Sensitivity } from './guess-sensitivity.js';
import { rulebookFor } from './rulebook.js';
import { declaredSensitive } from './sensitive.js';

interface GrantsReport {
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
  /** What its `"*"` does not cover. */
  readonly leftOut: readonly string[];
  /** Sensitive columns that it shows unmasked. */
  readonly revealed: readonly ColumnRef[];
}

/** What each grant amounts to, for an admin to look over. */
export function describeGrants(
  grants: readonly Grant[] | undefined,
  schema: Schema,
  model: SemanticModel,
  dialect: Dialect,
): GrantsReport {
  const rulebook = rulebookFor(schema, model, dialect);
  const sensitive = schema.tables.flatMap((table) =>
    table.columns.flatMap((column, at) => {
      const sensitivity = rulebook.sensitivities(table)[at];
      return sensitivity ? { table, column, sensitivity, ref: { table: table.name, column: column.name } } : [];
    }),
  );
  return {
    grants: (grants ?? defaultGrants).map((written) => {
      const { tables, limitedBy, hides, reveals } = rulebook.grant(written);
      const given = schema.tables.filter((table) => tables.has(table));
      return {
        who: [written.who].flat(),
        unrestricted: names(given.filter((table) => !limitedBy.has(table))),
        limited: given.flatMap((table) => {
          const by = limitedBy.get(table);
          return by ? { table: table.name, by: names(by) } : [];
        }),
        leftOut: [written.tables].flat().includes('*')
          ? names(schema.tables.filter((table) => !tables.has(table)))
          : [],
        revealed: sensitive
          .filter(({ table, column }) => tables.has(table) && reveals(column) && !hides(table, column))
          .map(({ ref }) => ref),
      };
    }),
    guessed: sensitive
      .filter(({ table, column }) => declaredSensitive(table, column, model) === undefined)
      .map(({ ref, sensitivity }) => ({ ...ref, sensitivity })),
  };
}

function names(tables: readonly Table[]): string[] {
  return tables.map((table) => table.name);
}
