import { Problem } from '../../base/problem.js';
import type { SqlGrammar } from '../grammar.js';
import { foldIdentifier } from '../names.js';
import type { IdentifierNode } from '../tree.js';
import type { FromItem, RelationField, ResolvedReference, SelectBlock } from './resolved-query.js';

/** No engine's table is wider, and each `SELECT *, *` in a chain doubles the count. */
const maxColumns = 4096;

/** Resolves a column reference in a SELECT block. Where engines differ, the result includes every possible meaning. */
export function resolveColumnReference(
  path: readonly IdentifierNode[],
  block: SelectBlock,
  grammar: SqlGrammar,
): ResolvedReference {
  const names = path.map((part) => foldIdentifier(part, grammar));
  const [found, hidden] = searchScopes(names, block);
  const sameNameSources = findSourcesByName(names.at(-1), block);
  if (found) return { path, sameNameSources, ...found };
  if (hidden) return { path, sameNameSources, fields: [], hidden };
  const [owner] = path.length > 1 ? findSourcesByName(names.at(-2), block) : [];
  return wholeRowReference(path, sameNameSources) ?? { path, sameNameSources, fields: [], owner };
}

/** A reference to the whole row of the first of these sources. */
export function wholeRowReference(
  path: readonly IdentifierNode[],
  sameNameSources: readonly FromItem[],
): ResolvedReference | undefined {
  const [source] = sameNameSources;
  return source && { path, sameNameSources, source, fields: visibleFields(source), wholeRow: true };
}

/** Innermost first. */
export function findSourcesByName(name: string | undefined, block: SelectBlock | undefined): FromItem[] {
  if (!block) return [];
  return [...block.sources.filter((source) => source.name === name), ...findSourcesByName(name, block.outer)];
}

/** The columns that `*` selects. Also marks the tables as read in full. */
export function expandStar(sources: readonly FromItem[]): RelationField[] {
  for (const { use } of sources) if (use) use.whole = true;
  return checkColumnCount(sources.flatMap(visibleFields));
}

export function checkColumnCount(fields: RelationField[]): RelationField[] {
  if (fields.length > maxColumns) throw new Problem('sql_too_many_columns', { max: maxColumns });
  return fields;
}

export function visibleFields({ fields }: FromItem): RelationField[] {
  return fields.filter((field) => !field.hidden);
}

function searchScopes(
  names: readonly string[],
  start: SelectBlock,
): [Pick<ResolvedReference, 'fields' | 'source' | 'passed'> | undefined, hidden: boolean] {
  let hidden = false;
  const passed: FromItem[] = [];
  for (let block: SelectBlock | undefined = start; block; block = block.outer) {
    // The column is the last name, unless fields of a struct follow it.
    for (let at = names.length - 1; at >= 0; at--) {
      const sources = block.sources.filter((source) => at === 0 || source.name === names[at - 1]);
      const named = sources.flatMap((source) => source.fields.filter((field) => field.name === names[at]));
      const fields = named.filter((field) => !field.hidden);
      const source = sources.find((each) => each.fields.includes(fields[0] as RelationField));
      if (source) return [{ fields, source, passed }, false];
      hidden ||= named.length > 0;
    }
    if (names.length === 1) passed.push(...block.sources);
    const fields = names.length === 1 ? block.outputs.filter((field) => field.name === names[0]) : [];
    if (fields.length > 0) return [{ fields, passed }, false];
  }
  return [undefined, hidden];
}
