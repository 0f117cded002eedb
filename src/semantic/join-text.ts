import type { Source } from './expression.js';
import { tableNamed } from './lookup.js';
import type { Join, SemanticModel } from './model.js';
import { routeBetween } from './route.js';
import { writeName, writeTable } from './sql/names.js';

/** The conditions that lead from one table to another, if there is just one way. */
export function joinsBetween(from: string, to: string, source: Source & { readonly model: SemanticModel }): string[] {
  const route = routeBetween(source.model, from, to);
  return route.kind === 'found' ? route.steps.map(({ join }) => joinText(join, source)) : [];
}

/** As a model can copy it into an ON. */
function joinText({ from, columns, to, references }: Join, source: Source): string {
  const write = (table: string, column: string = ''): string =>
    `${writeTable(tableNamed(source.schema, table), source)}.${writeName(column, source.dialect)}`;
  return columns.map((column, at) => `${write(from, column)} = ${write(to, references[at])}`).join(' AND ');
}
