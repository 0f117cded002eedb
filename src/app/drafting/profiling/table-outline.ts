import { groupBy } from '../../../base/group-by.js';
import type { ColumnRef, Join } from '../../../sql/schema.js';
import { findRowFlag } from './row-flags.js';
import type { SampledField, SampledTable } from './sampled-table.js';
import { sensitivityReason } from './sensitive-columns.js';
import { inferTableTiming, type TableTiming } from './table-timing.js';

/** A sampled table with its joins, time column and sensitive columns. */
export interface TableOutline extends SampledTable, TableTiming {
  readonly outgoingJoins: readonly Join[];
  readonly incomingJoins: readonly Join[];
  /** Maps each sensitive column to the reason why it is sensitive. */
  readonly sensitive: ReadonlyMap<string, string>;
  /** The columns that are not keys, sensitive, or marks of deleted and test rows. */
  readonly ordinaryFields: readonly SampledField[];
}

/** The tables that questions are likeliest to be about come first. */
export function buildTableOutlines(
  sampledTables: readonly SampledTable[],
  joins: readonly Join[],
  usedTimes: readonly ColumnRef[],
): TableOutline[] {
  const byName = new Map(sampledTables.map((sampledTable) => [sampledTable.table.name, sampledTable]));
  const within = joins.filter(({ from, to }) => from !== to && byName.has(from) && byName.has(to));
  const [starting, ending] = [groupBy(within, ({ from }) => from), groupBy(within, ({ to }) => to)];
  const outlines = sampledTables.map((sampledTable): TableOutline => {
    const { table, fields } = sampledTable;
    const exits = starting.get(table.name) ?? [];
    // The other columns of a summary's key are what it is grouped by.
    const ownKey = table.primaryKey.length === 1 ? table.primaryKey : [];
    const keys = [...ownKey, ...[...exits, ...table.foreignKeys].flatMap(({ columns }) => columns)];
    const sensitive = new Map(
      fields.flatMap((field) =>
        [sensitivityReason(table, field) ?? []].flat().map((why) => [field.column.name, why] as const),
      ),
    );
    return {
      ...sampledTable,
      ...inferTableTiming(
        sampledTable,
        new Map(exits.map((join) => [join, byName.get(join.to) as SampledTable])),
        usedTimes,
      ),
      outgoingJoins: exits,
      incomingJoins: ending.get(table.name) ?? [],
      sensitive,
      ordinaryFields: fields.filter(
        (field) => !keys.includes(field.column.name) && !sensitive.has(field.column.name) && !findRowFlag(field),
      ),
    };
  });
  return outlines.sort((a, b) => relevanceScore(b) - relevanceScore(a));
}

function relevanceScore({ table, category, outgoingJoins, incomingJoins, fields }: TableOutline): number {
  const hasRows = fields.some(({ values }) => values.length > 0);
  return (
    (table.kind === 'table' ? 1000 : 0) +
    (hasRows ? 100 : 0) +
    (category === 'thing' || category === 'link' ? 0 : 5) +
    outgoingJoins.length +
    incomingJoins.length
  );
}
