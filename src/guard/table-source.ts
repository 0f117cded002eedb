import { didYouMean } from '../nearest.js';
import { Problem } from '../problem.js';
import type { Grammar } from './grammar.js';
import { findTable, fold } from './names.js';
import type { Policy, TablePolicy } from './policy.js';
import type { Block, Field, Source, TableUse } from './reading.js';
import { type Alias, type Name, namesIn } from './tree.js';

/** A table of the database as an item of FROM, or the reason why the person cannot have it. */
export function tableSource(node: TableUse['node'], block: Block, policy: Policy): Source & { use: TableUse } {
  const { grammar } = policy.dialect;
  const path = namesIn(node.name);
  const whole = node.alias?.columns !== undefined;
  const use: TableUse = { policy: policyFor(path, policy), node, block, touches: new Map(), whole };
  const fields = use.policy.columns.map((column) => ({
    name: fold({ name: column.column.name, quoted: true }, grammar),
    origins: [{ use, column }],
    hidden: column.present === false,
  }));
  return { ...aliased({ name: fold(path.at(-1) as Name, grammar), fields, blocks: [] }, node.alias, grammar), use };
}

/** A function's columns are not known, but the usual ones are. */
export function functionSource(name: string, alias: Alias | undefined, grammar: Grammar): Source {
  const own = alias && !name.startsWith('json') ? fold(alias.name, grammar) : name;
  const names = alias?.columns?.map((column) => fold(column.name, grammar)) ?? [own, 'key', 'value', 'ordinality'];
  const fields = names.map((each) => ({ name: each, origins: [] }));
  return { name: alias ? fold(alias.name, grammar) : name, fields, blocks: [], isFunction: true };
}

export function aliased(source: Source, alias: Alias | undefined, grammar: Grammar): Source {
  if (!alias) return source;
  const name = fold(alias.name, grammar);
  if (!alias.columns) return { ...source, name };
  const visible = source.fields.filter((field) => !field.hidden);
  const renamed = alias.columns.map(
    (column, at): Field => ({ name: fold(column.name, grammar), origins: visible[at]?.origins ?? [] }),
  );
  return { ...source, name, fields: [...renamed, ...visible.slice(renamed.length)] };
}

function policyFor(path: readonly Name[], policy: Policy): TablePolicy {
  const { schema, dialect } = policy;
  const written = path.map((part) => part.name).join('.');
  const table = findTable(
    schema,
    dialect.grammar.quotesKeepCase ? path.map((part) => fold(part, dialect.grammar)).join('.') : written,
  );
  const found = table && policy.forTable(table);
  if (found) return found;
  if (table) throw policy.refusal(table, written);
  const visible = schema.tables.filter((each) => policy.forTable(each));
  const elsewhere = visible.find((each) => each.path[1].toLowerCase() === path.at(-1)?.name.toLowerCase());
  const hint = didYouMean(
    elsewhere?.name ?? written,
    visible.map((each) => each.name),
  );
  throw new Problem('unknown_table', `Unknown table "${written}".${hint}`);
}
