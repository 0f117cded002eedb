import { memoize } from '../base/memoize.js';
import type { RowCondition } from '../guard/policy.js';
import type { SemanticModel } from '../semantic/model.js';
import type { Dialect } from '../sql/dialect.js';
import { findTable } from '../sql/names.js';
import type { Schema, Table } from '../sql/schema.js';
import type { Grant } from './grants/grant.js';
import { type ResolvedGrant, resolveGrant } from './grants/resolve-grant.js';
import { modelFilterCondition } from './row-rules/inherited-conditions.js';
import { compileRowRule } from './row-rules/row-rule.js';
import { getTableLinks, type TableLinks } from './row-rules/table-links.js';
import { type ColumnRules, createColumnRules } from './sensitivity/column-rules.js';

/** The access rules that are the same for every user of an agent. Each part is computed on first use. */
export interface AgentAccessRules {
  readonly schema: Schema;
  readonly model: SemanticModel;
  readonly dialect: Dialect;
  readonly links: TableLinks;
  resolveGrant(grant: Grant): ResolvedGrant;
  /** The table's own `filter` in the semantic model. */
  ownFilter(table: Table): string | undefined;
  /** Its own filter together with those that it inherits. */
  modelFilter(table: Table): true | RowCondition;
  readonly columns: ColumnRules;
}

export function getAgentAccessRules(schema: Schema, model: SemanticModel, dialect: Dialect): AgentAccessRules {
  return rulesCache(schema)(model)(dialect);
}

const rulesCache = memoize((schema: Schema) =>
  memoize((model: SemanticModel) =>
    memoize((dialect: Dialect): AgentAccessRules => {
      const links = getTableLinks(schema)(model);
      const filters = new Map(
        model.tables.flatMap(({ name, filter }) => {
          const table = findTable(schema, name);
          return table && filter ? [[table, filter] as const] : [];
        }),
      );
      const reach = links.withChildren(filters.keys());
      const ownFilter = memoize((table: Table) => {
        const filter = filters.get(table);
        return filter && compileRowRule(filter, table, schema, dialect).bind(() => []);
      });
      const filterSql = memoize(
        (table: Table) =>
          modelFilterCondition(table, {
            dialect,
            links,
            affectedTables: reach,
            ownCondition: ownFilter,
            ownFilter,
          }) as string,
      );
      return {
        schema,
        model,
        dialect,
        links,
        resolveGrant: memoize((grant: Grant) => resolveGrant(grant, schema, links, dialect)),
        ownFilter,
        modelFilter: (table) => !reach.has(table) || { key: 'filter', sql: () => filterSql(table) },
        columns: createColumnRules(schema, model, dialect),
      };
    }),
  ),
);
