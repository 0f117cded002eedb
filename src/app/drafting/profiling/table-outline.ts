import { groupBy } from '../../../base/group-by.js';
import type { Join } from '../../../sql/schema.js';
import type { SampledField, SampledTable } from './sampled-table.js';
import { sensitivityReason } from './sensitive-columns.js';
import { inferTableTiming, type TableTiming } from './table-timing.js';

/** A sampled table with its joins, time column and sensitive columns. */
export interface TableOutline extends SampledTable, TableTiming {
  readonly outgoingJoins: readonly Join[];
  readonly incomingJoins: readonly Join[];
  /** Maps each sensitive column to the reason why it is sensitive. */
  readonly sensitive: ReadonlyMap<string, string>;
  /** The columns that are neither keys nor sensitive. */
  readonly ordinaryFields: readonly SampledField[];
}

/** The tables that questions are likeliest to be about come first. */
export function buildTableOutlines(sampledTables: readonly SampledTable[], joins: readonly Join[]): TableOutline[] {
  const byName = new Map(sampledTables.map((sampledTable) => [sampledTable.table.name, sampledTable]));
  const within = joins.filter(({ from, to }) => from !== to && byName.has(from) && byName.has(to));
  const [starting, ending] = [groupBy(within, ({ from }) => from), groupBy(within, ({ to }) => to)];
  const profiles = sampledTables.map((sampledTable): TableOutline => {
    const { table, fields } = sampledTable;
    const exits = starting.get(table.name) ?? [];
    const keys = [...table.primaryKey, ...[...exits, ...table.foreignKeys].flatMap(({ columns }) => columns)];
    const sensitive = new Map(
      fields.flatMap((field) =>
        [sensitivityReason(table, field) ?? []].flat().map((why) => [field.column.name, why] as const),
      ),
    );
    return {
      ...sampledTable,
      ...inferTableTiming(sampledTable, new Map(exits.map((join) => [join, byName.get(join.to) as SampledTable]))),
      outgoingJoins: exits,
      incomingJoins: ending.get(table.name) ?? [],
      sensitive,
      ordinaryFields: fields.filter(({ column }) => !keys.includes(column.name) && !sensitive.has(column.name)),
    };
  });
  return profiles.sort((a, b) => relevanceScore(b) - relevanceScore(a));
}

function relevanceScore({ table, category, outgoingJoins, incomingJoins, fields }: TableOutline): number {
  const hasRows = fields.some(({ values }) => values.length > 0);
  return (
    (table.kind === 'table' ? 1000 : 0) +
    (hasRows ? 100 : 0) +
    (category === 'event' ? 5 : 0) +
    outgoingJoins.length +
    incomingJoins.length
  );
}
