import type { Schema, Table } from '../../datasources/schema.js';
import { columnNamed, decline, tableNamed } from '../lookup.js';
import type { Join, TableModel } from '../model.js';
import type { TableEntry } from './model-file.js';
import { attempt, type Reading, refWritten } from './reading.js';

export interface DescribedTable {
  readonly path: readonly string[];
  readonly entry: TableEntry;
  readonly table: Table;
  readonly model: TableModel;
}

type IsUnique = (table: Table, columns: readonly string[]) => boolean;

/** The foreign keys, then the joins that the file adds; each once. */
export function readJoins(described: readonly DescribedTable[], reading: Reading): Join[] {
  const declaredKeys = new Map(described.map(({ model }) => [model.name, model.key]));
  const isUnique: IsUnique = (table, columns) =>
    [table.primaryKey, ...table.uniqueKeys, declaredKeys.get(table.name) ?? []].some(
      (key) => key.length > 0 && key.every((column) => columns.includes(column)),
    );
  const declared = described.flatMap(({ path, entry, table }) =>
    Object.entries(entry.joins).flatMap(
      ([columns, targets]) =>
        attempt(reading, [...path, 'joins', columns], () =>
          declaredJoin(reading.schema, table, { columns, targets }, isUnique),
        ) ?? [],
    ),
  );
  const joins = [...foreignKeyJoins(reading.schema, isUnique), ...declared];
  return [...new Map(joins.map((join) => [identityOf(join), join])).values()];
}

function foreignKeyJoins(schema: Schema, isUnique: IsUnique): Join[] {
  const tables = new Map(schema.tables.map((table) => [table.name, table]));
  return schema.tables.flatMap((from) =>
    from.foreignKeys.flatMap(({ columns, table, references }) => {
      const to = tables.get(table);
      return to ? [joinOf({ from: from.name, columns, to: table, references }, from, to, isUnique)] : [];
    }),
  );
}

function declaredJoin(
  schema: Schema,
  from: Table,
  written: { readonly columns: string; readonly targets: readonly string[] },
  isUnique: IsUnique,
): Join {
  const split = (list: string): string[] => list.split(',').map((each) => each.trim());
  const columns = split(written.columns).map((name) => columnNamed(from, name).name);
  const targets = written.targets.flatMap(split);
  if (targets.length !== columns.length)
    decline(`The join has ${columns.length} column(s) on the left and ${targets.length} on the right.`);
  if (!targets[0]?.includes('.')) decline('Write what a join points at as Table.Column.');

  const to = tableNamed(schema, refWritten(schema, from, targets[0]).table);
  const refs = targets.map((target) => refWritten(schema, to, target));
  if (refs.some((ref) => ref.table !== to.name)) decline('All the columns that a join points at belong to one table.');
  const references = refs.map((ref) => ref.column);
  const join = joinOf({ from: from.name, columns, to: to.name, references }, from, to, isUnique);
  if (join.fansOut)
    decline(
      `${to.name}.${references.join(', ')} is not unique, so this join could count a row twice. ` +
        `Declare the join on the table with the many rows or, if it is unique, make it the key of ${to.name}.`,
    );
  return join;
}

function joinOf(join: Join, from: Table, to: Table, isUnique: IsUnique): Join {
  return {
    ...join,
    ...(isUnique(from, join.columns) && { oneToOne: true }),
    ...(!isUnique(to, join.references) && { fansOut: true }),
  };
}

function identityOf({ from, columns, to, references }: Join): string {
  return [from, to, ...columns.map((column, index) => `${column}\0${references[index]}`).sort()].join('\0');
}
