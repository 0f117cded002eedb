import { distinctBy } from '../../base/distinct-by.js';
import { Problem, throwProblem } from '../../base/problem.js';
import { isEnforcedUnique, type Join, listForeignKeys, type Schema, type Table } from '../../sql/schema.js';
import type { TableModel } from '../model.js';
import { requireColumn, requireTable } from '../schema-lookup.js';
import { collectMistakes, type ModelLoadContext, parseColumnRef } from './load-context.js';
import type { TableEntry } from './model-file.js';

export interface DeclaredTable {
  readonly path: readonly string[];
  readonly entry: TableEntry;
  readonly table: Table;
  readonly model: TableModel;
}

type UniqueKeyTest = (table: Table, columns: readonly string[]) => boolean;

/** The foreign keys, then the joins that the file adds; each once. */
export function readJoins(declaredTables: readonly DeclaredTable[], loadContext: ModelLoadContext): Join[] {
  const declaredKeys = new Map(declaredTables.map(({ model }) => [model.name, model.key]));
  const isUnique: UniqueKeyTest = (table, columns) =>
    isEnforcedUnique({ ...table, uniqueKeys: [...table.uniqueKeys, declaredKeys.get(table.name) ?? []] }, columns);
  const declared = declaredTables.flatMap(({ path, entry, table }) =>
    Object.entries(entry.joins).flatMap(
      ([columns, targets]) =>
        collectMistakes(loadContext, [...path, 'joins', columns], () =>
          parseDeclaredJoin(loadContext.schema, table, { columns, targets }, isUnique),
        ) ?? [],
    ),
  );
  const joins = [...foreignKeyJoins(loadContext.schema, isUnique), ...declared];
  return distinctBy(joins, joinIdentity);
}

function foreignKeyJoins(schema: Schema, isUnique: UniqueKeyTest): Join[] {
  const tables = new Map(schema.tables.map((table) => [table.name, table]));
  return listForeignKeys(schema).flatMap((join) => {
    const [from, to] = [tables.get(join.from), tables.get(join.to)];
    return from && to ? [withCardinality(join, from, to, isUnique)] : [];
  });
}

function parseDeclaredJoin(
  schema: Schema,
  from: Table,
  written: { readonly columns: string; readonly targets: readonly string[] },
  isUnique: UniqueKeyTest,
): Join {
  const split = (list: string): string[] => list.split(',').map((each) => each.trim());
  const columns = split(written.columns).map((name) => requireColumn(from, name).name);
  const targets = written.targets.flatMap(split);
  if (targets.length !== columns.length)
    throwProblem('join_column_counts_differ', { left: columns.length, right: targets.length });
  if (!targets[0]?.includes('.')) throwProblem('join_target_unqualified');

  const to = requireTable(schema, parseColumnRef(schema, from, targets[0]).table);
  const refs = targets.map((target) => parseColumnRef(schema, to, target));
  if (refs.some((ref) => ref.table !== to.name)) throwProblem('join_target_tables_differ');
  const references = refs.map((ref) => ref.column);
  const join = withCardinality({ from: from.name, columns, to: to.name, references }, from, to, isUnique);
  if (join.fansOut) throw new Problem('join_target_not_unique', { table: to.name, columns: references.join(', ') });
  return join;
}

function withCardinality(join: Join, from: Table, to: Table, isUnique: UniqueKeyTest): Join {
  return {
    ...join,
    ...(isUnique(from, join.columns) && { oneToOne: true }),
    ...(!isUnique(to, join.references) && { fansOut: true }),
  };
}

function joinIdentity({ from, columns, to, references }: Join): string {
  return [from, to, ...columns.map((column, index) => `${column}\0${references[index]}`).sort()].join('\0');
}
