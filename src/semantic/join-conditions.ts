import type { Join } from '../sql/schema.js';
import { writeIdentifier, writeTableName } from './compiler/sql/syntax/identifiers.js';
import type { SchemaWithDialect } from './expression.js';
import { findJoinPath } from './join-path.js';
import type { SemanticModel } from './model.js';
import { requireTable } from './schema-lookup.js';

/** The conditions that lead from one table to another, if there is just one way. */
export function joinConditionsBetween(
  from: string,
  to: string,
  source: SchemaWithDialect & { readonly model: SemanticModel },
): string[] {
  const route = findJoinPath(source.model, from, to);
  return route.kind === 'found' ? route.steps.map(({ join }) => joinConditionSql(join, source)) : [];
}

/** Written so that the LLM can copy it into an ON clause. */
function joinConditionSql({ from, columns, to, references }: Join, source: SchemaWithDialect): string {
  const write = (table: string, column: string = ''): string =>
    `${writeTableName(requireTable(source.schema, table), source)}.${writeIdentifier(column, source.dialect)}`;
  return columns.map((column, at) => `${write(from, column)} = ${write(to, references[at])}`).join(' AND ');
}
