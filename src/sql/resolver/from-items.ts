import { didYouMean } from '../../base/closest-match.js';
import { Problem } from '../../base/problem.js';
import type { AccessPolicy, TablePolicy } from '../../guard/policy.js';
import type { SqlGrammar } from '../grammar.js';
import { findTable, foldIdentifier } from '../names.js';
import { type AliasNode, type IdentifierNode, pathIdentifiers } from '../tree.js';
import type { FromItem, RelationField, SelectBlock, TableUse } from './resolved-query.js';

/** Resolves a database table in FROM. Throws a `Problem` if it is unknown or forbidden. */
export function tableFromItem(
  node: TableUse['node'],
  block: SelectBlock,
  policy: AccessPolicy,
): FromItem & { use: TableUse } {
  const { grammar } = policy.dialect;
  const path = pathIdentifiers(node.name);
  const whole = node.alias?.columns !== undefined;
  const use: TableUse = { policy: requireTablePolicy(path, policy), node, block, usages: new Map(), whole };
  const fields = use.policy.columns.map((column) => ({
    name: foldIdentifier({ name: column.column.name, quoted: true }, grammar),
    origins: [{ use, column }],
    hidden: column.present === false,
  }));
  return {
    ...applyAlias(
      { name: foldIdentifier(path.at(-1) as IdentifierNode, grammar), fields, blocks: [] },
      node.alias,
      grammar,
    ),
    use,
  };
}

/** The columns of a table function are unknown, so the common column names are assumed. */
export function functionFromItem(name: string, alias: AliasNode | undefined, grammar: SqlGrammar): FromItem {
  const own = alias && !name.startsWith('json') ? foldIdentifier(alias.name, grammar) : name;
  const names = alias?.columns?.map((column) => foldIdentifier(column.name, grammar)) ?? [
    own,
    'key',
    'value',
    'ordinality',
  ];
  const fields = names.map((each) => ({ name: each, origins: [] }));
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
    }),
  );
  return { ...source, name, fields: [...renamed, ...visible.slice(renamed.length)] };
}

function requireTablePolicy(path: readonly IdentifierNode[], policy: AccessPolicy): TablePolicy {
  const { schema, dialect } = policy;
  const written = path.map((part) => part.name).join('.');
  const table = findTable(
    schema,
    dialect.grammar.quotesKeepCase ? path.map((part) => foldIdentifier(part, dialect.grammar)).join('.') : written,
  );
  const found = table && policy.forTable(table);
  if (found) return found;
  if (table) throw policy.accessDeniedProblem(table, written);
  const visible = schema.tables.filter((each) => policy.forTable(each));
  const elsewhere = visible.find((each) => each.path[1].toLowerCase() === path.at(-1)?.name.toLowerCase());
  const hint = didYouMean(
    elsewhere?.name ?? written,
    visible.map((each) => each.name),
  );
  throw new Problem('unknown_table', `Unknown table "${written}".${hint}`);
}
