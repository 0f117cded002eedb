import { groupBy } from '../../group-by.js';
import type { Join } from '../model.js';
import { whySensitive } from './sensitive.js';
import type { Field, Subject } from './subject.js';
import { type Timing, timingOf } from './timing.js';

/** A table and its place among the others. */
export interface Profile extends Subject, Timing {
  /** The joins that start at it, and those that end at it. */
  readonly exits: readonly Join[];
  readonly entries: readonly Join[];
  /** By column, the reason. */
  readonly sensitive: ReadonlyMap<string, string>;
  /** The columns that are neither keys nor sensitive. */
  readonly plain: readonly Field[];
}

/** The tables that questions are likeliest to be about come first. */
export function profilesOf(subjects: readonly Subject[], joins: readonly Join[]): Profile[] {
  const byName = new Map(subjects.map((subject) => [subject.table.name, subject]));
  const within = joins.filter(({ from, to }) => from !== to && byName.has(from) && byName.has(to));
  const [starting, ending] = [groupBy(within, ({ from }) => from), groupBy(within, ({ to }) => to)];
  const profiles = subjects.map((subject): Profile => {
    const { table, fields } = subject;
    const exits = starting.get(table.name) ?? [];
    const keys = [...table.primaryKey, ...[...exits, ...table.foreignKeys].flatMap(({ columns }) => columns)];
    const sensitive = new Map(
      fields.flatMap((field) => [whySensitive(field) ?? []].flat().map((why) => [field.column.name, why] as const)),
    );
    return {
      ...subject,
      ...timingOf(subject, new Map(exits.map((join) => [join, byName.get(join.to) as Subject]))),
      exits,
      entries: ending.get(table.name) ?? [],
      sensitive,
      plain: fields.filter(({ column }) => !keys.includes(column.name) && !sensitive.has(column.name)),
    };
  });
  return profiles.sort((a, b) => weightOf(b) - weightOf(a));
}

function weightOf({ table, nature, exits, entries, fields }: Profile): number {
  const hasRows = fields.some(({ values }) => values.length > 0);
  return (
    (table.kind === 'table' ? 1000 : 0) +
    (hasRows ? 100 : 0) +
    (nature === 'event' ? 5 : 0) +
    exits.length +
    entries.length
  );
}
