import type { SqlGrammar } from '../grammar.js';
import { foldIdentifier } from '../names.js';
import type { AliasNode } from '../tree.js';
import type { FromItem, RelationField, TableUse } from './resolved-query.js';

export function tableFields(use: TableUse, grammar: SqlGrammar): RelationField[] {
  return use.table.columns.map((column) => ({
    name: foldIdentifier({ name: column.name, quoted: true }, grammar),
    origins: [{ use, column }],
    hidden: use.hiddenColumns?.has(column),
  }));
}

/** The columns of a table function are unknown, so the common column names are assumed. */
export function functionFromItem(
  name: string,
  args: unknown,
  alias: AliasNode | undefined,
  grammar: SqlGrammar,
): FromItem {
  const own = alias && !name.startsWith('json') ? foldIdentifier(alias.name, grammar) : name;
  const names = alias?.columns?.map((column) => foldIdentifier(column.name, grammar)) ?? [
    own,
    'key',
    'value',
    'ordinality',
  ];
  const fields = names.map((each) => ({ name: each, origins: [], computedBy: args }));
  return { name: alias ? foldIdentifier(alias.name, grammar) : name, fields, blocks: [], isFunction: true };
}

export function applyAlias(source: FromItem, alias: AliasNode | undefined, grammar: SqlGrammar): FromItem {
  if (!alias) return source;
  const name = foldIdentifier(alias.name, grammar);
  if (!alias.columns) return { ...source, name };
  const visible = source.fields.filter((field) => !field.hidden);
  const renamed = alias.columns.map(
    (column, at): RelationField => ({
      name: foldIdentifier(column.name, grammar),
      origins: visible[at]?.origins ?? [],
      passesOn: visible.slice(at, at + 1),
    }),
  );
  return { ...source, name, fields: [...renamed, ...visible.slice(renamed.length)] };
}
