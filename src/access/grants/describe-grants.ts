import type { SemanticModel } from '../../semantic/model.js';
import { pluckNames } from '../../semantic/schema-lookup.js';
import type { ColumnVerdict } from '../../semantic/sensitivity/classify-column.js';
import type { Dialect } from '../../sql/dialect.js';
import type { ColumnRef, Schema } from '../../sql/schema.js';
import { getAgentAccessRules } from '../agent-rules.js';
import { defaultGrants, type Grant } from './grant.js';

interface AccessReport {
  readonly grants: readonly GrantReport[];
  /** Columns that count as sensitive though the semantic model does not say so. */
  readonly guessed: readonly (ColumnRef & ColumnVerdict)[];
}

interface GrantReport {
  readonly who: readonly string[];
  /** Tables and views of which it gives every row. */
  readonly unrestricted: readonly string[];
  /** Tables whose rows it limits, and the tables whose rules do that. */
  readonly limited: readonly { readonly table: string; readonly by: readonly string[] }[];
  /** Tables that the grant's `tables: "*"` does not include, apart from those that it withholds. */
  readonly leftOut: readonly string[];
  /** Sensitive columns that it shows unmasked. */
  readonly revealed: readonly ColumnRef[];
  /** Columns that are not sensitive, but that it conceals because they may be computed from those in its `hide`. */
  readonly computed: readonly (ColumnRef & ColumnVerdict)[];
}

/** Describes the effect of each grant, for an admin to review. */
export function describeGrants(
  grants: readonly Grant[] | undefined,
  schema: Schema,
  model: SemanticModel,
  dialect: Dialect,
): AccessReport {
  const agentRules = getAgentAccessRules(schema, model, dialect);
  const sensitive = schema.tables.flatMap((table) =>
    table.columns.flatMap((column) => {
      const verdict = agentRules.columns.sensitivity(table, column);
      return verdict ? { table, column, verdict, ref: { table: table.name, column: column.name } } : [];
    }),
  );
  return {
    grants: (grants ?? defaultGrants).map((grant) => {
      const resolved = agentRules.resolveGrant(grant);
      const { tables, reach, allRows, withheld } = resolved;
      const limitedBy = new Map([...reach.down, ...reach.up].filter(([table]) => !allRows.has(table)));
      const withheldTables = new Set(withheld);
      const grantedTables = schema.tables.filter((table) => tables.has(table));
      return {
        who: [grant.who].flat(),
        unrestricted: pluckNames(grantedTables.filter((table) => !limitedBy.has(table))),
        limited: grantedTables.flatMap((table) => {
          const by = limitedBy.get(table);
          return by ? { table: table.name, by: pluckNames(by) } : [];
        }),
        leftOut: [grant.tables].flat().includes('*')
          ? pluckNames(schema.tables.filter((table) => !tables.has(table) && !withheldTables.has(table)))
          : [],
        revealed: sensitive
          .filter(({ table, column }) => tables.has(table) && !agentRules.columns.concealment(resolved, table, column))
          .map(({ ref }) => ref),
        computed: grantedTables.flatMap((table) =>
          table.columns.flatMap((column) => {
            const verdict = agentRules.columns.concealment(resolved, table, column);
            const isComputed =
              verdict && verdict.basis !== 'declared' && !agentRules.columns.sensitivity(table, column);
            return isComputed ? { table: table.name, column: column.name, ...verdict } : [];
          }),
        ),
      };
    }),
    guessed: sensitive
      .filter(({ verdict }) => verdict.basis !== 'declared')
      .map(({ ref, verdict }) => ({ ...ref, ...verdict })),
  };
}
