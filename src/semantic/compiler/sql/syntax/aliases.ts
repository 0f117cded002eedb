import type { SchemaWithDialect } from '../../../expression.js';
import type { NamedDefinition } from '../../../model.js';
import { hasTable } from '../../../schema-lookup.js';
import type { Grouping, MetricQueryPlan } from '../../plan.js';
import { createNameAllocator, writeIdentifier } from './identifiers.js';

/** Unique names for one statement's columns and CTEs. */
export interface StatementAliases {
  /** A result column's name. `suffix` tells apart the columns that are derived from a metric. */
  name(item: NamedDefinition | Grouping, suffix?: string): string;
  /** The same, as SQL. */
  sqlName(item: NamedDefinition | Grouping, suffix?: string): string;
  /** A new column, as SQL. */
  newColumn(preferredName: string): string;
  /** A new CTE name, as SQL. */
  newCte(preferredName: string): string;
}

export function createStatementAliases(
  { groups, requiredMetrics }: MetricQueryPlan,
  { schema, dialect }: SchemaWithDialect,
): StatementAliases {
  const allocateColumnName = createNameAllocator();
  const allocateCteName = createNameAllocator((name) => hasTable(schema, name));
  const given = new Map<string, string>();
  const name = (item: NamedDefinition | Grouping, suffix?: string): string => {
    const stem = typeof item === 'string' ? item : ('column' in item && item.column?.name) || (item.alias ?? item.name);
    const key = JSON.stringify([typeof item, typeof item === 'string' ? item : item.name, suffix]);
    if (!given.has(key)) given.set(key, allocateColumnName(suffix ? `${stem}_${suffix}` : stem));
    return given.get(key) ?? stem;
  };
  // Reserve the semantic model's names first, so that only generated names get a number.
  for (const item of [...requiredMetrics, ...groups.filter((group) => typeof group !== 'string')]) name(item);
  return {
    name,
    sqlName: (item, suffix) => writeIdentifier(name(item, suffix), dialect),
    newColumn: (preferredName) => writeIdentifier(allocateColumnName(preferredName), dialect),
    newCte: (preferredName) => writeIdentifier(allocateCteName(preferredName), dialect),
  };
}
