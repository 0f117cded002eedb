import type { Dialect } from '../datasources/dialect.js';
import type { Schema, Table } from '../datasources/schema.js';
import { findTable } from '../guard/names.js';
import type { Condition } from '../guard/policy.js';
import { memoize } from '../memoize.js';
import type { SemanticModel } from '../semantic/model.js';
import { countedRows } from './follow-links.js';
import type { Grant } from './grant.js';
import type { Sensitivity } from './guess-sensitivity.js';
import { type Links, linksOf } from './links.js';
import { type ResolvedGrant, resolveGrant } from './resolve-grant.js';
import { compileRule } from './row-rule.js';
import { sensitivityOf } from './sensitive.js';

/** What is the same for every person who uses an agent. Each part is worked out when it is first needed. */
export interface Rulebook {
  readonly schema: Schema;
  readonly model: SemanticModel;
  readonly dialect: Dialect;
  readonly links: Links;
  grant(grant: Grant): ResolvedGrant;
  filter(table: Table): true | Condition;
  /** One entry for each of the table's columns. */
  sensitivities(table: Table): readonly (Sensitivity | undefined)[];
}

export function rulebookFor(schema: Schema, model: SemanticModel, dialect: Dialect): Rulebook {
  return rulebooks(schema)(model)(dialect);
}

const rulebooks = memoize((schema: Schema) =>
  memoize((model: SemanticModel) =>
    memoize((dialect: Dialect): Rulebook => {
      const links = linksOf(schema)(model);
      const filters = new Map(
        model.tables.flatMap(({ name, filter }) => {
          const table = findTable(schema, name);
          return table && filter ? [[table, filter] as const] : [];
        }),
      );
      const reach = links.withChildren(filters.keys());
      const own = memoize((table: Table) => {
        const filter = filters.get(table);
        return filter && compileRule(filter, table, schema, dialect).bind(() => []);
      });
      const filterSql = memoize((table: Table) => countedRows(table, { dialect, links, reach, own }) as string);
      return {
        schema,
        model,
        dialect,
        links,
        grant: memoize((grant: Grant) => resolveGrant(grant, schema, links, dialect)),
        filter: (table) => !reach.has(table) || { key: 'filter', sql: () => filterSql(table) },
        sensitivities: memoize((table: Table) => table.columns.map((column) => sensitivityOf(table, column, model))),
      };
    }),
  ),
);
